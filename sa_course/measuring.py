"""The temperatures of `anneal` when none are given. `benchmarks.measured` scores the constants."""

import math
import sys
import time
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from sa_course.aliases import Array
from sa_course.cooling import Cooling, part_spent, temperature_for

ROUNDS = [1000 * 4**k for k in range(6)]  # the steps of each cooling, when no effort is given
# Parts of one cooling, which runs from 0 to 1.
LEGS = 0.005, 0.01, 0.02, 0.04, 0.08, 0.16  # of a greedy descent, which is judged from the fourth
MELT, PROBE, FINISH = 0.01, 0.02, 0.97
WARM, HOT = 0.2, 0.75  # shares of the rises that pass
KEPT = 10_000  # the latest differences, and so the longest level


class Descent(NamedTuple):
    """What greedy descent has shown of a problem."""

    drops: int
    size: float  #: their root mean square
    late: float  #: the share of them that came in its second half
    spent: bool  #: whether it has so little left to give that the state can be heated


class Measured(Cooling):
    """Descends greedily, heats as much as that shows the effort can afford, and ends greedily."""

    measured = True

    def __init__(self, steps: float, seconds: float) -> None:
        super().__init__(np.empty(0))
        self._steps, self._seconds, self._began = steps, seconds, time.perf_counter()
        self._in_rounds, self._earlier = min(steps, seconds) == math.inf, 0
        self._deltas, self._drops = np.empty(0), np.empty(0)
        self._current, self._lowest, self._coldest = math.inf, math.inf, 0.0

    def __iter__(self) -> Iterator[Array]:
        if not self._in_rounds:
            yield from self._cool()
            return
        unpaid = 0
        for steps in ROUNDS:
            self._earlier += self._done
            self._steps, self._done, record = steps, 0, self._lowest
            reheated = yield from self._cool()  # if not, it was too short to show anything
            unpaid = unpaid + 1 if reheated and self._lowest >= record - self._coldest else 0
            if unpaid == 2:
                return
        self.ending = "finished" if unpaid else "limit"

    def observe(self, energies: Array, deltas: Array) -> None:
        super().observe(energies, deltas)
        rounding = 4e-15 * np.abs(energies)
        real = np.where(np.abs(deltas) > rounding, deltas, 0)
        self._deltas = np.concatenate((self._deltas, real))[-KEPT:]
        self._drops = np.concatenate((self._drops, -real[real < 0]))[-KEPT:]
        self._current, self._lowest = float(energies[-1]), float(energies.min(initial=self._lowest))
        self.retreat = False

    @property
    def part(self) -> float:
        return (self._earlier + self._done) / sum(ROUNDS) if self._in_rounds else self._now()

    def _cool(self) -> Generator[Array, None, bool]:
        """Make one cooling, and say whether it could afford to reheat."""
        descent = yield from self._descend()
        if descent.spent and (descent.drops < 12 or descent.size < self._heat(WARM) / 5):
            # The start was near the floor of a valley, where there is little to measure.
            yield from self._hold(self._heat(HOT), self._now() + MELT)
            descent = yield from self._descend()
        self.retreat = True
        rise = self._heat(WARM)  # the first temperature lies between this and the size of a drop
        hot = math.sqrt(rise or descent.size) * math.sqrt(descent.size or rise)
        if reheat := descent.spent or (yield from self._falls_at(hot * 0.6)):
            yield from self._reheat(hot, descent)
        else:
            self.retreat = True
            # A young descent needs every proposal. Its late share falls by 0.03 as its age doubles.
            yield from self._hold(0, min(self._now() * 2 ** ((descent.late - 0.18) / 0.03), FINISH))
            yield from self._simmer()
        self.retreat = True
        yield from self._hold(0, 1)
        return reheat

    def _falls_at(self, T: float) -> Generator[Array, None, bool]:
        """Some descents go on as well when hot. Try it."""
        before = self._lowest
        yield from self._hold(T, self._now() + PROBE)
        return self._current < before

    def _descend(self) -> Generator[Array, None, Descent]:
        began, count, norm, counts = self._now(), 0, 0.0, []
        self._take_drops()
        for end in LEGS:
            early, first = count, self._done
            for level in self._hold(0, began + end):
                yield level
                drops = self._take_drops()
                count, norm = count + len(drops), math.hypot(norm, *drops)
            counts.append(count)
            late, leg = (count - early) / max(count, 1), self._deltas[first - self._done :]
            if spent := len(counts) >= 4 and (_stuck(counts, late) or _smooth(leg, late)):
                break
        return Descent(count, norm / math.sqrt(count or 1), late, spent)

    def _reheat(self, hot: float, descent: Descent) -> Iterator[Array]:
        """Cool in a straight line, and faster where the walk shows that it is too hot."""
        bold = 1 + (22 / (descent.drops + 5)) ** 4  # among few variables, a hill is many steps high
        hot *= 0.85 * bold
        floor, variables = self._lowest, 10 + descent.drops / 2
        first, before = self._now(), 0.0
        while (now := self._now()) < FINISH:
            along = (now - first) / (FINISH - first)
            if len(self._drops) >= 20:
                drops = self._take_drops()
                if hot * (1 - along) > 4 * (size := bold * float((drops / len(drops)).sum())):
                    hot = 1.2 * size / (1 - along)  # only far smaller terms still move
            yield self._level(T := hot * (1 - along))
            # Cool faster while the walk is too high to be below the descent's floor by mid-run.
            height = (self._current - floor) / variables / T if T else 0
            haste = min(5, max(0, 20 * height - 5 + 15 * along))
            hot, before = hot * math.exp(-haste * (along - before)), along

    def _simmer(self) -> Iterator[Array]:
        """Go on down, with fewer rises let through than there are drops, and a few dozen more."""
        while (now := self._now()) < FINISH:
            falling = np.mean(self._latest() < 0)
            share = 0.4 * falling + 300 * math.exp(-4 * now) / self._total()
            yield self._level(self._heat(min(float(share), HOT)) * (1 - now))

    def _hold(self, T: float, until: float) -> Iterator[Array]:
        while (now := self._now()) < min(until, 1):
            yield self._level(T, (until - now) * self._total())

    def _level(self, T: float, most: float = math.inf) -> Array:
        """Return the next few temperatures: very few at first, while the pace is unknown."""
        n = min(most, 4 + self._done / 2, self._total() / 64, KEPT, self._steps - self._done)
        self._coldest = T or self._coldest
        return np.full(math.ceil(n), min(T, sys.float_info.max))

    def _heat(self, share: float) -> float:
        return temperature_for(self._latest(), share)

    def _latest(self) -> Array:
        return self._deltas[-int(np.clip(self._total() / 32, 400, 2000)) :]

    def _take_drops(self) -> Array:
        drops, self._drops = self._drops, np.empty(0)
        return drops

    def _now(self) -> float:
        return part_spent(self._done, self._steps, time.perf_counter() - self._began, self._seconds)

    def _total(self) -> float:
        """The proposals in this cooling: for one that is timed, at the pace so far."""
        if self._steps < math.inf:
            return max(self._steps, 2)
        return max(self._done / self._now(), 2) if self._done else 2


def _stuck(counts: list[int], late: float) -> bool:
    """Are the drops dying out? `counts` has their number so far, each time that the age doubled."""
    recent = counts[-1] - counts[-2]
    if recent > max(20, 0.27 * (counts[-1] - counts[-4])):
        return False  # they are steady, and few only beside the flood from a very bad start
    # The later it is, the more there is to lose. A small problem has little to lose.
    return late < 0.15 * 0.76 ** (len(counts) - 4) * (1 + 30 / (counts[-1] + 30))


def _smooth(deltas: Array, late: float) -> bool:
    """Are there rises of every size, as among real numbers? Such a descent only polishes, for ever.

    A young descent looks a little like that, and so may a small sample.
    """
    rises = deltas[(deltas > 0) & (deltas < np.inf)]
    if not len(rises):
        return False
    rises = rises[rises / 1000 < np.quantile(rises, 0.1)]  # without the penalties
    breadth = (7 + 70 * late**2) * (1 + 20 / math.sqrt(len(rises)))
    return temperature_for(rises, 0.25) / breadth > temperature_for(rises, 0.025)
