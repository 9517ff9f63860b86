"""Measure `solve_tsp` on TSPLIB and beside its peers: python -m benchmarks.tsp [part ...]."""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from benchmarks import tsp_peers
from benchmarks.common import OUTSIDE_DATA, print_table
from sa_course import Energy, read_cities, solve_tsp

TSPLIB = OUTSIDE_DATA / "tsplib"
TUNING = ("pr1002", "dsj1000", "fl1577")
RACED = ("pcb442", "pr1002", "pr2392")
QUALITY = [
    ("pcb442", "grid-like", 1), ("pr1002", "plane", 1), ("pr2392", "plane", 1),
    ("a280", "grid-like", 1), ("dsj1000", "clustered", 1), ("fl1577", "clustered", 1),
    ("gr666", "GEO", 1), ("si175", "matrix", 1), ("rl11849", "large", 5), ("usa13509", "large", 5),
]  # fmt: skip
Rows = Iterator[list[Any]]


class Score(NamedTuple):
    """Percentages above the optimum, and the mean wall time of a call."""

    mean: float
    worst: float
    seconds: float

    def cells(self) -> list[str]:
        return [f"{self.seconds:.2f}", f"{self.mean:.2f}%", f"{self.worst:.2f}%"]


def ours(cities: Any, seconds: float, seed: int) -> Any:
    return solve_tsp(cities, seconds=seconds, rng=seed).path


def score(name: str, seconds: float, seeds: int, peer: Callable[..., Any] | None = None) -> Score:
    """Solve a new shuffle of the instance for each seed, with `peer` or else `solve_tsp`."""
    optima = dict(line.split() for line in (TSPLIB / "optima.txt").read_text("utf-8").splitlines())
    listed, gaps, times = read_cities(TSPLIB / f"{name}.tsp"), [], []
    for seed in range(seeds):
        order = np.random.default_rng(seed).permutation(len(listed))
        cities = listed.take(order)
        matrix = listed.distance(order[:, None], order).astype(int) if peer else None
        start = time.perf_counter()
        solve = partial(peer, matrix) if peer else partial(ours, cities)
        path = solve(seconds, seed)
        times.append(time.perf_counter() - start)
        gaps.append(100 * (Energy(path, cities) / int(optima[name]) - 1))
    return Score(mean(gaps), max(gaps), mean(times))


def label(name: str) -> str:
    return name + " (tuning)" * (name in TUNING)


def quality(seeds: int) -> Rows:
    yield ["Instance", "Kind", "Seconds", "Mean gap", "Worst gap"]
    for name, kind, seconds in QUALITY:
        yield [label(name), kind, *score(name, seconds, seeds).cells()]


def peers(seeds: int) -> Rows:
    yield ["Instance", "Solver", "Seconds", "Mean gap", "Worst gap", "`solve_tsp` matches it in"]
    for name in RACED:
        ladder = [score(name, seconds, seeds) for seconds in (0.01, 0.02, 0.05, 0.1, 0.2, 1)]
        yield [label(name), "`solve_tsp`", *ladder[-1].cells(), ""]
        for title, peer, seconds in [
            ("`simanneal`", tsp_peers.simanneal, 5),
            ("OR-Tools", tsp_peers.or_tools, 5),
            ("`fast-tsp`", tsp_peers.fast_tsp, 1),
        ]:
            theirs = score(name, seconds, seeds, peer)
            needed = next((rung.seconds for rung in ladder if rung.mean <= theirs.mean), None)
            # The peer is charged its time limit at most, not its set-up.
            charged = min(seconds, theirs.seconds)
            match = f"{needed:.3f} s, {charged / needed:.0f}× sooner" if needed else "not in 1 s"
            yield ["", title, *theirs.cells(), match]


def lkh(seeds: int) -> Rows:
    yield ["Instance", "Solver", "Seconds", "Mean gap", "Worst gap"]
    for name in RACED[:2]:  # the third takes it too long
        yield [name, "LKH (`elkai`), one run", *score(name, math.inf, seeds, tsp_peers.lkh).cells()]


def huge(seeds: int, n: int = 100_000) -> Rows:
    yield [
        "Random cities",
        "Seed",
        "Seconds",
        "Above 0.7124·sqrt(n·area)",
        "Peak MB of the process",
    ]
    for seed in range(seeds):
        cities, start = np.random.default_rng(seed).random((n, 2)), time.perf_counter()
        gap = solve_tsp(cities, seconds=60, rng=seed).length / (0.7124 * math.sqrt(n)) - 1
        yield [f"{n:,}", seed, f"{time.perf_counter() - start:.1f}", f"{gap:.2%}", peak_megabytes()]


def peak_megabytes() -> str:
    if sys.platform == "win32":
        return "not measured"
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f}"


def startup(seeds: int) -> Rows:
    yield ["A new Python process, which imports `solve_tsp` and solves one city", "Seconds"]
    command = [sys.executable, "-c", "from sa_course import solve_tsp; solve_tsp([(0, 0)])"]
    with tempfile.TemporaryDirectory() as cache:
        run = partial(subprocess.run, command, check=True, capture_output=True)
        for case in ("the first time, compiling", "later, from the cache"):
            start = time.perf_counter()
            run(env=os.environ | {"NUMBA_CACHE_DIR": cache})
            yield [case, f"{time.perf_counter() - start:.1f}"]


def main() -> None:
    parts = {part.__name__: part for part in (startup, quality, peers, lkh, huge)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default the first 3")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    solve_tsp(np.random.default_rng(0).random((300, 2)), steps=1000)  # compiling is timed apart
    for name in options.parts or list(parts)[:3]:
        rows = parts[name](options.seeds)
        print_table(next(rows), rows)


if __name__ == "__main__":
    main()
