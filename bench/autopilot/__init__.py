"""Mirror matches of the autopilot against the released one, and against fixed strategies."""
