"""Questions that change nothing: choices, odds, simulation and topics."""
