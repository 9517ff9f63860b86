"""Lesson 03: the acceptance probability, and where it leads."""

import numpy as np
from matplotlib.axes import Axes

from sa_course import acceptance_probability, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, log_slider, slider, stops
from sa_course.demos.recording import film
from sa_course.problems.landscapes import double_well


class Acceptance(Demo):
    title = "The chance of acceptance"
    show = "Set ΔE equal to T. Then double T, and double k."
    ask = "What does doubling both T and k change?"

    def controls(self) -> Controls:
        return {
            "delta": slider("Rise ΔE", 2.0, -2.0, 10.0, 0.1),
            "T": log_slider("Temperature T", 1, 0.01, 100),
            "k": log_slider("k", 1, 0.1, 10),
        }

    def backdrop(self, left: Axes, right: Axes) -> None:
        chance = {"ylabel": "Probability of acceptance", "ylim": (-0.04, 1.04)}
        left.set(xlabel="Rise ΔE, at this T", xlim=(-2.5, 10.5), **chance)
        right.set(xlabel="Temperature, for this ΔE", xscale="log", xlim=(0.007, 140), **chance)

    def draw(self, left: Axes, right: Axes, delta: float, T: float, k: float) -> str:
        rises, temperatures = np.linspace(-2, 10, 601), np.geomspace(0.01, 100, 200)
        p = acceptance_probability(delta, T, k)
        left.plot(rises, acceptance_probability(rises, T, k), color=plots.BLUE, linewidth=2)
        right.plot(
            temperatures, acceptance_probability(delta, temperatures, k), color=plots.BLUE, lw=2
        )
        left.plot(delta, p, "o", color=plots.RED, markersize=10)
        right.plot(T, p, "o", color=plots.RED, markersize=10)
        if delta <= 0:
            return "This is not uphill, so it is always accepted."
        chance = plots.plain(float(p), 3) if p >= 1e-4 else "below 0.0001"
        return f"k ΔE / T = {plots.plain(k * delta / T, 3)}, so the probability is {chance}."


def short_step(x: float, rng: np.random.Generator) -> float:
    """Too short to jump the barrier."""
    return x + rng.random() - 0.5


class Boltzmann(Demo):
    title = "Where a walk spends its time"
    show = "Drag the proposals up until the bars meet the curve. Then lower T to 0.3, and to 0.05."
    ask = "At T = 0.05 the curve is right and the walk is wrong. What would put the walk right?"
    edges = np.linspace(-2.5, 2.5, 51)
    proposals = 50_000
    lengths = 100, 300, 1000, 3000, 10_000, proposals

    def controls(self) -> Controls:
        return {
            "n": stops("Proposals", 100, self.lengths),
            "T": log_slider("Temperature T", 1, 0.05, 5),
        }

    def compute(self, T: float) -> tuple[Array, Array]:
        """Return a walk's positions, and Boltzmann's share for each bar."""
        walk = film(1.0, double_well, short_step, np.full(self.proposals, T), 1, self.proposals)
        weights = np.exp(-double_well(np.linspace(-2.498, 2.498, 1250)) / T).reshape(50, -1).sum(1)
        return np.array(walk.states[1:]), weights / weights.sum()

    def _shares(self, walk: Array) -> Array:
        return 100 * np.histogram(walk, self.edges)[0] / len(walk)

    def backdrop(self, ground: Axes, shares: Axes, result: tuple[Array, Array]) -> None:
        walk, centres, expected = result[0], self.edges[:-1] + 0.05, 100 * result[1]
        plots.curve(ground, double_well, -2.5, 2.5)
        highest = max(double_well(walk[:n][-100:]).max() for n in self.lengths)
        ground.set_ylim(-0.6, max(5, 1.1 * highest))
        tallest = max(expected.max(), *(self._shares(walk[:n]).max() for n in self.lengths))
        shares.plot(centres, expected, color=plots.BLACK, label="Boltzmann")
        plots.label(shares, "x", "Share of the time (%)", ylim=(0, 1.05 * tallest))
        plots.legend(shares, {"the walk": {"color": plots.BLUE, "linewidth": 4, "alpha": 0.5}})

    def draw(self, ground: Axes, shares: Axes, result: tuple[Array, Array], n: int) -> str:
        walk, expected = result[0][:n], result[1]
        ground.plot(walk[-100:], double_well(walk[-100:]), "o", color=plots.BLUE, alpha=0.4)
        shares.stairs(self._shares(walk), self.edges, fill=True, color=plots.BLUE, alpha=0.5)
        return (
            f"In {len(walk):,} proposals the walk spends {np.mean(walk < 0):.0%} of its time in the "
            f"left dip. Boltzmann says {expected[:25].sum():.0%}."
        )
