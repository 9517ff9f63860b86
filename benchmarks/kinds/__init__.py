"""Simulated problems for `anneal`. A kind is a function `(n, rng) -> Problem`.

`TUNING` holds seven families, and `TINY` problems of very few variables. `HELD_OUT` is a blind
test set: tune nothing on it. Every state is a list, and some end with running totals, which
moves keep up to date and energies ignore.
"""

from benchmarks.kinds import (
    assignments,
    held_out,
    knapsacks,
    labelling,
    reals,
    scheduling,
    timetables,
    tiny,
    tours,
)
from benchmarks.kinds.parts import Problem

__all__ = ["HELD_OUT", "SIZES", "TINY", "TUNING", "Problem"]

TUNING = [
    kind
    for family in (labelling, timetables, assignments, knapsacks, scheduling, tours, reals)
    for kind in family.KINDS
]
TINY = tiny.KINDS
HELD_OUT = held_out.KINDS
SIZES = 25, 250
