"""Functions of one or two variables."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from sa_course.plots.style import BLACK, plain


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
    bar = ax.figure.colorbar(filled, ax=ax, format=lambda level, _: plain(level, 2), pad=0.02)
    bar.ax.set_title(label, size=11)  # on its side, a lone letter is hard to read
    ax.set(xlabel="x", ylabel="y", xlim=xlim, ylim=ylim)
