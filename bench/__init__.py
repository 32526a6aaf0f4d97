"""Benchmarks of Shoal, alone and against other programs. Run them with scripts/bench."""
