"""Depots, clients and the flows between them."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from sa_course.aliases import Array
from sa_course.plots.style import BLACK, BLUE, ORANGE

MOST_NAMED = 50  # more places than this leave no room for their names


def _places(depots: Array, clients: Array) -> tuple[Array, Array, float]:
    """Return where to draw them, with any that would overlap eased apart, and the map's side."""
    points = np.vstack([depots, clients]).astype(float)
    side = float(np.ptp(points, axis=0).max()) or 1.0
    points += 1e-6 * side * np.random.default_rng(0).random(points.shape)  # parts those on one spot
    for _ in range(30 * (len(points) <= MOST_NAMED)):
        gaps = points[:, None] - points
        distances = np.linalg.norm(gaps, axis=2, keepdims=True) + 1e-12 * side
        points += (gaps / distances * np.maximum(0.09 * side - distances, 0)).sum(axis=1) / 3
    return points[: len(depots)], points[len(depots) :], side


def depot_map(ax: Axes, depots: Array, clients: Array) -> None:
    """Draw depots as lettered squares and clients as numbered discs, on a square map."""
    depots, clients, side = _places(depots, clients)
    named = len(every := np.vstack([depots, clients])) <= MOST_NAMED
    letters = [chr(ord("A") + i % 26) * (1 + i // 26) for i in range(len(depots))]
    kinds = (depots, letters, "s", ORANGE), (clients, range(len(clients)), "o", "white")
    for points, names, marker, colour in kinds:
        ax.plot(*points.T, marker, color=colour, mec=BLACK, markersize=15 if named else 4, zorder=3)
        for name, (x, y) in zip(names, points, strict=True) if named else ():
            ax.text(x, y, str(name), ha="center", va="center_baseline", fontsize=10, zorder=4)
    xlim, ylim = (every.min(axis=0) + every.max(axis=0))[:, None] / 2 + [-0.6 * side, 0.6 * side]
    ax.set(xlabel="x (km)", ylabel="y (km)", xlim=xlim, ylim=ylim, aspect="equal")


def flows(ax: Axes, depots: Array, clients: Array, plan: ArrayLike) -> None:
    """Draw a plan's routes alone, wider where they carry more. A dummy client is left out."""
    depots, clients, side = _places(depots, clients)
    amounts = np.asarray(plan)[:, : len(clients)]
    i, j = amounts.nonzero()
    start, gap = depots[i, None], (clients[j] - depots[i])[:, None]
    # Bend, and stop short of every marker, so that a route does not seem to call at places in line.
    t = np.linspace(0, 1, 60)[:, None]
    arcs = start + t * gap + 0.4 * t * (1 - t) * gap[..., ::-1] * [-1, 1]
    if len(every := np.vstack([depots, clients])) <= MOST_NAMED:
        arcs[np.linalg.norm(arcs[..., None, :] - every, axis=3).min(axis=2) < 0.03 * side] = np.nan
    widths = 1 + 5.5 * amounts[i, j] / amounts.sum(axis=0).max()
    ax.add_collection(LineCollection(arcs, linewidths=widths, color=BLUE, alpha=0.7), autolim=False)


def flow_map(ax: Axes, depots: Array, clients: Array, plan: ArrayLike, title: str = "") -> None:
    """Draw the depots, the clients and a plan's routes between them."""
    depot_map(ax, depots, clients)
    flows(ax, depots, clients, plan)
    ax.set_title(title)
