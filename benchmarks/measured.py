"""Measured temperatures against hand-made ones, at equal proposals. Nothing here is timed.

python -m benchmarks.measured [--effort 400] [--seeds 8] [--only tuning]
"""

import argparse
import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed

from benchmarks.common import print_table
from benchmarks.kinds import HELD_OUT, SIZES, TUNING, Problem
from sa_course import anneal, exponential_schedule

EFFORT = 400  # proposals for each variable


class Score(NamedTuple):
    """The mean best energy of each way to anneal one problem."""

    name: str
    greedy: float
    by_hand: float
    measured: float
    noise: float  # the standard deviation of greedy descent's results

    @property
    def gain(self) -> float:
        return self.greedy - self.by_hand

    @property
    def share(self) -> float | None:
        """The share of the grid's gain that is won, unless that gain is lost in the noise."""
        clear = self.gain > max(self.noise, 1e-9 * abs(self.greedy))
        return (self.greedy - self.measured) / self.gain if clear else None


def found(problem: Problem, seeds: Iterable[int], *schedule: Any, **options: int) -> list[float]:
    return [anneal(*problem[:3], *schedule, **options, rng=seed).best_energy for seed in seeds]


def yardsticks(problem: Problem, steps: int, seeds: int) -> tuple[float, float, float]:
    """Return the mean of greedy descent, its deviation, and the mean of the grid's best."""
    ends = itertools.combinations(np.geomspace(problem.hottest, problem.coldest, 6), 2)
    grid = [exponential_schedule(hot, cold, steps) for hot, cold in ends]
    finalists = sorted(grid, key=lambda schedule: found(problem, [1000], schedule))[:2]
    by_hand = min(np.mean(found(problem, range(seeds), schedule)) for schedule in finalists)
    greedy = found(problem, range(seeds), np.zeros(steps))
    return np.mean(greedy), np.std(greedy, ddof=1), by_hand


def score(kind: Callable[..., Problem], n: int, effort: int, seeds: int) -> Score:
    problem, steps = kind(n, np.random.default_rng(n)), effort * n
    greedy, noise, by_hand = yardsticks(problem, steps, seeds)
    measured = np.mean(found(problem, range(seeds), steps=steps))
    return Score(f"{kind.__name__}, {n}", greedy, by_hand, measured, noise)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--effort", type=int, default=EFFORT, help="proposals for each variable")
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--only", choices=["tuning", "held-out"])
    options = parser.parse_args()
    for title, kinds in ("tuning", TUNING), ("held-out", HELD_OUT):
        if options.only in (None, title):
            cases = itertools.product(kinds, SIZES)
            jobs = (delayed(score)(*case, options.effort, options.seeds) for case in cases)
            report(title, Parallel(-1)(jobs))


def report(title: str, scores: list[Score]) -> None:
    rows = (
        [s.name, *(f"{E:.5g}" for E in s[1:4]), "no clear gain" if s.share is None else f"{s.share:.0%}"]
        for s in scores
    )  # fmt: skip
    print_table([f"Problem ({title})", "Greedy", "Best of the grid", "Measured", "Won"], rows)
    won = np.array([s.share for s in scores if s.share is not None])
    worse = [s.name for s in scores if s.measured > s.greedy + s.noise + 1e-9 * abs(s.greedy)]
    print(f"\n{title}: {won.mean():.0%} won on average (target 90%), over {len(won)} clear gains")
    print(f"median {np.median(won):.0%}; counting none above 100%, {won.clip(max=1).mean():.0%}")
    print(f"clearly worse than greedy: {worse}")


if __name__ == "__main__":
    main()
