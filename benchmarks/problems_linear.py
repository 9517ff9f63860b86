"""How near annealing comes to the exact beam and the exact transport plan.

python -m benchmarks.problems_linear
"""

import sys
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.common import print_table
from sa_course import anneal
from sa_course.problems.beam import Beam
from sa_course.problems.transport import Transport, cycle_move, random_transport
from sa_course.validation import Array

SEEDS = range(20)
NEEDED = 19  # runs within 1%
PROPOSALS = 100_000
COLUMNS = ["Within 1%", "Exact", "Median excess", "Worst excess"]


def scores(excesses: Array) -> list[str]:
    counts = [f"{np.sum(excesses < limit)} of {len(excesses)}" for limit in (0.01, 1e-9)]
    return [*counts, *(f"{max(x, 0):.2%}" for x in (np.median(excesses), excesses.max()))]


def beam_excesses(Ampli: object) -> Array:
    beam = Beam()
    masses = [beam.mass(beam.anneal(Ampli, rng=seed)[0]) for seed in SEEDS]
    return np.array(masses) / beam.mass(beam.lightest()) - 1


def descend(problem: Transport, seed: int) -> Array:
    return anneal(problem.start(), problem.cost, cycle_move, np.zeros(PROPOSALS), rng=seed).best


def cool(problem: Transport, seed: int) -> Array:
    return problem.anneal(PROPOSALS, rng=seed).best


def transport_excesses(solve: Callable[[Transport, int], Array], scale: int) -> Iterator[float]:
    for seed in SEEDS:
        problem = random_transport(5, 8, seed, scale)[0]
        plan = solve(problem, seed)
        if not problem.feasible(plan):
            sys.exit(f"The plan for instance {seed} is infeasible.")
        yield problem.cost(plan) / problem.optimum() - 1


def main() -> None:
    beams = {Ampli: beam_excesses(Ampli) for Ampli in [(0.3, 3), 0.3, 3, 10]}
    print_table(
        ["Beam, 5,000 proposals: Ampli (mm)", *COLUMNS],
        ([Ampli, *scores(excesses)] for Ampli, excesses in beams.items()),
    )
    methods = {"annealing": cool, "greedy": descend}
    plans = {
        (name, scale): np.array(list(transport_excesses(solve, scale)))
        for name, solve in methods.items()
        for scale in (1, 10)
    }
    print_table(
        [f"Transport, 5×8, {PROPOSALS:,} proposals", "Quantities", *COLUMNS],
        ([name, f"×{scale}", *scores(excesses)] for (name, scale), excesses in plans.items()),
    )
    targets = beams[0.3, 3], plans["annealing", 1], plans["annealing", 10]
    if any(np.sum(excesses < 0.01) < NEEDED for excesses in targets):
        sys.exit(f"Fewer than {NEEDED} runs are within 1%.")


if __name__ == "__main__":
    main()
