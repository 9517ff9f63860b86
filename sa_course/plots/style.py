"""The one style of all figures."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = COLOURS = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9",
)  # fmt: skip
GREY, BLACK = "#999999", "#222222"
WIDTH, HEIGHT = 9.0, 3.6  # inches: a small figure, enlarged, has text that reads on a projector


def plain(number: float, figures: int = 15) -> str:
    """Write a number out, to so many figures: 6,100 and 0.042."""
    return f"{float(f'{number:.{figures}g}') + 0:,.15g}".replace("-", "−")


class _Layout(ConstrainedLayoutEngine):
    """Writes ticks as 20,000 and 0.01 where that is short. Only by now are the scales settled."""

    def execute(self, fig: Figure) -> Any:
        for ax, axis in ((a, each) for a in fig.axes for each in (a.xaxis, a.yaxis)):
            low, high = sorted(axis.get_view_interval())
            size, linear = max(-low, high), axis.get_scale() == "linear"
            short = size < 1e9 and (size >= 1e4 if linear else not 0 < low < 1e-5 and size > 1e-4)
            if short and axis.isDefault_majfmt and not axis.have_units():  # dates have units
                axis.set_major_formatter(lambda tick, _: plain(tick))
            if axis is ax.xaxis and linear and axis.isDefault_majloc and not 1e-3 < size < 1e5:
                ax.locator_params("x", nbins=3 if size < 1e6 else 2)  # room for long ones
        return super().execute(fig)


FIGURE: dict[str, Any] = {"dpi": 110, "facecolor": "white", "layout": _Layout()}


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
        ax.ticklabel_format(useOffset=False)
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
