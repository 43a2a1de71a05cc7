"""The referee, and what it keeps beside each channel's fight."""
