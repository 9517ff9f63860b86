"""The core against its peers: `python -m benchmarks.core`. Needs the `peers` extra."""

import math
import random
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from simanneal import Annealer

from benchmarks.common import interleaved, print_table
from sa_course import Recuit, anneal, exponential_schedule
from sa_course.problems.landscapes import quartic, sphere

STEPS = 20_000


def swap(state: list[int]) -> list[int]:
    i, j = random.randrange(len(state)), random.randrange(len(state))
    state[i], state[j] = state[j], state[i]
    return state


def against_simanneal(n: int) -> list[str]:
    """Both anneal the same list with the same energy, and swap with Python's `random`."""
    points = np.random.default_rng(n).random((n, 2))
    distance = [[math.dist(p, q) for q in points] for p in points]

    def length(path: list[int]) -> float:
        return sum(distance[path[k - 1]][path[k]] for k in range(n))

    class Peer(Annealer):
        Tmax, Tmin, steps, updates = 1.0, 0.001, STEPS, 0

        def move(self) -> None:
            swap(self.state)

        def energy(self) -> float:
            return length(self.state)

    class Slicing(Peer):
        copy_strategy = "slice"

    def ours() -> None:
        schedule = exponential_schedule(1.0, 0.001, STEPS)
        anneal(list(range(n)), length, lambda path, rng: swap(path[:]), schedule)

    peers = {
        kind.__name__: lambda kind=kind: kind(list(range(n))).anneal() for kind in (Peer, Slicing)
    }
    mine, default, slicing = interleaved({"ours": ours} | peers).values()
    rates = [f"{STEPS / seconds:,.0f}" for seconds in (mine, default, slicing)]
    return [str(n), *rates, f"{default / mine:.1f}×", f"{slicing / mine:.2f}×"]


def recomputing(J: Callable[[Any], float], per_level: int, levels: int) -> None:
    """The classic loop, which stores no energy: J twice a proposal, and twice more downhill."""
    rng = random.Random(0)
    here = best = [2.0, 0.0]
    for T in exponential_schedule(30, 0.01, levels).tolist():
        for _ in range(per_level):
            there = [x + rng.uniform(-1, 1) for x in here]
            rise = J(there) - J(here)
            if rise < 0:
                here, best = there, min(there, best, key=J)
            elif rng.random() < math.exp(-rise / T):
                here = there


def costing_50_microseconds(X: Any) -> float:
    end = time.perf_counter() + 50e-6
    value = quartic(X)
    while time.perf_counter() < end:
        pass
    return value


def against_recomputing(J: Callable[[Any], float]) -> list[str]:
    ours = partial(Recuit, [2, 0], 30, 0.01, 1, 50, 100, J=J, rng=0)
    mine, theirs = interleaved({"ours": ours, "theirs": partial(recomputing, J, 50, 100)}).values()
    name = J.__name__.replace("_", " ")
    return [name, f"{5000 / mine:,.0f}", f"{5000 / theirs:,.0f}", f"{theirs / mine:.2f}×"]


def peak_memory(name: str, job: Callable[[], object]) -> list[str]:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return [name, f"{peak / 1e6:.0f}"]


def main() -> None:
    header = ["Cities", "`anneal`, proposals/s", "`simanneal`", "with `slice`"]
    print_table(
        [*header, "Against default", "Against `slice`"], map(against_simanneal, (10, 50, 200))
    )
    header = ["J", "`Recuit`, proposals/s", "Recomputing loop", "Ratio"]
    print_table(header, map(against_recomputing, (quartic, costing_50_microseconds)))
    falling = count(0, -1)
    jobs = {
        "`Recuit`, all accepted": lambda: Recuit(
            [0, 0], 1, 1, 1, 1000, 1000, J=lambda X: next(falling)
        ),
        "`anneal`": lambda: anneal(
            np.zeros(2), sphere, lambda X, rng: X + rng.random(2) - 0.5, np.ones(10**6)
        ),
    }
    print_table(
        ["A million proposals, two variables", "Peak MB"], map(peak_memory, jobs, jobs.values())
    )


if __name__ == "__main__":
    main()
