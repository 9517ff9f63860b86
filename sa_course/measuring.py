"""The coolings of `anneal` when no temperatures are given: how long they last, and how many."""

import itertools
import math
import time
from collections.abc import Iterator

import numpy as np

from sa_course.aliases import Array
from sa_course.cooling import Cooling, part_spent
from sa_course.thermostat import KEPT, Thermostat

ROUNDS = [1000 * 4**k for k in range(6)]  # the steps of each cooling, when no effort is given
# The parts of a cooling at which each level begins. From the last one on, T is 0.
LEVELS = [0.015, 0.03, 0.0375, 0.047, 0.06, 0.075, *np.linspace(0.09, 0.98, 45).tolist()]


class Measured(Cooling):
    """Descends greedily, follows a `Thermostat`, and descends again from the best state."""

    measured = True

    def __init__(self, steps: float, seconds: float) -> None:
        super().__init__(np.empty(0))
        self._steps, self._seconds, self._began = steps, seconds, time.perf_counter()
        self._in_rounds, self._earlier = min(steps, seconds) == math.inf, 0
        self._thermostat = Thermostat(math.inf)

    def __iter__(self) -> Iterator[Array]:
        if not self._in_rounds:
            yield from self._cool()
            return
        unpaid = 0
        for steps in ROUNDS:
            self._earlier += self._done
            self._steps, self._done, record = steps, 0, self._thermostat.lowest
            yield from self._cool()
            paid = self._thermostat.lowest < record - self._thermostat.trifle
            # A cooling that had no time to recover was too short to show anything.
            unpaid = 0 if paid else unpaid + self._thermostat.recovered
            if unpaid == 2:
                return
        self.ending = "limit" if paid else "finished"

    def observe(self, energies: Array, deltas: Array) -> None:
        super().observe(energies, deltas)
        self._thermostat.observe(energies, deltas)
        self.retreat = False

    @property
    def part(self) -> float:
        return (self._earlier + self._done) / sum(ROUNDS) if self._in_rounds else self._now()

    def _cool(self) -> Iterator[Array]:
        self._thermostat = Thermostat(self._thermostat.lowest)
        yield from self._hold(0, LEVELS[0])
        for begin, end in itertools.pairwise(LEVELS):
            yield from self._hold(self._thermostat.adjust(begin, self._total()), end)
        self.retreat = True
        yield from self._hold(0, 1)

    def _hold(self, T: float, until: float) -> Iterator[Array]:
        """Yield T a few times over: very few at first, while the pace is unknown."""
        while (now := self._now()) < until:
            n = min((until - now) * self._total(), 4 + self._done / 2, KEPT)
            yield np.full(math.ceil(min(n, self._steps - self._done)), float(T))

    def _now(self) -> float:
        return part_spent(self._done, self._steps, time.perf_counter() - self._began, self._seconds)

    def _total(self) -> float:
        """The proposals in this cooling: for one that is timed, at the pace so far."""
        if self._steps < math.inf:
            return max(self._steps, 2)
        return max(self._done / self._now(), 2) if self._done else 2
