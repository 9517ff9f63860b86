"""The course's pictures: one style, each drawn on the `Axes` that it is given."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from sa_course.run import Run
from sa_course.tours import permutation
from sa_course.validation import Array

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9",
)  # fmt: skip
GREY, BLACK = "#999999", "#222222"
FIGURE: dict[str, Any] = {"dpi": 110, "facecolor": "white", "layout": "constrained"}
WIDTH, HEIGHT = 9.0, 3.6  # inches: a small figure, enlarged, has text that reads on a projector


def panels(n: int = 1, height: float = HEIGHT, width: float | None = None) -> Any:
    """Start a figure in the course's style. Return its `Axes`, or a list of `n` side by side."""
    import matplotlib.pyplot as plt

    size = width or (WIDTH if n > 1 else 6), height
    axes = add_panels(plt.figure(figsize=size, **FIGURE), [1] * n)
    return axes if n > 1 else axes[0]


def add_panels(figure: Figure, widths: Sequence[float]) -> list[Axes]:
    """Add a row of styled `Axes` with these relative widths."""
    axes = list(figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0])
    for ax in axes:
        ax.set_prop_cycle(color=COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.xaxis.label.set_fontsize(11)
        ax.yaxis.label.set_fontsize(11)
    return axes


def label(ax: Axes, xlabel: str, ylabel: str, **others: Any) -> None:
    """Label the axes, and set anything else that `Axes.set` takes, without printing a result."""
    ax.set(xlabel=xlabel, ylabel=ylabel, **others)


def legend(ax: Axes, styles: dict[str, dict[str, Any]] | None = None) -> None:
    """Put the legend above `ax`, where it hides no data. `styles` adds lines not yet drawn."""
    for name, style in (styles or {}).items():
        ax.plot([], [], label=name, **style)
    place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
    ax.legend(ncols=3, frameon=False, columnspacing=1, handletextpad=0.4, **place)


def _points(cities: Any) -> Array:
    points = getattr(cities, "coordinates", cities)
    if points is None:
        raise ValueError("These cities have distances but no coordinates, so they cannot be drawn.")
    return np.asarray(points, dtype=float)


def city_map(ax: Axes, cities: Any, named: Sequence[str] = ()) -> None:
    """Draw an array of points, or `Cities`, undistorted, and label those that are `named`."""
    x, y = _points(cities).T
    ax.plot(x, y, "o", color=BLACK, markersize=min(4, 35 / len(x) ** 0.5), mew=0, zorder=3)
    if getattr(cities, "on_globe", False):
        ax.set(
            xlabel="Longitude (°)", ylabel="Latitude (°)", aspect=1 / np.cos(np.radians(y.mean()))
        )
    else:
        ax.set(xlabel="x", ylabel="y", aspect="equal")
    for name in named:
        i = cities.names.index(name)
        offset = 0, 5 if y[i] > y.mean() else -13  # outwards, clear of the tour
        ax.annotate(name, (x[i], y[i]), offset, textcoords="offset points", ha="center")


def route(ax: Axes, cities: Any, path: ArrayLike, **style: Any) -> None:
    """Draw a closed tour's legs alone."""
    order = np.asarray(path)
    x, y = _points(cities)[np.append(order, order[0])].T
    ax.plot(x, y, **{"color": BLUE, "linewidth": 1.5 if len(x) < 300 else 0.8} | style)


def tour(ax: Axes, cities: Any, path: ArrayLike, title: str = "") -> None:
    """Draw the cities and a closed tour through them."""
    city_map(ax, cities)
    route(ax, cities, permutation(path, len(cities)))
    ax.set_title(title)


def trace(
    ax: Axes,
    values: ArrayLike,
    ylabel: str,
    xlabel: str = "Proposal",
    steps: ArrayLike | None = None,
    **style: Any,
) -> None:
    """Draw a quantity along a run, thinned to about 2,000 points."""
    y = np.asarray(values)
    x = np.arange(1, len(y) + 1) if steps is None else np.asarray(steps)
    kept = np.linspace(0, len(y) - 1, min(len(y), 2000)).astype(int)
    ax.plot(x[kept], y[kept], **{"linewidth": 1.3} | style)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.locator_params("x", nbins=4)


def traces(axes: Sequence[Axes], run: Run) -> None:
    """Draw a run's energy, temperature and share of proposals accepted, on three `Axes`."""
    trace(axes[0], run.energies, "Energy")
    trace(axes[1], run.temperatures, "Temperature", color=RED)
    for ax, values in zip(axes, (run.energies, run.temperatures), strict=False):
        if len(values) and 0 < 30 * values.min() < values.max():
            ax.set_yscale("log")
    windows = np.array_split(run.accepted, np.clip(len(run.accepted) // 50, 1, 50))
    shares = [100 * window.sum() / max(len(window), 1) for window in windows]
    ends = np.cumsum([len(window) for window in windows])
    trace(axes[2], shares, "Accepted (%)", steps=ends, color=GREEN, marker=".")
    axes[2].set_ylim(-3, 103)


def curve(
    ax: Axes, f: Callable[[Any], Any], low: float, high: float, ylabel: str = "Energy"
) -> None:
    """Draw a landscape of one variable."""
    x = np.linspace(low, high, 500)
    ax.plot(x, f(x), color=BLACK)
    ax.set(xlabel="x", ylabel=ylabel, xlim=(low, high))


def landscape(
    ax: Axes,
    f: Callable[[Any], Any],
    xlim: tuple[float, float],
    ylim: tuple[float, float],
    label: str = "J",
) -> None:
    """Draw a contour map of `f([x, y])`, which must take arrays. Darker is lower."""
    x, y = np.meshgrid(np.linspace(*xlim, 120), np.linspace(*ylim, 120))
    z = f(np.array([x, y]))
    # Equal areas between levels show the valleys, however high the walls are.
    levels = np.unique(np.quantile(z, np.linspace(0, 1, 13) ** 1.5))
    shades = [str(grey) for grey in np.linspace(0.45, 0.98, len(levels) - 1)]
    filled = ax.contourf(x, y, z, levels, colors=shades)
    ax.figure.colorbar(filled, ax=ax, label=label, format="%.3g", pad=0.02)
    ax.set(xlabel="x", ylabel="y", xlim=xlim, ylim=ylim)


def depot_map(ax: Axes, depots: Array, clients: Array) -> None:
    """Draw depots as lettered squares and clients as numbered discs, undistorted."""
    letters = [chr(ord("A") + i % 26) * (1 + i // 26) for i in range(len(depots))]
    kinds = (depots, letters, "s", ORANGE), (clients, range(len(clients)), "o", "white")
    for points, names, marker, colour in kinds:
        ax.plot(*points.T, marker, color=colour, mec=BLACK, markersize=13, zorder=3)
        for name, (x, y) in zip(names, points, strict=True):
            ax.text(x, y, str(name), ha="center", va="center_baseline", fontsize=9, zorder=4)
    ax.set(xlabel="x (km)", ylabel="y (km)", aspect="equal")
    ax.margins(0.08)


def flows(ax: Axes, depots: Array, clients: Array, plan: ArrayLike) -> None:
    """Draw a plan's routes alone, wider where they carry more. A dummy client is left out."""
    amounts = np.asarray(plan)[:, : len(clients)]
    i, j = amounts.nonzero()
    start, gap = depots[i, None], (clients[j] - depots[i])[:, None]
    # Stop short of the markers, and bend, so that a route does not seem to call at places in line.
    marker = 0.033 * np.ptp(np.vstack([depots, clients]), axis=0).max()
    margin = marker / np.maximum(np.linalg.norm(gap[:, 0], axis=1), 2 * marker)
    t = np.linspace(margin, 1 - margin, 12).T[..., None]
    arcs = start + t * gap + 0.4 * t * (1 - t) * gap[..., ::-1] * [-1, 1]
    widths = 0.5 + 6 * amounts[i, j] / amounts.sum(axis=0).max()
    ax.add_collection(LineCollection(arcs, linewidths=widths, color=BLUE, alpha=0.7), autolim=False)


def flow_map(ax: Axes, depots: Array, clients: Array, plan: ArrayLike, title: str = "") -> None:
    """Draw the depots, the clients and a plan's routes between them."""
    depot_map(ax, depots, clients)
    flows(ax, depots, clients, plan)
    ax.set_title(title)
