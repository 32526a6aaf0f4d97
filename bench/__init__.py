"""Shoal beside other programs, and against its own targets. Run it with scripts/bench."""
