"""Improve the weights in `sa_course/thermostat.csv`, on the tuning problems and no others.

python -m benchmarks.thermostat [--updates 400] [--kinds tour,wells] [--out FILE]

A trial is two runs, one hotter and one colder than the thermostat would be, over one stretch of
the cooling. The weights move towards the better of each pair: a natural policy gradient.
"""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from joblib import Parallel, delayed

from benchmarks.kinds import TINY, TUNING, Problem
from benchmarks.measured import yardsticks
from sa_course import anneal, thermostat
from sa_course.aliases import Array

# Variables, proposals for each, and whether the start is polished.
SETTINGS = [
    (12, 1000, False), (20, 100, False), (25, 400, False), (25, 2000, False), (80, 150, False),
    (250, 400, False), (600, 100, False), (16, 1000, True), (60, 400, True),
]  # fmt: skip
TINY_SETTINGS = [(5, 40, False), (5, 250, False), (5, 4000, False), (5, 800, True)]
STRETCHES = (0, 1), (0, 0.08), (0, 0.2), (0, 0.42), (0.08, 0.68), (0.2, 0.68), (0.68, 1), (0.88, 1)
TRIALS, RATE, DAMPING = 250, 0.02, 0.02  # of one update

Weights = dict[str, Array]


class Case(NamedTuple):
    kind: Callable[..., Problem]
    n: int
    steps: int
    start: list
    greedy: float
    gain: float  # over greedy descent, that counts as a whole one


def prepared(kind: Callable[..., Problem], n: int, effort: int, polished: bool) -> Case:
    """Measure a case's yardsticks. A `polished` one starts where greedy descent has ended."""
    problem, steps = kind(n, np.random.default_rng(n)), n * effort
    greedy, noise, by_hand = yardsticks(problem, steps, 8)
    if polished:
        problem = problem._replace(start=anneal(*problem[:3], np.zeros(steps // 2), rng=0).best)
        greedy, _, by_hand = yardsticks(problem, steps, 8)
    gain = max(greedy - by_hand, 3 * noise, 1e-9 * abs(greedy), 1e-300)
    return Case(kind, n, steps, problem.start, greedy, gain)


def trial(case: Case, weights: Weights, seed: int) -> tuple[Array, Array, float]:
    """Return the readings of two runs, how much hotter each level should be, and their merit."""
    rng, correction = np.random.default_rng(seed), thermostat.correction
    _, energy, move, *_ = case.kind(case.n, np.random.default_rng(case.n))
    begin, end = STRETCHES[rng.integers(len(STRETCHES))]
    size, rows, nudges = min(0.45, 0.17 / math.sqrt(end - begin)), [], []

    def merit(nudge: float) -> float:
        def nudged(readings: dict[str, float]) -> float:
            rows.append([*readings.values(), 1])
            nudges.append(nudge * (begin <= math.exp(readings["part spent"]) < end))
            return correction(readings) + nudges[-1]

        with patch.multiple(thermostat, correction=nudged, fitted=lambda: weights):
            run = anneal(case.start, energy, move, steps=case.steps, rng=seed)
        won = (case.greedy - run.best_energy) / case.gain
        return float(np.clip(math.asinh(1.5 * won), -3, 2))  # no one case may outweigh many

    hotter, colder = merit(size), merit(-size)
    slope = np.clip(hotter - colder, -2.6, 2.6) / size**2 / (end - begin)
    return np.reshape(rows, (-1, len(weights) - 1)), slope * np.abs(nudges), (hotter + colder) / 2


def updated(weights: Weights, readings: Array, wishes: Array) -> Weights:
    """Move the corrections towards the `wishes`, by one damped step of least squares."""
    table = np.array(list(weights.values()))
    sums = readings @ table[:-1]
    bent = np.arange(table.shape[1]) > 0  # all but the direct sum
    units = np.where(bent, np.tanh(sums), sums)
    inner = readings[:, :, None] * (table[-1] * np.where(bent, 1 - units**2, 1))[:, None]
    slopes = np.column_stack((inner.reshape(len(units), -1), units))  # one for each weight
    normal = slopes.T @ slopes / len(slopes) + DAMPING * np.eye(table.size)
    step = np.linalg.solve(normal, slopes.T @ wishes / len(slopes))
    return dict(zip(weights, table + RATE * step.reshape(table.shape), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=400)
    parser.add_argument("--kinds", type=lambda text: text.split(","), help="only these")
    parser.add_argument("--out", type=Path, default=thermostat.WEIGHTS)
    options, rng = parser.parse_args(), np.random.default_rng(0)
    cases = Parallel(-1)(
        delayed(prepared)(kind, *setting)
        for kinds, settings in ((TUNING, SETTINGS), (TINY, TINY_SETTINGS))
        for kind in kinds
        for setting in settings
        if kind.__name__ in (options.kinds or [kind.__name__])
    )
    weights, latest = thermostat.fitted(), []
    chances = np.array([max(case.steps, 4000) for case in cases]) ** -0.5  # cheap ones more often
    with Parallel(-1) as parallel:
        for update in range(options.updates):
            drawn = rng.choice(len(cases), TRIALS, p=chances / chances.sum())
            jobs = (delayed(trial)(cases[k], weights, rng.integers(2**63)) for k in drawn)
            readings, wishes, merits = zip(*parallel(jobs), strict=True)
            shares = 1 / chances[drawn] / np.mean(1 / chances[drawn])  # so each case counts alike
            wishes = np.concatenate([w * share for w, share in zip(wishes, shares, strict=True)])
            weights = updated(weights, np.vstack(readings), wishes)
            latest = [*latest[-39:], weights]  # their mean has less noise than the last
            means = {name: np.mean([each[name] for each in latest], axis=0) for name in weights}
            lines = (name + "".join(f",{x:.4f}" for x in row) + "\n" for name, row in means.items())
            options.out.write_text("".join(lines), encoding="utf-8")
            print(f"update {update + 1}: mean merit {np.mean(merits * shares):.3f}", flush=True)


if __name__ == "__main__":
    main()
