"""Lesson 12: debugging and choosing."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.optimize import approx_fprime

from sa_course import Run, anneal, diagnose, exponential_schedule, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, log_slider, stops
from sa_course.demos.recording import film
from sa_course.problems.landscapes import quartic, solves_quartic
from sa_course.problems.vectors import neighbour

# Simulated: a drug's level in the blood, in µg/L, with A = 800, λ = 0.15 and noise of 30.
HOURS = np.arange(1.0, 13)
LEVELS = np.round(800 * np.exp(-0.15 * HOURS) + np.random.default_rng(0).normal(0, 30, 12))


def misfit(X: Array) -> float:
    """The negative log-likelihood of (A, λ), less a constant."""
    residuals = LEVELS - X[0] * np.exp(-X[1] * HOURS)
    return float(residuals @ residuals) / (2 * 30**2)


def hessian(f: Callable[[Array], float], X: Array) -> Array:
    """Return the slopes of the slopes of `f` at `X`, which has no zero."""
    nudges = 1e-5 * np.abs(X)
    return approx_fprime(X, lambda Y: approx_fprime(Y, f, nudges), nudges)


class Clinic(Demo):
    title = "The clinic"
    show = "Cure the run by following the advice. Then set the step to 0.003, and to 100."
    ask = "Which of the three traces gives each fault away?"
    widths = (1, 1, 1)

    def controls(self) -> Controls:
        return {
            "first": log_slider("First T", 30, 0.01, 1000),
            "ratio": stops("Last T ÷ first T", 0.5, [1e-8, 1e-4, 0.001, 0.01, 0.1, 0.5]),
            "step": log_slider("Step", 1, 0.003, 100),
            "n": stops("Proposals", 3000, [100, 300, 1000, 3000, 10_000]),
        }

    def compute(self, first: float, ratio: float, step: float, n: int) -> Run:
        schedule = exponential_schedule(first, first * ratio, n)
        start = np.array([2.0, 0])
        return anneal(start, quartic, lambda X, rng: neighbour(X, step, rng), schedule, rng=0)

    def backdrop(self, *axes: Axes, result: Run) -> None:
        plots.traces(axes, result)

    def draw(self, *axes: Axes, result: Run) -> str:
        verdict = "the optimum" if solves_quartic(result.best) else "not the optimum"
        return f"Best energy {result.best_energy:.2f}: {verdict}.\n{diagnose(result)}"


class Posterior(Demo):
    title = "Annealing that never cools"
    show = "Set T to 4 and to 0.25. Back at T = 1, narrow the prior."
    ask = "Why is only T = 1 an honest statement of what the data say?"

    def controls(self) -> Controls:
        return {
            "T": stops("Temperature", 1, [0.05, 0.25, 1, 4, 9]),
            "width": stops("Prior's width", "no prior", [0.003, 0.005, 0.01, 0.03, "no prior"]),
        }

    def compute(self, T: float, width: Any) -> Array:
        def energy(X: Array) -> float:
            return misfit(X) + (0 if width == "no prior" else ((X[1] - 0.12) / width) ** 2 / 2)

        steps = np.array([40, 0.012]) * T**0.5
        start, schedule = np.array([800, 0.15]), np.full(12_000, T)
        chain = film(start, energy, lambda X, rng: neighbour(X, steps, rng), schedule, 0, 3000)
        return np.array(chain.states[200:])

    def backdrop(self, left: Axes, right: Axes, result: Array) -> None:
        left.plot(*result.T[::-1], ".", markersize=3, alpha=0.3)
        limits, ticks = (0.07, 0.27), [0.1, 0.15, 0.2, 0.25]
        plots.label(left, "λ (per hour)", "A (µg/L)", xlim=limits, xticks=ticks, ylim=(550, 1250))
        middle = np.percentile(result[:, 1], [2.5, 97.5])
        right.axvspan(*middle, color=plots.ORANGE, alpha=0.3, linewidth=0, label="95% of the walk")
        right.hist(result[:, 1], np.linspace(*limits, 100), density=True)
        plots.label(right, "λ (per hour)", "Density", xlim=limits, xticks=ticks)
        plots.legend(right)

    def draw(self, left: Axes, right: Axes, result: Array) -> str:
        low, high = np.percentile(result[:, 1], [2.5, 97.5])
        return (
            f"95% of the walk has λ between {low:.3f} and {high:.3f}, a width of {high - low:.3f}."
        )
