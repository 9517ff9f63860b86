"""Lesson 06: constraints."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from sa_course import RecuitC, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, log_slider, menu, slider
from sa_course.problems.beam import MAX_DEFLECTION, MAX_RATIO, MIN_RATIO, YIELD, Beam
from sa_course.problems.landscapes import sphere

Runs = list[tuple[Array, Array]]


def off_circle(X: Any) -> Any:
    """The lesson's c: zero on the circle of radius 1 round (2, 0)."""
    return (X[0] - 2) ** 2 + X[1] ** 2 - 1


def on_circle(c: Any, angles: Array) -> Array:
    """The points at which `off_circle` is c."""
    return np.array([2 + np.sqrt(1 + c) * np.cos(angles), np.sqrt(1 + c) * np.sin(angles)])


def band_optimum(eps: Any) -> Any:
    """The least J in the band, which is on its outer edge."""
    return (2 - np.sqrt(1 + eps)) ** 2


def feasible_share(eps: float, Ampli: float) -> float:
    """The share of steps from random points of the band that stay in it."""
    rng, n = np.random.default_rng(0), 10_000
    points = on_circle(rng.uniform(-eps, eps, n), rng.uniform(0, 2 * np.pi, n))
    return float(np.mean(abs(off_circle(points + rng.uniform(-Ampli, Ampli, (2, n)))) <= eps))


class Band(Demo):
    title = "How wide a band?"
    show = "Lower ε from 0.3 to 0.001. Then try to rescue the run with smaller steps."
    ask = "What does a narrow band gain, and what does it cost?"

    def controls(self) -> Controls:
        return {
            "eps": log_slider("Tolerance, ε", 0.3, 0.001, 0.5),
            "Ampli": log_slider("Ampli", 0.2, 0.002, 1),
        }

    def compute(self, eps: float, Ampli: float) -> Runs:
        def G(X: Array) -> list[float]:
            return [abs(off_circle(X)) - eps]

        runs = [RecuitC([3, 0], 1, 0.001, Ampli, 30, 100, J=sphere, G=G, rng=s) for s in range(5)]
        return sorted(runs, key=lambda run: sphere(run[0]))

    def backdrop(self, left: Axes, right: Axes, result: Runs, eps: float, Ampli: float) -> None:
        (Xopt, L), angles = result[2], np.linspace(0, 2 * np.pi, 200)
        outline = np.hstack([on_circle(eps, angles), on_circle(-eps, angles[::-1])])
        left.fill(*outline, color="0.85", linewidth=0)
        left.plot(*on_circle(0, angles), color=plots.BLACK, linewidth=0.6)
        left.plot(*L.T, ".", color=plots.BLUE, markersize=3, label="accepted")
        left.plot(*Xopt, "*", color=plots.ORANGE, mec=plots.BLACK, markersize=15, label="best")
        left.plot(0, 0, "+", color=plots.BLACK, markersize=10, label="house")
        plots.label(left, "x", "y", xlim=(-0.2, 3.4), ylim=(-1.35, 1.35), aspect="equal")
        plots.legend(left)

        widths = np.geomspace(0.001, 0.5, 16)
        shares = [100 * feasible_share(width, Ampli) for width in widths]
        right.plot(widths, shares, label="steps that are feasible")
        right.plot(widths, 100 * (1 - band_optimum(widths)), "--", color=plots.RED, label="bias")
        right.axvline(eps, color=plots.GREY)
        plots.label(right, "Tolerance, ε", "Per cent", xscale="log", ylim=(0, 102))
        right.minorticks_off()
        plots.legend(right)

    def draw(self, left: Axes, right: Axes, result: Runs, eps: float, Ampli: float) -> str:
        return (
            f"{feasible_share(eps, Ampli):.1%} of steps are feasible. The least J in the band is "
            f"{band_optimum(eps):.3f}, against 1 on the road.\n"
            f"The median of five runs, shown on the left, finds J = {sphere(result[2][0]):.3f}."
        )


class Penalty(Demo):
    title = "A fine in place of a wall"
    show = "Raise the weight from 1 to 1,000."
    ask = "Is there a weight at which the lowest point is exactly on the road?"
    widths = (1,)
    xs = np.linspace(-0.2, 3.4, 1801)

    def controls(self) -> Controls:
        return {"weight": log_slider("Weight, w", 1, 0.01, 1000)}

    def backdrop(self, ax: Axes) -> None:
        ax.plot(self.xs, self.xs**2, "--", color=plots.GREY, label="J alone")
        ax.vlines([1, 3], -0.5, 14, color=plots.BLACK, linewidth=0.8, label="on the road")
        plots.label(ax, "x, along y = 0", "Energy", xlim=(-0.2, 3.4), ylim=(-0.5, 14))
        plots.legend(ax, {"J + w c²": {"color": plots.BLUE}})

    def draw(self, ax: Axes, weight: float) -> str:
        def energy(x: Array) -> Array:
            return x**2 + weight * off_circle([x, 0]) ** 2

        near = np.linspace(0, 1, 10_001)
        x = near[energy(near).argmin()]
        ax.plot(self.xs, energy(self.xs), color=plots.BLUE)
        ax.plot(x, energy(x), "*", color=plots.ORANGE, mec=plots.BLACK, markersize=15)
        return f"The lowest point is at x = {x:.4f}, which is {1 - x:.4f} short of the road."


class BeamDesign(Demo):
    title = "Which requirement decides?"
    show = "Shorten the span from 2 m to 1 m. Go back, raise the load, then take the bracing away."
    ask = "Which requirements are active, and would a stronger steel make the beam lighter?"
    widths = (3, 2)
    b = np.geomspace(1, 100, 200)
    colours = plots.BLUE, plots.RED, plots.GREY, plots.BLACK, plots.GREEN  # in excesses' order

    def controls(self) -> Controls:
        return {
            "load": slider("Load (kN)", 10, 1, 100),
            "span": slider("Span (m)", 2.0, 0.5, 6.0, 0.1),
            "sideways": menu("Sideways", ["braced", "unbraced"]),
        }

    def backdrop(self, left: Axes, right: Axes, sideways: str) -> None:
        names = list(Beam(braced=sideways == "braced").excesses(1, 1))
        for ratio, colour in zip((MIN_RATIO, MAX_RATIO), self.colours[2:], strict=False):
            left.loglog(self.b, ratio * self.b, color=colour, linewidth=1.2)
        plots.label(left, "Width b (mm)", "Depth h (mm)", xlim=(1, 100), ylim=(20, 1000))
        for axis, ticks in (left.xaxis, [1, 3, 10, 30, 100]), (left.yaxis, [30, 100, 300, 1000]):
            axis.set_ticks(ticks, map(str, ticks))
        left.minorticks_off()
        left.set_title("Feasible sections, and the lightest")
        right.set_yticks(range(len(names)), names)
        right.axvline(100, color=plots.BLACK, linestyle=":")
        right.set(
            xlabel="Share of the limit used (%)", xlim=(0, 105), ylim=(len(names) - 0.5, -0.5)
        )

    def draw(self, left: Axes, right: Axes, load: float, span: float, sideways: str) -> str:
        beam, widths = Beam(1000 * load, 1000 * span, sideways == "braced"), self.b
        floors = {
            plots.BLUE: (beam.deflection(widths, 1) / MAX_DEFLECTION) ** (1 / 3),
            plots.RED: (beam.stress(widths, 1) / YIELD) ** (1 / 2),
        }
        if not beam.braced:
            floors[plots.GREEN] = beam.load / beam.buckling_load(widths, 1)
        for colour, depths in floors.items():
            left.plot(widths, depths, color=colour, linestyle="--" if colour == plots.RED else "-")
        floor, ceiling = np.max([*floors.values(), MIN_RATIO * widths], axis=0), MAX_RATIO * widths
        left.fill_between(widths, floor, ceiling, floor <= ceiling, color=plots.SKY, alpha=0.3)
        b, h = beam.lightest()
        left.plot(b, h, "*", color=plots.ORANGE, mec=plots.BLACK, markersize=15)

        excesses = beam.excesses(b, h)
        used = 100 + 100 * np.array(list(excesses.values()))
        right.hlines(range(len(used)), 0, used, colors=self.colours[: len(used)], linewidth=16)
        active = " and ".join(name for name, excess in excesses.items() if excess > -1e-9)
        return f"b = {b:.2f} mm, h = {h:.1f} mm: {beam.mass((b, h)):.2f} kg. Active: {active}."
