"""Plain functions from events and state to messages."""
