"""How much sooner than `simanneal` with `auto`, tuning included, `anneal` reaches its own quality.

python -m benchmarks.sooner [--deepcopy]. Needs the `peers` extra.
"""

import itertools
import random
import signal
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
from simanneal import Annealer

from benchmarks.common import print_table
from benchmarks.kinds import HELD_OUT, SIZES, Problem
from benchmarks.measured import EFFORT
from sa_course import anneal

PATIENCE = 6  # simanneal is given up on at this many times our time


class TooLate(Exception):
    """Ends `auto`, which on some problems would never return."""


def peer_seconds(problem: Problem, target: float, steps: int, limit: float) -> float | None:
    """Time `auto`, and the first of ever longer runs to reach `target`. The others are free."""
    rng, deadline = np.random.default_rng(0), time.perf_counter() + limit
    calls = itertools.count()
    random.seed(0)

    class Peer(Annealer):
        copy_strategy, updates = "deepcopy" if "--deepcopy" in sys.argv else "slice", 0

        def move(self) -> float:
            if next(calls) % 256 == 0 and time.perf_counter() > deadline:
                raise TooLate
            self.state, delta = problem.move(self.state, rng)
            return delta

        def energy(self) -> float:
            return problem.energy(self.state)

        def update(self, *arguments: object) -> None:
            """Print nothing."""

    handler = signal.getsignal(signal.SIGINT)
    peer = Peer(problem.start)
    signal.signal(signal.SIGINT, handler)  # simanneal takes Interrupt for itself
    try:
        began = time.perf_counter()
        schedule = peer.auto(minutes=1)
        tuning = time.perf_counter() - began
        for doubling in itertools.count():
            peer.set_schedule(schedule | {"steps": steps // 2 * 2**doubling, "updates": 0})
            peer.state, began = problem.start[:], time.perf_counter()
            deadline = began + limit - tuning
            if peer.anneal()[1] <= target:
                return tuning + time.perf_counter() - began
    except TooLate:
        pass
    return None


def race(kind: Callable[..., Problem], n: int) -> tuple[str, float, float | None]:
    problem, began = kind(n, np.random.default_rng(n)), time.perf_counter()
    found = [anneal(*problem[:3], steps=EFFORT * n, rng=seed).best_energy for seed in range(3)]
    ours, target = (time.perf_counter() - began) / 3, statistics.median(found)
    theirs = peer_seconds(problem, target + 1e-9 * abs(target), EFFORT * n, PATIENCE * ours)
    return f"{kind.__name__}, {n}", ours, theirs and theirs / ours


def main() -> None:
    results = list(itertools.starmap(race, itertools.product(HELD_OUT, SIZES)))
    rows = (
        [name, f"{ours:.2f}", f"{ratio:.1f}×" if ratio else f"over {PATIENCE}×"]
        for name, ours, ratio in results
    )
    print_table(["Problem", "`anneal`, seconds", "`simanneal` takes"], rows)
    ratios = [ratio or PATIENCE for *_, ratio in results]
    print(
        f"\nSooner than simanneal (target 3×): median at least {statistics.median(ratios):.1f}×; "
        f"3× or more on {sum(ratio >= 3 for ratio in ratios)} of {len(ratios)}"
    )


if __name__ == "__main__":
    main()
