"""Lesson 10: the hemlock's likelihood."""

from contextlib import suppress
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from sa_course import exponential_schedule, plots
from sa_course.aliases import Array
from sa_course.data.hemlock import Trees, load_hemlock
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, Scrubber, log_slider, slider, stops
from sa_course.demos.recording import Film, film
from sa_course.problems.hemlock import (
    PUBLISHED,
    Fit,
    NoBestFit,
    best_log_likelihood,
    curve,
    fit_hemlock,
    log_likelihood,
    simulate,
)
from sa_course.problems.vectors import neighbour

LIGHT = np.linspace(0, 100, 120)
STUDIES = 20


def _scatter(ax: Axes, trees: Trees, colour: str = plots.BLACK) -> None:
    ax.plot(trees.light, trees.growth, "o", color=colour, markersize=3)
    ylim = min(-60, trees.growth.min() - 10), max(330, trees.growth.max() + 10)
    plots.label(ax, *trees.labels, xlim=(-2, 102), ylim=ylim)


class FitByHand(Demo):
    title = "Fit the curve by hand"
    show = "Set σ to 5 and to 100 under a poor curve. Then tune s, a and σ in turn."
    ask = "Why does the likelihood not simply prefer the smallest σ?"

    def controls(self) -> Controls:
        return {
            "a": slider("Ceiling, a", 180, 50, 500, 2),
            "s": slider("Slope, s", 4.0, 1.0, 20.0, 0.1),
            "sigma": slider("Noise, σ", 20, 5, 100),
        }

    def compute(self) -> Fit:
        return fit_hemlock(load_hemlock(), rng=0)

    def backdrop(self, left: Axes, right: Axes, result: Fit) -> None:
        _scatter(left, result.data)
        right.axhspan(-2, 2, color=plots.BLUE, alpha=0.15, linewidth=0)
        right.axhline(0, color=plots.BLUE)
        plots.label(right, "Light (%)", "Miss, in units of σ", xlim=(-2, 102), ylim=(-8.5, 8.5))

    def draw(self, left: Axes, right: Axes, result: Fit, a: float, s: float, sigma: float) -> str:
        trees, mean = result.data, curve(LIGHT, a, s)
        left.fill_between(LIGHT, mean - 2 * sigma, mean + 2 * sigma, color=plots.BLUE, alpha=0.15)
        left.plot(LIGHT, mean, color=plots.BLUE)
        z = (trees.growth - curve(trees.light, a, s)) / sigma
        for kept, marker in ((abs(z) <= 8, "o"), (z > 8, "^"), (z < -8, "v")):  # off the scale
            right.plot(trees.light[kept], z[kept].clip(-8, 8), marker, color=plots.BLACK, ms=4)
        score = log_likelihood(trees, a, s, sigma)
        return (
            f"The log-likelihood is {score:,.1f}, which is {result.log_likelihood - score:,.1f} below "
            f"the best. The band of ± 2σ holds {np.sum(abs(z) <= 2)} of the {len(z)} trees."
        )


class ClimbTheRidge(Demo):
    title = "The chain on the likelihood surface"
    show = "Drag the progress back to 0 and press Play. Then set both steps to 0.3, and to 30."
    ask = "Why can no single step size suit both a and s?"
    limits = (50, 600), (0.5, 20)

    def __init__(self) -> None:
        self.fit = fit_hemlock(load_hemlock(), rng=0)
        super().__init__()

    def controls(self) -> Controls:
        return {
            "frame": Scrubber("Progress (%)", 100, value=100),
            "step_a": log_slider("Step in a", 15, 0.1, 100),
            "step_s": log_slider("Step in s", 0.5, 0.1, 100),
        }

    def shortfall(self, a: Any, s: Any) -> Any:
        """How far the log-likelihood lies below its peak, with sigma at its best."""
        trees = self.fit.data
        misses = trees.growth - curve(trees.light, a, s)
        return self.fit.log_likelihood - best_log_likelihood(misses)

    def compute(self, step_a: float, step_s: float) -> Film:
        def energy(X: Array) -> float:
            inside = all(low < x < high for x, (low, high) in zip(X, self.limits, strict=True))
            return float(self.shortfall(*X)) if inside else np.inf

        def move(X: Array, rng: np.random.Generator) -> Array:
            return neighbour(X, np.array([step_a, step_s]), rng)

        return film(np.array([500.0, 16.0]), energy, move, exponential_schedule(10, 0.01, 1000), 0)

    def backdrop(self, left: Axes, right: Axes) -> None:
        a, s = np.meshgrid(*(np.linspace(low, high, 90) for low, high in self.limits))
        depth = self.shortfall(a[..., None], s[..., None])
        contours = left.contour(a, s, depth, [2, 10, 30, 60, 100], colors="grey", linewidths=1)
        left.clabel(contours, contours.levels[1:])  # the star leaves no room for the first
        left.plot(self.fit.a, self.fit.s, "*", color=plots.RED, markersize=20)
        plots.label(left, "Ceiling, a", "Slope, s", title="Log-likelihood below the peak")
        _scatter(right, self.fit.data)

    def draw(self, left: Axes, right: Axes, result: Film, frame: int) -> str:
        a, s = np.transpose(result.states[: frame + 1])
        left.plot(a, s, color=plots.BLUE, linewidth=1)
        left.plot(a[-1], s[-1], "o", color=plots.BLUE, markeredgecolor="white", markersize=8)
        right.plot(LIGHT, curve(LIGHT, a[-1], s[-1]), color=plots.BLUE)
        return (
            f"At T = {result.temperature(frame):.2g}: a = {a[-1]:.0f}, s = {s[-1]:.1f}, and "
            f"{result.energy(frame):.2f} below the peak. "
            f"The run accepts {result.run.accepted.mean():.0%} of its proposals."
        )


class Recovery(Demo):
    title = "Recovering the truth"
    show = "Raise σ to 44, then the trees to 300. Reset, and lower the brightest light to 20%."
    ask = "What does a study that stays in the shade fail to learn?"

    def controls(self) -> Controls:
        return {
            "sigma": slider("Noise, σ", 22, 2, 80, 2),
            "n": stops("Trees", 75, [10, 20, 40, 75, 150, 300, 1200]),
            "brightest": slider("Brightest light (%)", 100, 10, 100, 10),
        }

    def compute(self, sigma: float, n: int, brightest: float) -> tuple[Trees, Array]:
        studies = [
            simulate(n, *PUBLISHED, sigma, brightest=brightest, rng=seed) for seed in range(STUDIES)
        ]
        fits = []
        for trees in studies:
            with suppress(NoBestFit):  # the caption counts these
                fits.append(fit_hemlock(trees, rng=0))
        return studies[0], np.reshape([(fit.a, fit.s) for fit in fits], (-1, 2))

    def backdrop(self, left: Axes, right: Axes, result: tuple[Trees, Array]) -> None:
        trees, estimates = result
        _scatter(left, trees, plots.GREY)
        left.plot(LIGHT, curve(LIGHT[:, None], *estimates.T), color=plots.BLUE, alpha=0.4, lw=1)
        left.plot(LIGHT, curve(LIGHT, *PUBLISHED), "--", color=plots.RED, label="truth")
        plots.legend(left, {"fits": {"color": plots.BLUE}})
        right.plot(*estimates.clip(0, (600, 20)).T, "o", alpha=0.6, clip_on=False, label="fits")
        right.plot(*PUBLISHED, "+", color=plots.RED, markersize=16, mew=2, label="truth")
        plots.label(
            right, "Ceiling, a (600 or more at the edge)", "Slope, s (20 or more at the top)"
        )
        right.set(xlim=(0, 600), ylim=(0, 20))
        plots.legend(right)

    def draw(self, left: Axes, right: Axes, result: tuple[Trees, Array]) -> str:
        estimates = result[1]
        a, s = np.median(abs(estimates / PUBLISHED - 1), axis=0)
        lost = STUDIES - len(estimates)
        note = f" That leaves out {lost} with no finite estimate." if lost else ""
        return f"In {STUDIES} simulated studies, the median error is {a:.1%} in a and {s:.1%} in s.{note}"
