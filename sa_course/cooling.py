"""What every annealer does with temperatures, and the cooling that follows a given list."""

import math
import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from sa_course.aliases import Array


def temperature_for(deltas: ArrayLike, share: float) -> float:
    """Return the T at which this `share` of the finite rises among `deltas` would pass, or 0.

    >>> round(temperature_for([-5, 0, 1, 1], share=1 / math.e), 2)
    1.0
    """
    rises = np.asarray(deltas, dtype=float)
    rises = rises[(rises > 0) & (rises < math.inf)]
    if not (rises.size and share):
        return 0.0
    # The answer lies between those for the smallest rise alone and for the largest: bisect its log.
    logs = np.log(rises) - math.log(-math.log(share))
    low, high = logs.min(), logs.max()
    with np.errstate(over="ignore", under="ignore", divide="ignore"):
        while high - low > 0.01:
            middle = (low + high) / 2
            too_hot = np.exp(-rises / np.exp(middle)).sum() > share * rises.size
            low, high = (low, middle) if too_hot else (middle, high)
        return min(float(np.exp((low + high) / 2)), sys.float_info.max)


def thresholds(temperatures: Array, rng: np.random.Generator) -> Array:
    """Draw the largest rise that is accepted at each temperature.

    This is the Metropolis rule solved for the rise: u < exp(-delta / T) means delta < -T ln u.
    """
    with np.errstate(over="ignore"):
        rises = temperatures * rng.standard_exponential(temperatures.shape)
    return np.minimum(rises, sys.float_info.max, out=rises)  # +inf must stay out of reach


def part_spent(done: int, steps: float, elapsed: float, seconds: float) -> float:
    """Return how much of an effort is spent, by whichever of `steps` and `seconds` is finite."""
    return max(done / steps if steps else 1, elapsed / seconds)


class Cooling:
    """Yields a run's temperatures, an array at a time, and is told what became of them."""

    retreat = False  # whether the run should now go back to its best state
    measured = False
    ending = "finished"

    def __init__(self, given: Array) -> None:
        self.given, self._done = given, 0

    def __iter__(self) -> Iterator[Array]:
        yield self.given

    def observe(self, energies: Array, deltas: Array) -> None:
        """Take note of the proposals just made."""
        self._done += len(deltas)

    @property
    def part(self) -> float:
        """How much of the cooling is over, from 0 to 1."""
        return self._done / len(self.given)
