"""The commands that change a fight, written once for every game."""
