"""What every game is built from: state, events, dice and the interface of a game."""
