"""Race `minimize` against SciPy's `dual_annealing`: python -m benchmarks.minimize [part ...]."""

import argparse
import math
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import dual_annealing

from benchmarks.common import print_table
from benchmarks.functions import HELD_OUT, TUNING, Problem
from sa_course import minimize
from sa_course.validation import Array

GOAL = 1e-4
Solver = Callable[..., Any]
Rows = Iterator[list[Any]]


def ours(f: Any, bounds: Array, seed: int) -> Any:
    return minimize(f, bounds, rng=seed)


def many_chains(f: Any, bounds: Array, seed: int) -> Any:
    return minimize(f, bounds, vectorized=True, rng=seed)


def scipys(f: Any, bounds: Array, seed: int) -> Any:
    return dual_annealing(f, bounds, seed=seed)


class Reached(Exception):
    """Stops either solver at its first value within GOAL."""


class Totals(NamedTuple):
    successes: int
    seconds: float
    evaluations: int

    def per_success(self, amount: float) -> float:
        return amount / self.successes if self.successes else math.inf


def attempt(solver: Solver, problem: Problem, seed: int, stop: bool) -> Totals:
    """Make one default call, which with `stop` is cut off at the goal."""
    f, bounds = problem.instance(seed)
    count, lowest = 0, math.inf

    def watched(x: Array) -> float:
        nonlocal count, lowest
        count, lowest = count + 1, min(lowest, value := f(x))
        if value <= GOAL:
            raise Reached
        return value

    start = time.perf_counter()
    with suppress(Reached):
        result = solver(watched if stop else f, bounds, seed)
        count, lowest = result.nfev, result.fun
    return Totals(int(lowest <= GOAL), time.perf_counter() - start, count)


def totals(solvers: list[Solver], problem: Problem, seeds: int, stop: bool) -> list[Totals]:
    """Add up each solver's attempts. They take turns, so that a busy moment hits all alike."""
    runs = [[attempt(solver, problem, seed, stop) for solver in solvers] for seed in range(seeds)]
    return [Totals(*side) for side in np.sum(runs, axis=0).tolist()]


def race(problems: list[Problem], seeds: int) -> Rows:
    print(f"\nTo reach {GOAL:g}, {seeds} seeds. Each pair is `minimize` / `dual_annealing`.")
    yield ["Function", "Successes", "ms per success", "Sooner", "Evaluations per success", "Fewer"]
    ratios, wins = [], np.zeros(2, dtype=int)
    for problem in problems:
        both = totals([ours, scipys], problem, seeds, stop=True)
        successes = [side.successes for side in both]
        ms = [1000 * side.per_success(side.seconds) for side in both]
        calls = [side.per_success(side.evaluations) for side in both]
        sooner, fewer = ms[1] / ms[0], calls[1] / calls[0]
        wins = wins + successes
        if successes[1]:  # an infinite ratio in our favour would swamp the mean
            ratios.append((max(sooner, 1e-9), max(fewer, 1e-9)))
        yield [problem, pair(successes), pair(ms, ",.1f"), times(sooner), pair(calls), times(fewer)]
    sooner, fewer = map(statistics.geometric_mean, zip(*ratios, strict=True))
    yield ["Total, or geometric mean", pair(wins), "", times(sooner), "", times(fewer)]
    sooner, fewer = map(statistics.median, zip(*ratios, strict=True))
    yield ["Median", "", "", times(sooner), "", times(fewer)]


def whole_calls(problems: list[Problem], seeds: int) -> Rows:
    print(
        f"\nWhole default calls, {seeds} seeds. "
        "Each triple is `minimize` / the same with `vectorized=True` / `dual_annealing`."
    )
    yield ["Function", "Successes", "ms a call", "Thousands of evaluations", "Vectorised rate"]
    ratios = []
    for problem in problems:
        sides = totals([ours, many_chains, scipys], problem, seeds, stop=False)
        rates = [side.evaluations / side.seconds for side in sides]
        ratios.append(rates[1] / rates[2])
        yield [
            problem,
            pair([side.successes for side in sides]),
            pair([1000 * side.seconds / seeds for side in sides]),
            pair([side.evaluations / seeds / 1000 for side in sides]),
            times(ratios[-1]),
        ]
    yield ["Geometric mean", "", "", "", times(statistics.geometric_mean(ratios))]


def times(ratio: float) -> str:
    return f"{ratio:.1f}×" if math.isfinite(ratio) else "–"


def pair(values: Any, style: str = ",.0f") -> str:
    return " / ".join(format(value, style) for value in values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="race, calls or both (the default)")
    parser.add_argument("--seeds", type=int, help="by default 20 for race, and 5 for calls")
    parser.add_argument("--tuning", action="store_true", help="use the tuning problems")
    options = parser.parse_args()
    parts = {"race": (race, 20), "calls": (whole_calls, 5)}
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    for solver in (ours, scipys):  # imports and first calls are not timed
        attempt(solver, TUNING[0], 0, stop=True)
    for name in options.parts or parts:
        part, seeds = parts[name]
        rows = part(TUNING if options.tuning else HELD_OUT, options.seeds or seeds)
        print_table(next(rows), rows)


if __name__ == "__main__":
    main()
