"""The next temperature of a measured run, from what the run has shown so far.

No reading has a unit, so neither the energy's unit nor its zero matters. A table of weights turns
the readings into a correction. `benchmarks.thermostat` fits it, and `benchmarks.measured` scores it.
"""

import functools
import math
from pathlib import Path

import numpy as np

from sa_course.aliases import Array
from sa_course.cooling import temperature_for

WEIGHTS = Path(__file__).with_name("thermostat.csv")
KEPT = 10_000  # the latest differences
DESCENT = 0.03  # the part of a cooling that is greedy at first


class Thermostat:
    """Watches one cooling: first a greedy descent, then levels whose temperature it sets."""

    def __init__(self, lowest: float) -> None:
        self.T, self.lowest, self._current = 0.0, lowest, lowest
        self._deltas, self._ups, self._downs = np.empty(0), 0, 0
        self._records: list[tuple[float, float]] = []  # each level's part, and the lowest by then
        # Of the descent: how many drops, the root of their summed squares, and where it ended.
        self._drops, self._norm, self._floor = 0, 0.0, lowest
        self._warm = self._cold = 0.0  # where 30% and 2% of its last rises would pass

    @property
    def recovered(self) -> bool:
        """Whether the walk had time to undo the rises that it accepted."""
        return self._downs >= 0.8 * self._ups

    @property
    def trifle(self) -> float:
        """A gain too small to be worth a longer run."""
        return self._cold / 10

    def observe(self, energies: Array, deltas: Array) -> None:
        """Take note of the proposals just made."""
        deltas = np.where(np.abs(deltas) > 4e-15 * np.abs(energies), deltas, 0)  # or it is rounding
        self._deltas = np.concatenate((self._deltas, deltas))[-KEPT:]
        self._current, self.lowest = float(energies[-1]), float(energies.min(initial=self.lowest))
        if self.T:
            self._ups += int(np.count_nonzero(energies[1:] > energies[:-1]))
            self._downs += int(np.count_nonzero(deltas < 0))
        else:
            drops, self._floor = deltas[deltas < 0], self.lowest
            self._drops, self._norm = self._drops + len(drops), math.hypot(self._norm, *drops)

    def adjust(self, part: float, steps: float) -> float:
        """Return the temperature for a level that begins at this `part` of so many `steps`."""
        self._records.append((part, self.lowest))
        deltas = self._deltas[-int(min(max(steps / 40, 300), KEPT)) :]
        rises = deltas[(deltas > 0) & (deltas < math.inf)]
        if part < DESCENT or not len(rises):
            return self.T
        if not self.T:
            self._warm, self._cold = temperature_for(rises, 0.3), temperature_for(rises, 0.02)
        with np.errstate(all="ignore"):  # a ratio beyond the floats is merely large
            T = self.T * (1 - part) / (1 - self._records[-2][0]) or self._cold  # a line down to 0
            T = np.clip(T, rises.min() / 30, 3 * rises.max())
            T *= np.exp(0.6 * correction(self._readings(T, part, steps, deltas, rises)))
        self.T = float(np.nan_to_num(T))
        return self.T

    def _readings(
        self, T: np.float64, part: float, steps: float, deltas: Array, rises: Array
    ) -> dict[str, float]:
        variables, drops = self._drops + 5, -deltas[deltas < 0]  # each variable drops about once
        passing = np.exp(-np.outer([4, 1, 1 / 16], rises / T)).mean(axis=1)
        halfway = next(lowest for when, lowest in self._records if when >= part / 2)
        unbeaten = next(when for when, lowest in self._records if lowest <= self.lowest)

        def height(above: float, below: float) -> float:
            each = (above - below) / max(T, rises.min() / 5) / variables
            return math.asinh(min(max(5 * each, -100), 100))

        return {
            "part spent": math.log(part),
            "part left": math.log(1 - part),
            "steps for each variable": _log(steps / variables, 2, 9),
            "variables": _log(variables, 0, 7.5),
            "share of drops": math.log((len(drops) + 0.5) / len(deltas)),
            "share of ties": np.count_nonzero(deltas == 0) / len(deltas),
            "passing at T / 4": math.log(passing[0] + 1e-3),
            "passing at T": math.log(passing[1] + 1e-3),
            "passing at 16 T": math.log(passing[2] + 1e-3),
            "latest drops": _log((drops / T).mean() if len(drops) else 1),
            "range of the descent's rises": _log(np.divide(self._warm, self._cold)),
            "descent's drops": _log(self._norm / math.sqrt(self._drops or 1) / T or self._warm / T),
            "descent's rises": _log(self._warm / T),
            "above the lowest": height(self._current, self.lowest),
            "above the descent": height(self._current, self._floor),
            "gain since halfway": height(halfway, self.lowest),
            "time of the last record": unbeaten / part,
        }


def correction(readings: dict[str, float]) -> float:
    """Return the log of the factor by which T is too low: a neural network of one hidden layer."""
    weights = fitted()
    direct, *hidden = weights["bias"] + sum(weights[name] * x for name, x in readings.items())
    return min(max(float(weights["output"] @ [direct, *np.tanh(hidden)]), -3), 3)


@functools.cache
def fitted() -> dict[str, Array]:
    """Return each reading's weights: in the direct sum, then in each hidden unit."""
    rows = (line.split(",") for line in WEIGHTS.read_text(encoding="utf-8").splitlines())
    return {name: np.array(numbers, float) for name, *numbers in rows}


def _log(ratio: float, low: float = -4, high: float = 6) -> float:
    """Return a logarithm, kept within the range on which the weights were fitted."""
    return min(max(math.log(ratio), low), high) if ratio > 0 else low
