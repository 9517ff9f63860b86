"""Functions to practise on. Any coordinate may be a whole array of values."""

import math
from typing import Any

import numpy as np

QUARTIC_OPTIMUM = (-1 - 2**0.5, 0.0)


def bumpy(x: Any) -> Any:
    """Lesson 00's curve of one variable: seven dips, the deepest at 0."""
    return x**2 / 10 - 2 * np.cos(2 * x)


def double_well(x: Any) -> Any:
    """Two dips in one variable, the deeper near -1."""
    return (x * x - 1) ** 2 + 0.3 * x


def quartic(X: Any) -> Any:
    """Two valleys: a trap at (2, 0), and the optimum at (-1 - √2, 0).

    >>> round(quartic(QUARTIC_OPTIMUM), 6)
    -35.627417
    """
    x, y = X[0], X[1]
    return (x - 2) ** 2 * (x**2 + 4 * x + 2) + y**2


def solves_quartic(X: Any) -> bool:
    """Tell whether X is within 0.1 of the quartic's optimum."""
    return math.dist(X, QUARTIC_OPTIMUM) < 0.1


def sphere(X: Any) -> Any:
    """One bowl in any number of dimensions, with its minimum of 0 at the origin."""
    return sum(x**2 for x in X)


def rastrigin(X: Any) -> Any:
    """A bowl with a dip near every whole-number point. The minimum is 0, at the origin."""
    return sum(x**2 + 10 - 10 * np.cos(2 * np.pi * x) for x in X)


def rosenbrock(X: Any) -> Any:
    """A narrow, curved valley. The minimum is 0, at (1, ..., 1)."""
    return sum(100 * (X[i + 1] - X[i] ** 2) ** 2 + (1 - X[i]) ** 2 for i in range(len(X) - 1))


def himmelblau(X: Any) -> Any:
    """Four minima of 0, one of them at (3, 2)."""
    return (X[0] ** 2 + X[1] - 11) ** 2 + (X[0] + X[1] ** 2 - 7) ** 2


def h(x: Any, y: Any) -> Any:
    """A surface of countless peaks, to be maximised. They grow without limit away from (0, 0).

    >>> round(float(h(2.947324, -2.835508)), 4)
    301.3667
    """
    x, y = np.asarray(x)[()], np.asarray(y)[()]  # 20 * y would repeat a list
    first = (x * np.sin(20 * y) + y * np.sin(20 * x)) ** 2 * np.cosh(x * np.sin(10 * x))
    second = (x * np.cos(10 * y) - y * np.sin(10 * x)) ** 2 * np.cosh(y * np.cos(20 * y))
    return first + second
