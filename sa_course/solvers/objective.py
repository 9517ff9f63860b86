"""The function that `minimize` is given, with its bounds, its budget and its best point."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from sa_course import validation as valid
from sa_course.validation import Array

HUGE = 1e300  # a penalty this large counts as infinite, so that sums of values cannot overflow


class Spent(Exception):
    """The next call would exceed the budget of evaluations."""


class Objective:
    """Calls f, counts the calls and keeps the best point. NaN comes back as +inf."""

    def __init__(self, f: Callable[..., Any], box: Array, budget: int, vectorized: bool) -> None:
        self.f, self.budget, self.vectorized = f, budget, vectorized
        self.low, self.high = box.T
        self.count, self.best, self.lowest = 0, self.low, math.inf
        self.records: list[tuple[int, float]] = []

    def one(self, x: Array) -> float:
        """Return f at one point."""
        if self.vectorized:
            return float(self.many(x[:, None])[0])
        if self.count == self.budget:
            raise Spent
        self.count += 1
        value = valid.number("The result of f", self.f(x.copy()))
        if not value < HUGE:
            return math.inf
        if value < self.lowest:
            self._record(x, value)
        return value

    def many(self, points: Array) -> Array:
        """Return f at each column of `points`."""
        if not self.vectorized:
            return np.array([self.one(x) for x in points.T])
        if self.count + points.shape[1] > self.budget:
            raise Spent
        self.count += points.shape[1]
        values = valid.numbers("The result of f", self.f(points.copy()))
        if values.shape != points.shape[1:]:
            raise ValueError(
                f"With vectorized=True, f must return one number for each column of its "
                f"{points.shape} array, not shape {values.shape}. Sum with axis=0."
            )
        values[~(values < HUGE)] = math.inf
        if values[winner := values.argmin()] < self.lowest:
            self._record(points[:, winner], float(values[winner]))
        return values

    def _record(self, x: Array, value: float) -> None:
        if value == -math.inf:
            raise ValueError(f"f is -inf at {x}, so it has no minimum. Narrow the bounds.")
        self.best, self.lowest = x.copy(), value
        self.records.append((self.count, value))
