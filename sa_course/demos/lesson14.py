"""Lesson 14: yes or no."""

import itertools
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from sa_course import Metropolis, plots, solve_qubo
from sa_course.aliases import Array, Seed
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, Scrubber, slider, stops
from sa_course.demos.lesson13 import spin_film
from sa_course.demos.recording import Film, film


def chatterers(pupils: int, pairs: int, seed: int = 0) -> list[tuple[int, int]]:
    """Draw the pairs of pupils who chatter."""
    possible = list(itertools.combinations(range(pupils), 2))
    drawn = np.random.default_rng(seed).choice(len(possible), pairs, replace=False)
    return [possible[k] for k in sorted(drawn)]


@dataclass(frozen=True)
class Exams:
    """A simulated session. `shared[e, f]` students sit both exams; each pair counts once, e < f."""

    shared: Array
    slots: int

    @classmethod
    def draw(cls, exams: int = 30, slots: int = 7, students: int = 45, seed: int = 0) -> "Exams":
        """Give each student three exams at random."""
        three = np.tile(np.arange(exams) < 3, (students, 1))
        sits = np.random.default_rng(seed).permuted(three, axis=1).astype(int)
        return cls(np.triu(sits.T @ sits, 1), slots)

    def qubo(self, weight: float) -> Array:
        """Return Q for the table x[exam, slot], read row by row."""
        n, slots = len(self.shared), range(self.slots)
        Q = np.zeros((n, self.slots, n, self.slots))  # indexed by exam, slot, exam, slot
        for e, s, t in itertools.product(range(n), slots, slots):
            Q[e, s, e, t] = -weight if s == t else weight  # exactly one slot
            for f in np.flatnonzero(self.shared[e]):  # the exams that share students with e
                if s == t:
                    Q[e, s, f, t] = weight  # a clash: not both
                elif abs(s - t) == 1:
                    Q[e, s, f, t] = self.shared[e, f]  # so many students sit them back to back
        return Q.reshape(n * self.slots, -1)

    def judge(self, x: ArrayLike) -> tuple[int, int]:
        """Return how many rules a table of 0s and 1s breaks, and its back-to-back exams."""
        table = np.reshape(x, (-1, self.slots))
        misplaced = np.sum(table.sum(axis=1) != 1)
        clashes = np.sum((self.shared > 0) * (table @ table.T))
        in_a_row = table[:, 1:] @ table[:, :-1].T
        return int(misplaced + clashes), int(np.sum(self.shared * (in_a_row + in_a_row.T)))


class Glass:
    """A spin glass: every pair of `n` spins has a random coupling, of either sign."""

    def __init__(self, n: int, seed: int = 0) -> None:
        half = np.triu(np.random.default_rng(seed).normal(size=(n, n)), 1) / n**0.5
        self.n, self.couplings, self._everyone = n, half + half.T, np.indices((n, n))[1]

    def start(self, rng: np.random.Generator) -> Array:
        """Return random spins."""
        return rng.choice([-1, 1], self.n)

    def energy(self, spins: Array) -> Array:
        """Return the energy of some spins, or of each row of spins."""
        return -np.sum(spins @ self.couplings * spins, axis=-1) / 2

    def film(self, spins: Array, temperatures: ArrayLike, rng: Seed) -> Array:
        """Sweep once at each temperature, and return the spins after each sweep."""
        return spin_film(spins, self._everyone, self.couplings, temperatures, rng)

    def explore(self, spins: Array, T: float, rng: Seed) -> Array:
        """Return new spins, five sweeps on at one temperature."""
        return self.film(spins, [T] * 5, rng)[-1]


def tempering_history(glass: Glass, ladder: Array, rounds: int, rng: Seed) -> tuple[Array, Array]:
    """Run parallel tempering. Return, by round and rung, which replica is there, and its energy."""
    rng = np.random.default_rng(rng)
    states, order = [glass.start(rng) for _ in ladder], list(range(len(ladder)))
    orders, energies = [], []
    for _ in range(rounds):
        for replica, T in zip(order, ladder, strict=True):
            states[replica] = glass.explore(states[replica], T, rng)
        E = glass.energy(np.array(states))
        for k, (cold, hot) in enumerate(itertools.pairwise(ladder)):
            a, b = order[k : k + 2]
            if Metropolis(E[b] / cold + E[a] / hot, E[a] / cold + E[b] / hot, 1, rng=rng):
                order[k : k + 2] = b, a
        orders.append(list(order))
        energies.append(E[order])
    return np.array(orders), np.array(energies)


class TwoRooms(Demo):
    title = "The cut"
    show = "Press Play, and watch the thick lines inside the rooms grow fewer."
    ask = "Can every pair be parted? What does a triangle of three chatterers do?"
    widths = (1.6, 1)
    pupils, pairs = 16, np.array(chatterers(16, 32))

    def controls(self) -> Controls:
        return {"frame": Scrubber("Progress (%)", 100)}

    def parted(self, x: Array) -> Array:
        return x[self.pairs[:, 0]] != x[self.pairs[:, 1]]

    def compute(self) -> Film:
        def move(x: Array, rng: np.random.Generator) -> Array:
            return x ^ (np.arange(self.pupils) == rng.integers(self.pupils))

        start, schedule = np.arange(self.pupils) % 2, np.geomspace(2, 0.15, 2000)
        return film(start, lambda x: -self.parted(x).sum(), move, schedule, 0)

    def backdrop(self, left: Axes, right: Axes) -> None:
        left.set(xlim=(-2.4, 2.4), ylim=(-1.2, 1.5), aspect="equal")
        left.set_axis_off()
        left.axvline(0, color=plots.BLACK)
        for room, x in enumerate((-1.25, 1.25)):
            left.text(x, 1.25, f"Room {room}", ha="center", fontsize=12)
        plots.label(right, "Proposal", "Pairs parted", xlim=(-60, 2060), ylim=(10, 32))
        right.set_yticks(range(10, 31, 5))

    def draw(self, left: Axes, right: Axes, result: Film, frame: int) -> str:
        x, angles = result.states[frame], 2 * np.pi * np.arange(self.pupils) / self.pupils
        seats = np.column_stack([2.5 * x - 1.25 + np.cos(angles), np.sin(angles)])
        parted = self.parted(x)
        for pairs, colour, width in ((parted, plots.GREY, 0.9), (~parted, plots.RED, 2.5)):
            left.add_collection(LineCollection(seats[self.pairs[pairs]], colors=colour, lw=width))
        left.plot(*seats.T, "o", color=plots.BLUE, markersize=9)
        right.plot(-result.run.energies[: result.steps[frame]], color=plots.GREY, linewidth=1)
        right.plot(result.steps[frame], parted.sum(), "o", color=plots.BLUE, markersize=11)
        return f"{parted.sum()} pairs are parted, and {(~parted).sum()} still share a room."


class PenaltyWeight(Demo):
    title = "The weight of a penalty"
    show = "Drag the weight up from 0.5, one stop at a time."
    ask = "Why do the cheats win when it is light? Why not simply make it a thousand?"
    widths = (1.3, 1)
    curves = {
        "Rules broken": {"color": plots.RED, "marker": "X", "ls": "--"},
        "Back to back": {"color": plots.GREEN, "marker": "o"},
    }
    exams, weights = Exams.draw(), (0.5, 1, 2, 3, 4, 6, 8, 12, 30, 100)

    def controls(self) -> Controls:
        return {"weight": stops("Weight", 0.5, self.weights)}

    def compute(self) -> dict[float, list[Array]]:
        problems = {weight: self.exams.qubo(weight) for weight in self.weights}
        return {
            weight: [solve_qubo(Q, sweeps=300, rng=seed).x for seed in range(8)]
            for weight, Q in problems.items()
        }

    def backdrop(self, left: Axes, right: Axes) -> None:
        plots.label(left, "Exam", "Slot", xlim=(-1, 30), ylim=(-0.6, self.exams.slots - 0.4))
        styles = {
            "Placed": (plots.BLUE, "s"),
            "Clash": (plots.RED, "X"),
            "No slot": (plots.ORANGE, "|"),
        }
        plots.legend(left, {k: {"color": c, "marker": m, "ls": ""} for k, (c, m) in styles.items()})
        right.set(xscale="log", xlim=(0.4, 125), ylim=(-1, 20), yticks=range(0, 21, 5))
        right.set_xticks(ticks := (0.5, 1, 2, 4, 6, 12, 30, 100), map(str, ticks))
        right.minorticks_off()
        plots.label(right, "Weight", "Mean of 8 runs")
        plots.legend(right, self.curves)

    def draw(self, left: Axes, right: Axes, result: dict[float, list[Array]], weight: float) -> str:
        table = result[weight][0].reshape(-1, self.exams.slots)
        clashing = table * ((self.exams.shared + self.exams.shared.T) @ table > 0)
        left.plot(*np.nonzero(table - clashing), "s", color=plots.BLUE, markersize=7)
        left.plot(*np.nonzero(clashing), "X", color=plots.RED, markersize=11)
        left.vlines(np.flatnonzero(~table.any(axis=1)), -1, self.exams.slots, color=plots.ORANGE)
        tried = [other for other in self.weights if other <= weight]
        means = np.mean([[self.exams.judge(x) for x in result[other]] for other in tried], axis=1)
        for values, style in zip(means.T, self.curves.values(), strict=True):
            right.plot(tried, values, **style)
        broken, in_a_row = self.exams.judge(table)
        return f"In the first run, rules broken: {broken}. Back-to-back exams: {in_a_row}."


class Replicas(Demo):
    title = "Replicas trade temperatures"
    show = "Follow the blue replica with 8 rungs. Then try 3 rungs, and 2."
    ask = "What must two neighbouring rungs have in common, if they are to trade?"
    widths = (1.4, 1)

    def controls(self) -> Controls:
        return {"rungs": slider("Rungs", 8, 2, 12)}

    def compute(self, rungs: int) -> tuple[Array, Array, Array]:
        ladder = np.geomspace(0.3, 1.5, rungs)
        return ladder, *tempering_history(Glass(80), ladder, 100, rng=0)

    def backdrop(self, left: Axes, right: Axes, result: tuple[Array, Array, Array]) -> None:
        ladder, orders, energies = result
        paths = ladder[orders.argsort(axis=1)]
        left.plot(paths, color=plots.GREY, linewidth=0.8)
        left.plot(paths[:, -1], color=plots.BLUE, linewidth=2.5)
        plots.label(left, "Round", "Temperature of each replica")
        right.plot(energies[10:], np.broadcast_to(ladder, energies[10:].shape), "|",
                   color=plots.GREEN, alpha=0.7, markersize=7)  # fmt: skip
        plots.label(right, "Energies in rounds 10 to 100", "Temperature of the rung")

    def draw(self, left: Axes, right: Axes, result: tuple[Array, Array, Array]) -> str:
        rungs = result[1].argsort(axis=1)
        trades = np.sum(np.diff(rungs, axis=0) == -1)  # each trade sends one replica a rung down
        return f"{trades / rungs[1:, 1:].size:.0%} of the trades on offer are made."
