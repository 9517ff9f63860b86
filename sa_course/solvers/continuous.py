"""`minimize`: rounds of annealing, each followed by a polish, for a function of real numbers."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_course import validation as valid
from sa_course.aliases import Array, Seed
from sa_course.progress import Progress
from sa_course.solvers.objective import Finished, Objective
from sa_course.solvers.rounds import search

MAX_VARIABLES = 1000
MAX_CHAINS = 500


@dataclass(frozen=True, eq=False, repr=False)
class Minimum:
    """What `minimize` found. `x`, `fun` and `nfev` mean what they do in SciPy."""

    x: Array
    fun: float
    nfev: int
    records: Array  #: a row (evaluations so far, value) for each new best value
    interrupted: bool = False  #: true of the result that an Interrupt or an error carries

    def plot(self) -> None:
        """Draw the best value against the number of evaluations."""
        from sa_course import plots

        counts, values = np.vstack((self.records, (self.nfev, self.fun))).T
        corners = np.repeat(values, 2)[:-1], np.repeat(counts, 2)[1:]  # a staircase
        plots.trace(ax := plots.panels(1), corners[0], "Best value", "Evaluation", corners[1])
        ax.set_xscale("log")  # most of the fall comes in the first few

    def __repr__(self) -> str:
        x = ", ".join(f"{value:.5g}" for value in self.x[:6]) + ", ..." * (len(self.x) > 6)
        note = " (interrupted)" * self.interrupted
        return f"Minimum: {self.fun:.6g} at [{x}], after {self.nfev:,} evaluations{note}"


def minimize(
    f: Callable[..., Any],
    bounds: ArrayLike,
    *,
    x0: ArrayLike | None = None,
    args: Any = (),
    integrality: ArrayLike | None = None,
    G: Callable[[Array], ArrayLike] | None = None,
    goal: float | None = None,
    seconds: float | None = None,
    max_evaluations: int | None = None,
    vectorized: bool = False,
    rng: Seed = None,
) -> Minimum:
    """Find the lowest `f(x, *args)` within `bounds`, one (low, high) pair for each variable.

    `x0` is a first guess, and `integrality` is true for each variable that is a whole number.
    f is called only within the bounds, and where every value of `G(x)` is <= 0. It may be NaN.
    With `vectorized=True` it takes a (variables, chains) array and returns a value for each column.

    The search ends at a value <= `goal`, after `seconds`, or after `max_evaluations` points.
    Without the last two, it tries at most 10,000 points a variable (500,000 if vectorized), and
    with none of the three it stops once more rounds are plainly no use.

    >>> result = minimize(lambda x: (x[0] - 1) ** 2 + abs(x[1] + 2), [(-5, 5), (-5, 5)], rng=0)
    >>> result.x.round(3).tolist()
    [1.0, -2.0]
    """
    f, box, rng = valid.function("f", f), _box(bounds), valid.generator(rng)
    start, whole = None if x0 is None else _start(x0, box), _whole(integrality, box)
    chains = MAX_CHAINS if vectorized and G is None else 1
    budget: float = math.inf if seconds else len(box) * (10_000 if chains == 1 else 500_000)
    if max_evaluations is not None:
        budget = valid.count("max_evaluations", max_evaluations, math.inf)
    if not budget:
        raise ValueError("max_evaluations is 0. Allow at least one, or leave it out.")
    allowed = math.inf if seconds is None else valid.positive("seconds", seconds)
    patient = (goal, seconds, max_evaluations) != (None, None, None)
    goal = -math.inf if goal is None else valid.number("goal", goal)
    args, G = (
        args if isinstance(args, tuple) else (args,),
        G if G is None else valid.function("G", G),
    )
    (low, high), began = box.T, time.monotonic()
    objective = Objective(f, args, G, vectorized, low, high, whole, budget, goal, began + allowed)
    width = int(min(chains, 1 + budget / (1000 * len(box))))

    def result(interrupted: bool) -> Minimum | None:
        if not objective.records:
            return None
        calls, records = objective.count - objective.refused, np.array(objective.records)
        return Minimum(objective.best, objective.lowest, calls, records, interrupted)

    with Progress(1, lambda: result(True)) as progress, suppress(Finished):
        for settled in search(objective, start, width, rng):
            if settled and not patient:
                break
            done = max(objective.count / budget, (time.monotonic() - began) / allowed)
            progress.show(done, objective.lowest)
    if found := result(False):
        return found
    if objective.refused == objective.count:
        raise ValueError(
            f"None of the {objective.count:,} points tried has every value of G <= 0. Give one "
            "that has as x0. Write an equality by solving it for one variable."
        )
    raise ValueError(
        f"f was NaN or infinite at all {objective.count - objective.refused:,} points tried. "
        "Check f at one point by hand, and narrow the bounds to where it is a number."
    )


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


def _start(x0: ArrayLike, box: Array) -> Array:
    x = np.atleast_1d(valid.numbers("x0", x0))
    if x.shape != (len(box),):
        raise ValueError(f"x0 needs one number for each of the {len(box)} pairs of bounds.")
    for i in np.flatnonzero(x != x.clip(*box.T)):
        raise ValueError(f"x0[{i}] is {x[i]:g}, outside its bounds {tuple(box[i].tolist())}.")
    return x


def _whole(integrality: ArrayLike | None, box: Array) -> Array:
    """Return which variables are whole, and widen their bounds to all that rounds into them."""
    flags = valid.numbers("integrality", False if integrality is None else integrality)
    if flags.shape not in ((), (1,), (len(box),)):
        raise ValueError(f"integrality needs True or False for each of the {len(box)} variables.")
    whole = np.flatnonzero(np.broadcast_to(flags, len(box)))
    for i in whole:
        low, high = math.ceil(box[i, 0]), math.floor(box[i, 1])
        if low > high:
            raise ValueError(f"bounds[{i}] holds no whole number, but integrality asks for one.")
        box[i] = low - 0.49, high + 0.49
    return whole
