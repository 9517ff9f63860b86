"""The last digits: quasi-Newton descent (BFGS) to the floor of one valley, inside the bounds."""

import numpy as np

from sa_course.solvers.objective import Objective
from sa_course.validation import Array


def polish(f: Objective, x: Array, value: float, scale: Array, limit: int) -> float:
    """Descend from `x`, where f is `value`, for about `limit` evaluations. Return the value there.

    Each coordinate is measured in units of its `scale`, which evens out a badly scaled problem.
    """
    stop, start = f.count + limit, value
    slope, inverse = _slope(f, x, value, scale), None  # inverse estimates the inverse Hessian
    while f.count < stop:
        free = np.where(slope > 0, x > f.low, x < f.high)  # not pressed against a bound
        downhill = -slope * free
        if not downhill.any():
            break
        step = downhill / abs(downhill).max() if inverse is None else inverse @ downhill * free
        new, lower = _backtrack(f, x, value, step * scale, step @ downhill)
        if value - lower <= 1e-10 * (start - lower):
            return lower
        new_slope = _slope(f, new, lower, scale)
        moved = (new - x) / np.where(scale > 0, scale, 1)
        inverse = _learn(inverse, moved, (new_slope - slope) * free)
        x, value, slope = new, lower, new_slope
    return value


def _slope(f: Objective, x: Array, value: float, scale: Array) -> Array:
    """Estimate the gradient from a nudge of each coordinate, away from its nearer bound."""
    size = np.maximum(1e-8 * np.minimum(abs(x) + scale, f.high - f.low), np.spacing(abs(x)))
    nudged = (x + np.where(x - f.low < f.high - x, size, -size)).clip(f.low, f.high)
    rises = f.many(np.where(np.eye(len(x), dtype=bool), nudged, x[:, None])) - value
    with np.errstate(all="ignore"):  # a fixed coordinate, or an infinite f, gives no slope
        slope = rises * (scale / (nudged - x))
    return np.where(np.isfinite(slope), slope, 0)


def _backtrack(
    f: Objective, x: Array, value: float, step: Array, fall: float
) -> tuple[Array, float]:
    """Shorten `step` until f falls by a fair part of the `fall` that its slope promises."""
    for _ in range(12 if 0 < fall < np.inf else 0):
        new = (x + step).clip(f.low, f.high)
        if (lower := f.one(new)) < value - 1e-4 * fall:
            return new, lower
        shorter = max(0.1, 0.5 * fall / (lower - value + fall))  # the bottom of a parabola
        step, fall = shorter * step, shorter * fall
    return x, value


def _learn(inverse: Array | None, moved: Array, turned: Array) -> Array | None:
    """Apply the BFGS update, for a step that `moved` the point and `turned` the gradient."""
    curvature = moved @ turned
    if not curvature > 0:
        return None if inverse is None else 2 * inverse  # no floor in sight: stride out
    if inverse is None:
        inverse = np.eye(len(moved)) * (moved @ moved / curvature)
    guess = inverse @ turned
    half = np.outer(moved / curvature, (1 + turned @ guess / curvature) / 2 * moved - guess)
    return inverse + half + half.T
