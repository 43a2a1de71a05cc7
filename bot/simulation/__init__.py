"""Running simulations in worker processes."""
