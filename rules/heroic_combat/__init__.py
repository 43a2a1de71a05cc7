"""Heroic Combat, an abstract combat system for GURPS."""
