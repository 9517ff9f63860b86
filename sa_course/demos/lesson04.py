"""Lesson 04: estimating k."""

import numpy as np
from matplotlib.axes import Axes

from sa_course import anneal, estimate_k, exponential_schedule, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, log_slider, slider, stops
from sa_course.problems.landscapes import bumpy
from sa_course.problems.vectors import step

START, T_FIRST = 9.2, 100.0


def perturbed_errors(rng: np.random.Generator, shape: int | tuple[int, int]) -> Array:
    return bumpy(START + rng.uniform(-1, 1, shape))


class SpreadOfK(Demo):
    title = "How well M perturbations pin down k"
    show = "Raise M from 3 to 300. Then move the target probability from 0.05 to 0.8."
    ask = "Which matters more for k: a larger sample, or the choice of p?"
    sizes = (2, 3, 5, 10, 20, 30, 50, 100, 300)
    widths = (1,)

    def controls(self) -> Controls:
        return {
            "M": stops("Sample size M", 3, self.sizes),
            "p": slider("Target p", 0.05, 0.01, 0.95, 0.01),
        }

    def compute(self) -> dict[int, Array]:
        """Make 200 estimates for each M, at p = 1/e, for which -ln p is 1."""
        samples = perturbed_errors(np.random.default_rng(0), (200, max(self.sizes)))
        return {
            M: np.array([estimate_k(row[:M], T_FIRST, 1 / np.e) for row in samples])
            for M in self.sizes
        }

    def backdrop(self, ax: Axes) -> None:
        ax.set(xscale="log", xlim=(1, 1e6), ylim=(-3, 203))
        plots.label(ax, "Estimate of k", "Experiment number")
        plots.legend(ax, {"median": {"color": plots.RED, "linestyle": "--"}})

    def draw(self, ax: Axes, result: dict[int, Array], M: int, p: float) -> str:
        estimates = -np.log(p) * result[M]
        low, median, high = np.percentile(estimates, [5, 50, 95])
        ax.plot(estimates, np.arange(1, 201), ".", color=plots.BLUE)
        ax.axvline(median, color=plots.RED, linestyle="--")
        low, median, high = (plots.plain(k, 3) for k in (low, median, high))
        return f"The median k is {median}, and nine estimates in ten lie from {low} to {high}."


class ChangeOfUnit(Demo):
    title = "A new unit, with and without a new k"
    show = "Multiply the energy by 1000, then by 0.001."
    ask = "The landscape has the same shape. Why does the left run fail, and in two different ways?"
    schedule = exponential_schedule(T_FIRST, 0.1, 3000)

    def controls(self) -> Controls:
        return {"factor": log_slider("Energy multiplied by", 1, 0.001, 1000)}

    def compute(self, factor: float) -> list[tuple[float, list]]:
        errors = perturbed_errors(np.random.default_rng(0), 50)

        def runs(k: float) -> list:
            problem = START, lambda x: factor * bumpy(x), step, self.schedule / k
            return [anneal(*problem, rng=seed) for seed in range(10)]

        return [
            (k, runs(k)) for k in (estimate_k(e, T_FIRST, 0.8) for e in (errors, factor * errors))
        ]

    def backdrop(self, kept: Axes, renewed: Axes, result: list, factor: float) -> None:
        for ax, name, (k, runs) in zip(
            (kept, renewed), ("kept", "estimated again"), result, strict=True
        ):
            for run in runs:
                plots.trace(ax, run.energies / factor, "Energy, in the old unit", linewidth=0.8)
            ax.set(ylim=(-3, 25), title=f"k {name}: {plots.plain(k, 3)}")

    def draw(self, kept: Axes, renewed: Axes, result: list) -> str:
        old, new = (sum(abs(run.last) < 0.5 for run in runs) for _, runs in result)
        return (
            f"Of ten runs, {old} end in the deepest dip with the old k, and {new} with the new one."
        )
