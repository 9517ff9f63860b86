"""Cities, in the plane or on the globe."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from sa_course.aliases import Array
from sa_course.data import SHIPPED
from sa_course.plots.style import BLACK

SEA, LAND, SHORE = "#D9EAF5", "#FAF6EA", "#9DB3C2"
TOWN = 0.5  # degrees. On a smaller map, our rough coast would run through the streets.


def points_of(cities: Any) -> Array:
    """Return where to draw `cities`. Longitudes go past 180 if that keeps them together."""
    points = getattr(cities, "coordinates", cities)
    if points is None:
        raise ValueError("These cities have distances but no coordinates, so they cannot be drawn.")
    points = np.array(points, dtype=float)
    if getattr(cities, "on_globe", False):
        x = points[:, 0]
        x[:] = min((x + 180) % 360 - 180, x % 360, key=lambda x: np.ptp(x).round(6))
    return points


def city_map(ax: Axes, cities: Any, named: Sequence[str] = ()) -> None:
    """Draw an array of points, or `Cities`, undistorted, and label those that are `named`."""
    x, y = (points := points_of(cities)).T
    ax.plot(x, y, "o", color=BLACK, markersize=min(4, 35 / len(x) ** 0.5), mew=0, zorder=3)
    centre, span = (points.min(axis=0) + points.max(axis=0)) / 2, max(np.ptp(x), np.ptp(y))
    least = np.full(2, span / 8)  # places in a line still get a map
    ax.set(xlabel="x", ylabel="y", aspect="equal")
    if getattr(cities, "on_globe", False):
        aspect = 1 / np.cos(np.radians(min(abs(centre[1]), 80)))
        least = np.array([1, 1 / aspect]) * np.clip(span, 1e-4, 60) / 4
        ax.set(xlabel="Longitude (°)", ylabel="Latitude (°)", aspect=aspect)
        ax.locator_params(nbins=6)
        if x.max() > 180:
            ax.xaxis.set_major_formatter(lambda x, _: f"{180 - (180 - x) % 360:.8g}")
        if span > TOWN:
            _coastlines(ax, centre, 2 * span * aspect)
    ax.update_datalim([centre - least, centre + least])
    for name in named:
        i = cities.names.index(name)
        offset = 0, 5 if y[i] > y.mean() else -13  # outwards, clear of the tour
        ax.annotate(name, (x[i], y[i]), offset, textcoords="offset points", ha="center")


def _coastlines(ax: Axes, centre: Array, reach: float) -> None:
    """Draw the land within `reach` degrees of `centre`, and leave the limits to the cities."""
    shores, lows, highs = _shores()
    low, high = centre - reach, centre + reach
    near = [
        Path(shores[i] + turn, closed=True)
        for turn in np.array([(-360, 0), (0, 0), (360, 0)])
        for i in np.flatnonzero(((lows + turn < high) & (highs + turn > low)).all(axis=1))
    ]
    ax.set_facecolor(SEA)
    ax.add_artist(PathPatch(Path.make_compound_path(*near), fc=LAND, ec=SHORE, lw=0.5, zorder=0))


@cache
def _shores() -> tuple[list[Array], Array, Array]:
    """Return the outline of each piece of land, and the corners of the box round each."""
    with np.load(SHIPPED / "coastlines.npz") as file:
        points, starts = file["steps"].cumsum(axis=1).T / 100, file["starts"]
    lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    return np.split(points, starts[1:]), lows, highs
