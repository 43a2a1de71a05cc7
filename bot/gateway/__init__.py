"""Talking to Discord: receiving interactions, answering them and keeping trackers current."""
