"""How the autopilot chooses, as far as that is the same in every game."""
