"""`minimize`: rounds of annealing, each followed by a polish, for a function of real numbers."""

import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_course import validation as valid
from sa_course.progress import Progress
from sa_course.solvers.chains import Chains
from sa_course.solvers.objective import Objective, Spent
from sa_course.solvers.polish import polish
from sa_course.validation import Array, Seed

MAX_VARIABLES = 1000
MAX_CHAINS = 500
COOLING = 0.02  # a round's last temperature, as a share of its first


@dataclass(frozen=True, eq=False, repr=False)
class Minimum:
    """What `minimize` found. `x`, `fun` and `nfev` mean what they do in SciPy."""

    x: Array
    fun: float
    nfev: int
    records: Array  #: a row (evaluations so far, value) for each new best value
    interrupted: bool

    def plot(self) -> None:
        """Draw the best value against the number of evaluations."""
        from sa_course import plots

        counts, values = np.vstack((self.records, (self.nfev, self.fun))).T
        corners = np.repeat(values, 2)[:-1], np.repeat(counts, 2)[1:]  # a staircase
        plots.trace(plots.panels(1), corners[0], "Best value", "Evaluation", corners[1])

    def __repr__(self) -> str:
        x = ", ".join(f"{value:.5g}" for value in self.x[:6]) + ", ..." * (len(self.x) > 6)
        note = " (interrupted)" * self.interrupted
        return f"Minimum: {self.fun:.6g} at [{x}], after {self.nfev:,} evaluations{note}"


def minimize(
    f: Callable[[Array], Any],
    bounds: ArrayLike,
    *,
    max_evaluations: int | None = None,
    vectorized: bool = False,
    rng: Seed = None,
) -> Minimum:
    """Find the lowest value of `f` within `bounds`, one (low, high) pair for each variable.

    f is never called outside the bounds, nor on more than `max_evaluations` points: by default
    10,000 for each variable. It may be NaN in places. With `vectorized=True` it takes a
    (variables, chains) array and returns a value for each column, and the default budget is
    50 times larger. Interrupt returns the best point so far.

    >>> result = minimize(lambda x: (x[0] - 1) ** 2 + abs(x[1] + 2), [(-5, 5), (-5, 5)], rng=0)
    >>> result.x.round(3).tolist()
    [1.0, -2.0]
    """
    f, box, rng = valid.function("f", f), _box(bounds), valid.generator(rng)
    if max_evaluations is None:
        max_evaluations = len(box) * (500_000 if vectorized else 10_000)
    if not (budget := valid.count("max_evaluations", max_evaluations, math.inf)):
        raise ValueError("max_evaluations is 0. Allow at least one, or leave it out.")
    objective = Objective(f, box, budget, vectorized)
    with Progress(budget) as progress, suppress(Spent):
        _search(objective, progress, rng)
    if not objective.records:
        if progress.interrupted:
            raise KeyboardInterrupt
        raise ValueError(
            f"f was NaN or infinite at all {objective.count:,} points tried. "
            "Check f at one point by hand, and narrow the bounds to where it is a number."
        )
    records = np.array(objective.records)
    return Minimum(objective.best, objective.lowest, objective.count, records, progress.interrupted)


def _search(f: Objective, progress: Progress, rng: np.random.Generator) -> None:
    """Anneal and polish, round after round, until the budget is spent."""
    d = len(f.low)
    width = min(MAX_CHAINS, 1 + f.budget // (1000 * d)) if f.vectorized else 1
    # No valley is known yet, so the first round takes its temperature from a few random points.
    floors = (f.many(_scatter(f, min(5, f.budget), rng)) / 100).tolist()
    for turn in itertools.count():
        record, starts = f.lowest, _starts(f, turn, width, rng)
        energy, starts = (f.many, starts) if width > 1 else (f.one, starts[:, 0])
        chains = Chains(energy, starts, f.low, f.high)
        affordable = 0.7 * (f.budget - f.count) / (d * width)  # the rest is for the polish
        sweeps = math.ceil(min(_sweeps(turn), affordable))
        chains.anneal(_temperature(floors) * COOLING ** (np.arange(sweeps) / sweeps), rng)

        energies = np.atleast_1d(chains.energy)
        winner = energies.argmin()
        x, steps = (part.reshape(d, -1)[:, winner] for part in (chains.x, chains.steps))
        if (value := float(energies[winner])) < math.inf:
            floor = polish(f, x, value, steps * (f.high - f.low), record)
            floors = [*floors[-100:], floor] if turn else [floor, value]
            floors += energies[1:][-2:].tolist()  # other chains tell of other valleys
        progress.show(f.count, f.lowest)


def _starts(f: Objective, turn: int, width: int, rng: np.random.Generator) -> Array:
    """Return random points, of which three rounds in four put half at or near the best so far."""
    starts, half = _scatter(f, width, rng), 1 + width // 2
    if turn % 4 and turn > 1 and f.records:  # a temperature needs two valleys: start afresh twice
        # Odd rounds nudge about three coordinates at once, to find valleys that lie off the axes.
        shape = half, len(f.low)
        nudged = rng.random(shape) < turn % 2 * 3 / len(f.low)
        nudges = nudged * rng.normal(size=shape) * 10 ** rng.uniform(-2.7, -1.5, (half, 1))
        starts[:, :half] = (f.best + nudges * (f.high - f.low)).clip(f.low, f.high).T
    return starts


def _sweeps(turn: int) -> float:
    """Return a round's length. No one length suits every f, so most are short and a few long."""
    ruler = turn & -turn or 1  # 1, 1, 2, 1, 4, 1, 2, 1, 8, ...
    return 10 * math.sqrt(ruler) * min(1 + turn / 16, 5)


def _temperature(floors: list[float]) -> float:
    """Return a temperature at which a chain can climb from the lowest valley to the next few."""
    lowest = min(floors)
    heights = [floor - lowest for floor in floors if floor - lowest < math.inf]
    noise = 1e-6 * max(heights, default=0)
    distinct = sorted({float(f"{height:.3g}") for height in heights if height > noise})
    return distinct[len(distinct) // 4] / 2 if distinct else 0.0


def _scatter(f: Objective, count: int, rng: np.random.Generator) -> Array:
    """Return `count` random points of the box, as columns."""
    return rng.uniform(f.low, f.high, (count, len(f.low))).clip(f.low, f.high).T.copy()


def _box(bounds: Any) -> Array:
    if hasattr(bounds, "lb"):  # SciPy's Bounds
        bounds = np.transpose([bounds.lb, bounds.ub])
    box = valid.numbers("bounds", bounds)
    if box.ndim != 2 or box.shape[1] != 2 or not len(box):
        raise ValueError("bounds needs a (low, high) pair for each variable, such as [(0, 1)].")
    if len(box) > MAX_VARIABLES:
        raise ValueError(f"bounds has {len(box):,} variables, but the limit is {MAX_VARIABLES:,}.")
    for i, (low, high) in enumerate(box.tolist()):
        if not math.isfinite(high - low):
            raise ValueError(f"bounds[{i}] is ({low:g}, {high:g}). Give two finite limits.")
        if low > high:
            raise ValueError(f"bounds[{i}] is ({low:g}, {high:g}), which is reversed. Swap them.")
    return box
