"""Tuned annealers for real work: `minimize` and `solve_tsp`."""
