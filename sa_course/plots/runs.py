"""What happened along a run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from sa_course.aliases import Array
from sa_course.history import Run
from sa_course.plots.style import BLUE, GREEN, RED, legend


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
    trace(axes[0], run.energies, "Energy", steps=_numbers(run))
    trace(axes[1], run.temperatures, "Temperature", steps=_numbers(run), color=RED)
    heated = run.temperatures[run.temperatures > 0] if run.measured else run.temperatures
    _fit_scale(axes[0], _drawn(axes[0]))
    _fit_scale(axes[1], heated)
    windows = np.array_split(run.accepted, np.clip(len(run.accepted) // 50, 1, 50))
    shares = [100 * window.sum() / max(len(window), 1) for window in windows]
    ends = run.stride * np.cumsum([len(window) for window in windows])
    trace(axes[2], shares, "Accepted (%)", steps=ends, color=GREEN, marker=".")
    axes[2].set(xlim=axes[0].get_xlim(), ylim=(-3, 103))


def compare(axes: Sequence[Axes], runs: Sequence[Run], results: ArrayLike) -> None:
    """Draw each run's lowest energy so far, and the `results` with their median, on two `Axes`."""
    for run in runs:
        lowest = np.minimum.accumulate(run.energies)
        trace(axes[0], lowest, "Lowest energy so far", steps=_numbers(run), color=BLUE, alpha=0.5)
    _fit_scale(axes[0], _drawn(axes[0]))
    values = np.asarray(results)
    axes[1].plot(np.arange(1, len(values) + 1), values, "o", color=BLUE)
    if len(values):
        axes[1].axhline(np.median(values), color=RED, linestyle="--", label="median")
        legend(axes[1])
    axes[1].set(xlabel="Run", ylabel="Best energy")
    axes[1].locator_params("x", integer=True, min_n_ticks=1)
    _fit_scale(axes[1], values)


def _numbers(run: Run) -> Array:
    """The number of the proposal that each entry of a run stands for."""
    return 1 + run.stride * np.arange(len(run.energies))


def _drawn(ax: Axes) -> Array:
    """The values on show: thinning may have dropped a brief spike."""
    return np.concatenate([line.get_ydata() for line in ax.lines])


def _fit_scale(ax: Axes, values: Array) -> None:
    """Make the y axis logarithmic if the large values would flatten the small ones."""
    sizes = np.abs(values[(values != 0) & np.isfinite(values)])
    if len(values) and values.min() == values.max():
        ax.set_yticks(values[:1])  # any other tick would suggest a spread
    elif len(values) and 0 < 30 * values.min() < values.max():
        ax.set_yscale("log")
    elif len(sizes) and sizes.max() > 1e4 * (small := float(np.median(sizes))):
        ax.set_yscale("symlog", linthresh=10 ** np.ceil(np.log10(small)), linscale=3)
        ax.autoscale_view()
