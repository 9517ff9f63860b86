"""Lesson 09: the fast tour solver."""

import numpy as np
from matplotlib.axes import Axes

from sa_course import Cities, Energy, load_cities, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, stops
from sa_course.solvers.compiler import affordable
from sa_course.solvers.neighbours import survey
from sa_course.solvers.patches import combine
from sa_course.solvers.tsp import Route, solve_tsp


def show_double_bridge() -> None:
    """Draw a kick on a ring of cities."""
    angles = np.linspace(0, 2 * np.pi, 16, endpoint=False) + np.pi / 16
    ring = np.column_stack((np.cos(angles), np.sin(angles)))
    A, B, C, D = np.arange(16).reshape(4, 4)
    before, after = np.concatenate((A, B, C, D)), np.concatenate((A, D, C, B))
    left, right = plots.panels(2, height=3, width=7)
    _draw_own_legs(left, ring, before, after, plots.RED, "A B C D: four legs are cut")
    _draw_own_legs(right, ring, after, before, plots.GREEN, "A D C B: two bridges")
    for ax in (left, right):
        for name, stretch in zip("ABCD", (A, B, C, D), strict=True):
            ax.text(*0.8 * ring[stretch].mean(axis=0), name, ha="center", va="center", size=13)


def show_best_of_both(points: Array, one: Array, other: Array) -> None:
    """Draw where two tours differ, and the tour that takes the shorter side of each patch."""
    both = combine(survey(Cities(points), np.random.default_rng(0))[0], one, other)
    left, middle, right = plots.panels(3, height=3.3)
    _draw_own_legs(left, points, one, other, plots.RED, f"One: {Energy(one, points):.3f}")
    _draw_own_legs(middle, points, other, one, plots.BLUE, f"Other: {Energy(other, points):.3f}")
    for rival, colour in ((other, plots.RED), (one, plots.BLUE)):
        _draw_own_legs(right, points, both, rival, colour, f"Combined: {Energy(both, points):.3f}")


def _draw_own_legs(
    ax: Axes, points: Array, path: Array, other: Array, colour: str, title: str
) -> None:
    """Draw a tour, and in `colour` the legs that the `other` lacks."""
    plots.route(ax, points, path, color=plots.GREY)
    legs = [set(map(frozenset, zip(p, np.roll(p, 1), strict=True))) for p in (path, other)]
    for leg in legs[0] - legs[1]:
        ax.plot(*points[sorted(leg)].T, color=colour, linewidth=2.5, zorder=3)
    ax.set(title=title, aspect="equal")
    ax.set_axis_off()


class Effort(Demo):
    title = "Effort against quality"
    show = "Drag the effort up from 0, one stop at a time."
    ask = "Each stop costs about three times the one before. Where would you stop paying?"
    efforts = [n for n in (0, 1, 3, 10, 30, 100, 300, 1000, 3000) if n <= affordable(5000)]

    def controls(self) -> Controls:
        return {"effort": stops("Steps a city", 0, self.efforts)}

    def compute(self) -> dict[int, Route]:
        towns = load_cities("france")
        return {n: solve_tsp(towns, steps=n * len(towns), rng=0) for n in self.efforts}

    def backdrop(self, left: Axes, right: Axes, result: dict[int, Route]) -> None:
        plots.city_map(left, result[0].cities)
        right.plot([route.length for route in result.values()], "o-", color=plots.GREY)
        right.set_xticks(range(len(self.efforts)), list(map(str, self.efforts)))
        plots.label(right, "Steps a city", "Tour length (km)")

    def draw(self, left: Axes, right: Axes, result: dict[int, Route], effort: int) -> str:
        route, best = result[effort], min(route.length for route in result.values())
        plots.route(left, route.cities, route.path, linewidth=1.1)
        right.plot(self.efforts.index(effort), route.length, "o", color=plots.BLUE, markersize=12)
        return (
            f"{route.steps:,} steps give {round(route.length, -1):,.0f} km, "
            f"{route.length / best - 1:.0%} above the best of these runs."
        )


class ManyCities(Demo):
    title = "From thirty cities to thousands"
    show = "Go from 30 cities to all 3,355."
    ask = "A hundred times the cities: is the tour a hundred times as long?"
    widths, height = (1,), 4.4

    def __init__(self) -> None:
        self.usa = load_cities("usa")
        super().__init__()

    def controls(self) -> Controls:
        return {"n": stops("Cities", 30, (30, 100, 300, 1000, 2000, len(self.usa)))}

    def compute(self, n: int) -> Route:
        return solve_tsp(self.usa.take(range(n)), steps=affordable(300 * n), rng=0)

    def backdrop(self, ax: Axes, result: Route) -> None:
        plots.tour(ax, result.cities, result.path)
        ax.set(xlim=(-126, -66), ylim=(24, 50))

    def draw(self, ax: Axes, result: Route, n: int) -> str:
        return (
            f"The {n:,} largest places, in {result.steps:,} steps: "
            f"{round(result.length, -2):,.0f} km, or {result.length / n:.0f} km a leg."
        )
