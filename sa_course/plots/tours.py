"""Tours through cities."""

import itertools
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from sa_course.plots.maps import city_map, points_of
from sa_course.plots.style import BLUE, ORANGE
from sa_course.tours import permutation

FEW = 80  # up to so many cities are named


def route(ax: Axes, cities: Any, path: ArrayLike, **style: Any) -> None:
    """Draw a closed tour's legs alone."""
    _legs(ax, cities, np.append(path, np.asarray(path)[0]), **style)


def _legs(ax: Axes, cities: Any, stops: Any, **style: Any) -> Any:
    """Draw the legs and return their vectors. One that goes round the back of the globe is cut."""
    x, y = (points := points_of(cities)[stops]).T
    onward = np.unwrap(x, period=360) if getattr(cities, "on_globe", False) else x
    style = {"color": BLUE, "linewidth": 1.5 if len(x) < 300 else 0.8} | style
    for turn in np.unique(np.round(x - onward)):
        ax.add_artist(Line2D(onward + turn, y, **style))  # unlike plot, this leaves the limits
    ax.update_datalim(points)
    ax.autoscale_view()
    return np.diff([onward, y]).T


def tour(ax: Axes, cities: Any, path: ArrayLike, title: str = "") -> None:
    """Draw the cities and a closed tour through them."""
    city_map(ax, cities)
    route(ax, cities, permutation(path, len(cities)))
    ax.set_title(title)


def itinerary(ax: Axes, found: Any) -> None:
    """Draw a `Route` with its start, arrows and names. Cities with no coordinates stand in a ring."""
    cities, n = found.cities, len(found.path)
    if cities.coordinates is None:
        angles = 2 * np.pi * np.argsort(found.path) / n
        cities = np.column_stack((np.sin(angles), np.cos(angles)))
        ax.set_axis_off()
    city_map(ax, cities)
    points, legs = points_of(cities)[found.stops], _legs(ax, cities, found.stops)
    ax.plot(*points[0], "*", color=ORANGE, markersize=20, mec="black", mew=0.6, zorder=4)
    arrow = {"arrowstyle": "-|>", "color": BLUE, "mutation_scale": 16, "shrinkA": 0, "shrinkB": 0}
    for i in np.argsort(-np.hypot(*legs.T))[: min(20, 1 + n // 3)]:  # the longest have room
        ax.annotate("", points[i] + 0.6 * legs[i], points[i] + 0.59 * legs[i], arrowprops=arrow)
    ax.set_title(f"{found}\nfrom {found.names[0]} (★)", parse_math=False)
    ax.margins(0.08)
    if n <= FEW:
        _write_names(ax, points, found.names)


def _write_names(ax: Axes, points: Any, names: list[str]) -> None:
    """Write each name on the first side of its city where it fits and covers no other, if any."""
    ax.figure.draw_without_rendering()  # type: ignore[union-attr]
    taken = [Bbox([dot - 2, dot + 2]) for dot in ax.transData.transform(points)]
    taken[0] = taken[0].padded(10)  # the star
    size, halo = 10 if len(names) <= 25 else 8, [withStroke(linewidth=2.5, foreground="white")]
    for point, name in zip(points, names, strict=False):
        for gap, (x, y) in itertools.product((5, 11), [(0, 1), (0, -1), (1, 0), (-1, 0)]):
            text = ax.annotate(name, point, (gap * x, gap * y), textcoords="offset points")
            text.set(ha=("center", "left", "right")[x], va=("center", "bottom", "top")[y])
            text.set(size=size, parse_math=False, path_effects=halo, in_layout=False, zorder=5)
            box = text.get_window_extent()
            if ax.bbox.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
                taken.append(box.padded(2))
                break
            text.remove()
