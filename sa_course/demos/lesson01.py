"""Lesson 01: likelihood, hill climbing and grids."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm

from sa_course import anneal, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, slider
from sa_course.problems.landscapes import h

H_MAXIMUM = h(2.947324, -2.835508)  # on the square from -3 to 3


class SeedLikelihood(Demo):
    title = "The likelihood of a predation rate"
    show = "Keep about 5% eaten, and lower the number of seeds sown from 941 to 40."
    ask = "The peak hardly moves. So what did the other 900 seeds buy?"
    widths = (1,)

    def controls(self) -> Controls:
        return {
            "sown": slider("Seeds sown", 941, 20, 2000),
            "share": slider("Eaten (%)", 5.4, 0, 30, 0.2),
        }

    def backdrop(self, ax: Axes) -> None:
        plots.label(ax, "Predation rate θ", "Likelihood ÷ its peak")
        ax.set(xlim=(-0.005, 0.5), ylim=(0, 1.05))  # a peak at 0 must clear the axis

    def draw(self, ax: Axes, sown: int, share: float) -> str:
        eaten = round(sown * share / 100)
        theta = np.linspace(1e-6, 0.6, 1800)
        log_likelihood = eaten * np.log(theta) + (sown - eaten) * np.log(1 - theta)
        relative = np.exp(log_likelihood - log_likelihood.max())
        ax.plot(theta, relative, color=plots.BLUE, linewidth=2)
        ax.axvline(eaten / sown, color=plots.RED, linestyle="--")
        low, high = theta[relative > 0.1][[0, -1]]
        return (
            f"{eaten} of {sown} eaten: the peak is at θ = {eaten / sown:.4f}. "
            f"Rates from {low:.3f} to {high:.3f} are at least a tenth as likely."
        )


def hills(x: Any) -> Any:
    return h(x, 2)


class HillClimber(Demo):
    title = "A hill climber's start"
    show = "Drag the start slowly from left to right."
    ask = "From what share of the starts does it reach the highest peak? Can it tell when it has?"
    widths = (1,)

    def controls(self) -> Controls:
        return {"start": slider("Start", 0.95, 0.0, 1.85, 0.01)}

    def backdrop(self, ax: Axes) -> None:
        plots.curve(ax, hills, 0, 1.85, "Height")
        ax.set_xlim(-0.03, 1.88)  # room for the markers
        start = {"marker": "o", "color": plots.BLUE, "linestyle": ""}
        plots.legend(ax, {"start": start, "end": start | {"marker": "^", "color": plots.RED}})

    def draw(self, ax: Axes, start: float) -> str:
        def shuffle(x: float, rng: np.random.Generator) -> float:
            return min(max(x + 0.02 * rng.random() - 0.01, 0), 1.85)

        end = anneal(start, lambda x: -hills(x), shuffle, np.zeros(200), rng=0).best
        way = np.linspace(start, end, 50)
        ax.plot(way, hills(way), color=plots.BLUE, linewidth=4)
        ax.plot(start, hills(way[0]), "o", color=plots.BLUE, markersize=10)
        ax.plot(end, hills(end), "^", color=plots.RED, markersize=12)
        top = hills(np.linspace(0, 1.85, 2000)).max()
        return (
            f"It stops at x = {end:.2f}, at a height of {hills(end):.2f}. The highest is {top:.2f}."
        )


class GridSearch(Demo):
    title = "A grid on h"
    show = "Raise the number of points one at a time with the arrow keys, then drag to the end."
    ask = "Why can a finer grid give a worse answer?"
    sizes = range(5, 121)

    def controls(self) -> Controls:
        return {"n": slider("Points a side", 15, self.sizes[0], self.sizes[-1])}

    def compute(self) -> dict[int, Array]:
        """Find each grid's best point and its height."""
        peaks = {}
        for n in self.sizes:
            side = np.linspace(-3, 3, n)
            heights = h(side[:, None], side)
            i, j = divmod(heights.argmax(), n)
            peaks[n] = np.array([side[i], side[j], heights[i, j]])
        return peaks

    def backdrop(self, left: Axes, right: Axes, result: dict[int, Array]) -> None:
        side = np.linspace(-3, 3, 500)
        # Nearly all of h is far below its peaks, and would be white on an even scale.
        look = {"norm": PowerNorm(0.35, 0, 300), "origin": "lower", "extent": (-3, 3, -3, 3)}
        picture = left.imshow(h(side, side[:, None]), "Greys", **look)
        left.figure.colorbar(picture, ticks=[0, 3, 30, 100, 300]).ax.set_title("h", size=11)
        plots.label(left, "x", "y", xlim=(-3.3, 3.3), ylim=(-3.3, 3.3))
        right.plot(self.sizes, [peak[2] for peak in result.values()], color=plots.GREY)
        right.axhline(H_MAXIMUM, color=plots.BLACK, linestyle="--", label="true maximum")
        plots.label(right, "Points a side", "Best h on the grid", ylim=(0, 320))
        plots.legend(right)

    def draw(self, left: Axes, right: Axes, result: dict[int, Array], n: int) -> str:
        x, y, height = result[n]
        points = np.reshape(np.meshgrid(*[np.linspace(-3, 3, n)] * 2), (2, -1))
        left.plot(*points, "." if n < 40 else ",", color=plots.BLUE, markersize=min(9, 80 / n))
        left.plot(x, y, "*", color=plots.RED, markersize=16)
        right.plot(n, height, "*", color=plots.RED, markersize=16)
        return f"{n * n:,} evaluations find h = {height:.1f}, at ({x:.2f}, {y:.2f})."


def four_problems() -> None:
    """Sketch four problems from ecology. All their data are simulated."""
    rng = np.random.default_rng(3)
    balance, reserve, network, growth = plots.panels(4, height=2.7, width=10)

    hares, lynx = np.meshgrid(np.linspace(0.1, 2, 20), np.linspace(0.1, 2, 20))
    change = hares * (1.5 - 0.5 * hares - lynx), lynx * (hares - 1)
    balance.streamplot(hares, lynx, *change, density=0.5, color=plots.GREY, linewidth=0.8)
    balance.plot(1, 1, "*", color=plots.RED, markersize=14)
    plots.label(balance, "Prey", "Predators", title="An equilibrium")

    east, north = np.meshgrid(np.arange(12), np.arange(12))
    species = np.exp(-(np.hypot(east - 3, north - 8) ** 2) / 9) + np.exp(
        -(np.hypot(east - 8, north - 3) ** 2) / 7
    )
    species += 0.25 * rng.random(species.shape)
    reserve.imshow(species, "Greens", origin="lower", aspect="auto")
    reserve.plot(
        east[species > 0.7],
        north[species > 0.7],
        "s",
        color=plots.BLACK,
        fillstyle="none",
        markersize=9,
    )
    plots.label(reserve, "East", "North", title="A nature reserve")

    group = np.arange(18) // 6
    links = rng.random((18, 18)) < np.where(group[:, None] == group, 0.7, 0.06)
    network.imshow(links, "Blues", aspect="auto", origin="lower")
    plots.label(network, "Pollinator", "Plant", title="Modules")

    light = rng.uniform(0, 100, 40)
    growth.plot(light, 260 * light / (35 + light) + rng.normal(0, 20, 40), ".")
    growth.plot(x := np.linspace(0, 100), 260 * x / (35 + x), color=plots.RED)
    plots.label(growth, "Light (%)", "Growth (mm/year)", title="A fitted curve")
    for ax in (reserve, network):
        ax.set(xticks=[], yticks=[])
