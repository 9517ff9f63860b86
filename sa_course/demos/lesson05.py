"""Lesson 05: Recuit, line by line and parameter by parameter."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from sa_course import Recuit, acceptance_probability, plots
from sa_course.aliases import Array
from sa_course.checks.cutoff import TooLong, cut_off
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, Scrubber, log_slider, slider
from sa_course.problems.landscapes import QUARTIC_OPTIMUM, quartic, solves_quartic

PSEUDO_CODE = (
    "X = Xopt = Xinit;  T = Tinit",
    "for each level:",
    "  repeat MaxTconst times:",
    "    Y = a neighbour of X",
    "    ΔJ = J(Y) - J(X)",
    "    p = min(1, exp(-ΔJ / T))",
    "    with probability p: X = Y",
    "    if J(X) < J(Xopt): Xopt = X",
    "  T = g(T)",
)
LEVELS, PER_LEVEL, SEEDS = 6, 3, 20
DOT = {"marker": "o", "markersize": 9, "linestyle": "", "markeredgecolor": "white"}
CURRENT, PROPOSED = DOT | {"color": plots.BLUE}, DOT | {"color": plots.ORANGE, "marker": "s"}
BEST = DOT | {"color": plots.RED, "marker": "*", "markersize": 17}


class Moment(NamedTuple):
    line: int
    X: Array
    Y: Array | None
    Xopt: Array
    T: float
    story: str


class TelltaleGenerator(np.random.Generator):
    """Remembers the uniform draws that `Metropolis` makes."""

    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))
        self.draws: list[float] = []

    def random(self) -> float:  # type: ignore[override]
        self.draws.append(super().random())
        return self.draws[-1]


def pair(X: Array) -> str:
    return f"({X[0]:.2f}, {X[1]:.2f})"


class StepThrough(Demo):
    title = "Recuit, one line at a time"
    show = "Step with the arrow keys. Stop at an uphill proposal, before its verdict."
    ask = "Given this ΔJ and this T, will it be accepted? And at a tenth of the temperature?"

    def controls(self) -> Controls:
        steps = Scrubber("Lines run", LEVELS * (5 * PER_LEVEL + 1), interval=1200)
        return {"step": steps, "Tinit": log_slider("Tinit", 20, 0.1, 100)}

    def compute(self, Tinit: float) -> list[Moment]:
        """Run the real Recuit, and retell what it did."""
        seen, rng = [], TelltaleGenerator(4)

        def J(X: Array) -> float:
            seen.append(X)
            return quartic(X)

        _, L = Recuit([2, 0], Tinit, 0, 1, PER_LEVEL, LEVELS, J=J, g=lambda T: 0.7 * T, rng=rng)
        X = Xopt = seen[0]
        T, draws = Tinit, iter(rng.draws)
        moments = [Moment(0, X, None, Xopt, T, "Start in the trap, where J = 0.")]
        for number, Y in enumerate(seen[1:], 1):
            rise, accepted = quartic(Y) - quartic(X), (L == Y).all(axis=1).any()
            p = acceptance_probability(rise, T)
            why = f"The draw is {next(draws):.2f}, and p is {p:.2f}" if rise > 0 else "p is 1"
            slope = "uphill" if rise > 0 else "downhill"
            for line, story in enumerate((
                f"Propose Y = {pair(Y)}.",
                f"ΔJ = {quartic(Y):.2f} − {quartic(X):.2f} = {rise:.2f}: {slope}.",
                f"With ΔJ = {rise:.2f}, the chance of accepting is p = {p:.2f}.",
            ), 3):  # fmt: skip
                moments.append(Moment(line, X, Y, Xopt, T, story))
            X = Y if accepted else X
            verdict = "accepted" if accepted else "rejected"
            moments.append(Moment(6, X, Y, Xopt, T, f"{why}: {verdict}."))
            news = "A new best" if quartic(X) < quartic(Xopt) else "The best stays"
            Xopt = min(Xopt, X, key=quartic)
            moments.append(Moment(7, X, None, Xopt, T, f"{news}: J(Xopt) = {quartic(Xopt):.2f}."))
            if number % PER_LEVEL == 0:
                T *= 0.7
                moments.append(Moment(8, X, None, Xopt, T, "The level is over: T falls by 30%."))
        return moments

    def backdrop(self, code: Axes, ground: Axes) -> None:
        code.set(xlim=(0, 1), ylim=(len(PSEUDO_CODE) - 0.5, -0.5))
        code.set_axis_off()
        for line, text in enumerate(PSEUDO_CODE):
            code.text(0.01, line, text, family="monospace", fontsize=13, va="center")
        plots.landscape(ground, quartic, (-4, 4), (-4, 4))
        plots.legend(ground, {"X": CURRENT, "Y": PROPOSED, "Xopt": BEST})

    def draw(self, code: Axes, ground: Axes, result: list[Moment], step: int) -> str:
        line, X, Y, Xopt, T, story = result[step]
        code.axhspan(line - 0.45, line + 0.45, color=plots.ORANGE, alpha=0.3, linewidth=0)
        code.text(1, 8, f"T = {T:.3g}", ha="right", va="center", color=plots.RED, fontsize=13)
        ground.plot(*np.transpose([m.X for m in result[: step + 1]]), color=plots.BLUE, lw=1)
        ground.plot(*Xopt, **BEST | {"markersize": 26})  # it must show from under X
        if Y is not None:
            ground.plot(*Y, **PROPOSED)
        ground.plot(*X, **CURRENT)
        return f"{story}\nX = {pair(X)}, J(X) = {quartic(X):.2f}"


class TuneRecuit(Demo):
    title = "Recuit's five parameters on the quartic"
    show = "Raise Tinit from 1 to 30. Then shrink Ampli to 0.1, and widen it to 3."
    ask = "Why does a step that is too small fail? Why does one that is too large?"
    widths = (1.25, 1)

    def __init__(self, annealer: Callable[..., Any] = Recuit) -> None:
        self.annealer = annealer
        super().__init__()

    def controls(self) -> Controls:
        return {
            "Tinit": log_slider("Tinit", 1, 1, 1000),
            "Tf": log_slider("Tf", 0.01, 0.001, 0.5),
            "Ampli": slider("Ampli", 1.0, 0.05, 3.0, 0.05),
            "MaxTconst": slider("MaxTconst", 20, 1, 30),
            "itermax": slider("itermax", 100, 10, 150, 10),
            "seed": slider("Run shown", 1, 1, SEEDS),
        }

    def compute(
        self, Tinit: float, Tf: float, Ampli: float, MaxTconst: int, itermax: int
    ) -> list[tuple[Array, Array]]:
        factor = (Tf / Tinit) ** (1 / (itermax - 1))
        # Tf is lowered a little so that the last level, which is at Tf, still runs.
        settings = np.array([2.0, 0.0]), Tinit, 0.99 * Tf, Ampli, MaxTconst, itermax
        try:
            with cut_off(20):
                runs = [
                    self.annealer(*settings, J=quartic, g=lambda T: factor * T, rng=rng)
                    for rng in map(np.random.default_rng, range(SEEDS))
                ]
        except TooLong:
            raise TimeoutError("the annealer was stopped after 20 seconds.") from None
        return [(np.asarray(Xopt), np.asarray(L)) for Xopt, L in runs]

    def backdrop(self, ground: Axes, scores: Axes, result: list[tuple[Array, Array]]) -> None:
        plots.landscape(ground, quartic, (-4, 4), (-4, 4))
        plots.legend(ground, {"accepted points": {"color": plots.BLUE}, "Xopt": BEST})
        won = {"color": plots.GREEN, "marker": "o", "linestyle": ""}
        lost = {"color": plots.RED, "marker": "x", "linestyle": ""}
        for number, (Xopt, _) in enumerate(result, 1):
            miss = np.linalg.norm(Xopt - QUARTIC_OPTIMUM)
            scores.plot(number, np.clip(miss, 0.0012, 9), **(won if solves_quartic(Xopt) else lost))
        scores.axhline(0.1, color=plots.GREY, linestyle="--")
        scores.set(xlabel="Run", ylabel="Distance from Xopt to the optimum", yscale="log")
        scores.set(ylim=(0.001, 10), xticks=[1, 5, 10, 15, 20])
        scores.minorticks_off()
        plots.legend(scores, {"within 0.1": won, "missed": lost})

    def draw(self, ground: Axes, scores: Axes, result: list[tuple[Array, Array]], seed: int) -> str:
        Xopt, L = result[seed - 1]
        ground.plot(*L[:: len(L) // 600 + 1].T, color=plots.BLUE, linewidth=0.7)
        ground.plot(*Xopt, **BEST)
        scores.axvspan(seed - 0.5, seed + 0.5, color=plots.BLUE, alpha=0.2, linewidth=0)
        wins = sum(solves_quartic(best) for best, _ in result)
        return (
            f"{wins} of {SEEDS} runs get within 0.1 of the optimum. "
            f"Run {seed} gives Xopt = {pair(Xopt)}, where J = {quartic(Xopt):.2f}."
        )


def block_diagram() -> None:
    """Draw Recuit's two loops."""
    ax = plots.panels(height=2.7, width=plots.WIDTH)
    ax.set(xlim=(-0.6, 6.6), ylim=(-1.25, 1.15))
    ax.set_axis_off()
    steps = "Start\nat Xinit", "Propose\nY", "Evaluate\nJ(Y)", "Accept\nor reject", "Keep\nthe best"
    for x, text in enumerate((*steps, "Cool\nT = g(T)", "Return\nXopt")):
        colour = plots.SKY if 1 <= x <= 4 else plots.ORANGE if x == 5 else "0.85"
        frame = {"boxstyle": "round,pad=0.45", "facecolor": colour, "linewidth": 0}
        ax.text(x, 0, text, ha="center", va="center", fontsize=11, bbox=frame)
        if x:
            ax.annotate("", (x - 0.36, 0), (x - 0.64, 0), arrowprops={"arrowstyle": "->"})
    for x, side, text in (
        (4, 1, "MaxTconst times: one level"),
        (5, -1, "until itermax levels, or Tf"),
    ):
        ax.plot([x, x, 1], [0.33 * side, 0.75 * side, 0.75 * side], color="black", linewidth=1)
        arrow = {"arrowstyle": "->", "shrinkA": 0}
        ax.annotate("", (1, 0.3 * side), (1, 0.75 * side), arrowprops=arrow)
        ax.text((x + 1) / 2, 0.92 * side, text, ha="center", va="center", fontsize=11)
