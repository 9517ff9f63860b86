"""The travelling salesman's problem in the form that `anneal` takes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sa_course.data.cities import Cities
from sa_course.moves import Proposal
from sa_course.validation import Array


def decay(T0: float, Tmin: float, tau: float) -> Array:
    """Return T0 exp(-t / tau) for t = 0, 1, 2 and so on, while that is above `Tmin`."""
    return T0 * np.exp(-np.arange(np.ceil(tau * np.log(T0 / Tmin))) / tau)


def quick_reversal(cities: Any) -> Callable[[list[int], np.random.Generator], Proposal]:
    """Return a move that reverses a random stretch and reports the change of length.

    It keeps a table of all distances, so it suits up to a thousand cities or so.
    """
    cities = cities if isinstance(cities, Cities) else Cities(cities)
    n = len(cities)
    distance = cities.distance(*np.indices((n, n))).tolist()

    def move(path: list[int], rng: np.random.Generator) -> Proposal:
        i, j = divmod(int(rng.random() * n * n), n)
        if i > j:
            i, j = j, i
        if j - i == n - 1:  # the same tour, driven backwards
            return Proposal(path[::-1], 0.0)
        a, b, c, d = path[i - 1], path[i], path[j], path[j + 1 - n]
        delta = distance[a][c] - distance[a][b] + distance[b][d] - distance[c][d]
        return Proposal(path[:i] + path[i : j + 1][::-1] + path[j + 1 :], delta)

    return move
