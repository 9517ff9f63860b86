"""The record of one run of `anneal`, and how it is kept."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.cooling import Cooling, thresholds

MOST_KEPT = 1_000_000  # entries of 25 bytes, when the temperatures are measured


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `anneal` found, and how. Each array has one entry in every `stride` proposals."""

    best: Any  #: the state of lowest energy
    best_energy: float
    last: Any  #: the state in which the run ended
    start_energy: float
    energies: Array  #: the current energy after each verdict
    temperatures: Array
    deltas: Array  #: each proposal's energy minus the current one, accepted or not
    accepted: Array  #: each verdict
    stop_reason: str  #: "finished", "limit", "goal", "callback", "interrupted" or "running"
    proposals: int  #: how many were made
    acceptances: int
    invalid: int  #: how many were rejected for an energy of NaN or +inf
    stride: int  #: 1, unless a very long run with measured temperatures has thinned its arrays
    measured: bool  #: whether `anneal` chose the temperatures

    def plot(self) -> None:
        """Draw the energy, the temperature and the share of proposals accepted."""
        from sa_course.plots import panels, traces

        traces(panels(3), self)

    def __repr__(self) -> str:
        invalid = f", {self.invalid:,} NaN or infinite" if self.invalid else ""
        thinned = f"; history thinned to 1 proposal in {self.stride:,}" if self.stride > 1 else ""
        return (
            f"Run: best energy {self.best_energy:.6g}, from {self.start_energy:.6g}; "
            f"{self.proposals:,} proposals, {self.acceptances:,} accepted{invalid} "
            f"({self.stop_reason}){thinned}"
        )


class History:
    """Hands `anneal` its thresholds a batch at a time, and files what became of each batch."""

    def __init__(self, cooling: Cooling, start_energy: float) -> None:
        self.notes: list[float] = []  # the current energy and the delta of each proposal in turn
        self.proposals = self._kept = self._acceptances = self._invalid = 0
        self._cooling, self._start, self._stride = cooling, start_energy, 1
        self._temperatures = self._thresholds = np.empty(0)
        self._columns = [np.empty(len(cooling.given), kind) for kind in (float, float, float, bool)]

    def batches(self, rng: np.random.Generator, most: int) -> Iterator[list[float]]:
        """Yield the largest rise accepted from each proposal: a few at first, then `most` at a time."""
        for temperatures in self._cooling:
            rises = thresholds(temperatures, rng)
            while len(rises):
                n = min(1 + self.proposals // 4, most)
                self._temperatures, temperatures = temperatures[:n], temperatures[n:]
                self._thresholds, rises = rises[:n], rises[n:]
                yield self._thresholds.tolist()
                self._cooling.observe(*self._file())

    def run(self, best: Any, best_energy: float, last: Any, reason: str) -> Run:
        """Return the run so far."""
        if self.notes:
            self._file()
        E, T, deltas, accepted = (column[: self._kept] for column in self._columns)
        return Run(
            best, best_energy, last, self._start, E, T, deltas, accepted, reason, self.proposals,
            self._acceptances, self._invalid, self._stride, self._cooling.measured,
        )  # fmt: skip

    def _file(self) -> tuple[Array, Array]:
        """Move the notes into the columns. Return their energies and deltas."""
        n = len(self.notes) // 2
        energies, deltas = (
            np.frombuffer(struct.pack(f"{len(self.notes)}d", *self.notes))[: 2 * n].reshape(n, 2).T
        )
        self.notes.clear()
        if self._kept + n > len(self._columns[0]):
            self._make_room(n)
        batch = energies, self._temperatures, deltas, deltas <= self._thresholds[:n]
        wanted = slice(-self.proposals % self._stride, n, self._stride)
        end = self._kept + len(deltas[wanted])
        for column, values in zip(self._columns, batch, strict=True):
            column[self._kept : end] = values[wanted]
        self._kept, self.proposals = end, self.proposals + n
        self._acceptances += int(np.count_nonzero(batch[-1]))
        self._invalid += n - int(np.count_nonzero(deltas < np.inf))
        return energies, deltas

    def _make_room(self, n: int) -> None:
        """Grow, or else drop every other entry. A run already handed out keeps its own arrays."""
        step = 2 if self._kept + n > MOST_KEPT else 1
        kept = [column[: self._kept : step] for column in self._columns]
        spare = min(3 * self._kept + 1000, MOST_KEPT - len(kept[0]))
        self._columns = [np.pad(column, (0, spare)) for column in kept]
        self._kept, self._stride = len(kept[0]), self._stride * step
