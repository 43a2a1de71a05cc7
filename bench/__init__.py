"""The benchmark: the real process against the tests' Discord stand-in. Run it with python -m bench."""
