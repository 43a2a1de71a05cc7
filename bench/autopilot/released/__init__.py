"""The autopilot of the first release, kept as it was so that there is something to measure against."""
