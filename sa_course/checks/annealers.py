"""How an annealer is judged: hand it a J that follows a script, and watch what it does.

Right code may draw its random numbers in any order and call J on a point twice, so nothing here
depends on either. A proposal is a point that J has not seen before.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sa_course.checks.base import (
    Mistake,
    as_array,
    as_pair,
    close,
    forbid,
    plausible,
    require,
    uses_generator,
)
from sa_course.problems.vectors import LIST_FOR_POINT
from sa_course.validation import Array

Annealer = Callable[..., Any]
START, AMPLI, HOT, COLD = (1.0, 2.0, 3.0), 0.5, 1e12, 0.01


@dataclass
class Trial:
    """What an annealer did in one run."""

    proposals: Array
    best: Array
    visited: Array  # L
    cooled: list[float]  # the temperatures that g was given

    @property
    def accepted(self) -> Array:
        """The verdict on each proposal, as L tells it."""
        kept = set(map(tuple, self.visited.tolist()))
        return np.array([tuple(point) in kept for point in self.proposals.tolist()], dtype=bool)

    @property
    def wandered(self) -> bool:
        """Whether any proposal was more than one step from the start."""
        return bool(np.abs(self.proposals - START).max() > AMPLI * 1.001)


def trial(
    annealer: Annealer,
    script: Callable[[int, tuple[float, ...]], float],
    T: float,
    per_level: int,
    levels: int = 1,
    *,
    factor: float = 0.9,
    Tf: float = 1e-300,
    Ampli: float = AMPLI,
    start: Any = None,
    rng: Any = 0,
) -> Trial:
    """Run `annealer` with J = script(n, point) at the nth proposal, and 0 at the start."""
    energies: dict[tuple[float, ...], float] = {START: 0.0}
    cooled: list[float] = []
    calls = 0

    def J(X: Any) -> float:
        nonlocal calls
        calls += 1
        forbid(
            calls > 20 * per_level * levels + 1000,
            "loop counts",
            f"Asked for {per_level * levels} proposals, your code was still going after {calls} "
            "calls of J. Count every proposal, downhill or uphill, accepted or not, and every level.",
        )
        given = np.asarray(X, dtype=float)
        forbid(given.ndim == 2, "list for point", LIST_FOR_POINT)
        point = tuple(given.tolist())
        if point not in energies:
            as_array(X, (len(START),), "The point that you give to J")
            energies[point] = script(len(energies), point)
        return energies[point]

    def g(T: float) -> float:
        cooled.append(T)
        return factor * T

    Xinit = np.array(START) if start is None else start
    result = annealer(
        Xinit, T, Tf, Ampli, per_level, levels, J=J, g=g, rng=np.random.default_rng(rng)
    )
    require(
        close(Xinit, START, 0),
        "input changed",
        "Your code changed the starting point that it was given. `Y = X` and `X += step` make no "
        "copy: build each neighbour as a new array, `Y = X + step`.",
    )
    Xopt, L = as_pair(result, "Xopt, L")
    d = len(START)
    advice = "Xopt is the lowest energy. Return the point that has it: `min(L, key=J)`."
    forbid(np.isscalar(Xopt), "energy for point", advice)
    best, visited = as_array(Xopt, (d,), "Xopt"), as_array(L, (-1, d), "L")
    return Trial(np.reshape(list(energies)[1:], (-1, d)), best, visited, cooled)


def downhill(n: int, point: object) -> float:
    return -float(n)


def uphill(n: int, point: object) -> float:
    return float(n)


def tilted(n: int, point: Any) -> float:
    return 12 * (point[0] - START[0])


def judge_annealer(annealer: Annealer) -> None:
    """Raise the first `Mistake` in something that is called as `Recuit` is."""
    _judge_loops(annealer)
    _judge_extremes(annealer)
    _judge_walk(annealer)
    _judge_memory(annealer)
    _judge_chances(annealer)
    _judge_best(annealer)
    _judge_edges(annealer)
    uses_generator(lambda rng: trial(annealer, tilted, 2.5, 200, rng=rng).proposals)


def judge_steps(steps: Array, Ampli: float) -> None:
    """Require some hundreds of steps to be uniform on [-Ampli, Ampli], each coordinate apart."""
    require(steps.any(), "no step", "The neighbour is the point itself. Add a random step to it.")
    forbid(
        len(np.unique(steps.round(9), axis=0)) < len(steps) / 4,
        "one draw reused",
        "The same steps keep coming back. Draw a new one for each proposal, from the `rng` "
        "that is passed in.",
    )
    forbid(
        (steps >= 0).all() or (steps <= 0).all(),
        "one-sided step",
        "Your steps all go the same way, so the walk can never turn back. Draw them between "
        "-Ampli and +Ampli.",
    )
    forbid(
        np.allclose(steps[:, 0], steps[:, 1]) and steps[:, 0].all(),
        "shared step",
        "Every coordinate gets the same step, so the walk is stuck on one diagonal. Draw one "
        "number for each coordinate, with `size=len(X)`.",
    )
    require(steps.all(), "coordinates left out", "Move every coordinate of X in each proposal.")
    low, high = steps.min() / Ampli, steps.max() / Ampli
    require(
        -1.001 < low < -0.9 and 0.9 < high < 1.001,
        "step size",
        f"With Ampli = {Ampli}, your steps range from {steps.min():.2f} to {steps.max():.2f}. Add "
        "to the current point a step that is uniform between -Ampli and +Ampli.",
    )


def judge_extremes(cold: float, hot: float) -> None:
    """Judge the shares of uphill moves that are accepted when very cold and when very hot."""
    forbid(
        cold > 0.5 and hot > 0.5,
        "flipped sign",
        "Uphill moves are accepted even when it is freezing. The chance is exp(-rise / T), with a "
        "minus sign, and the rise is the new energy minus the old.",
    )
    forbid(
        cold > 0.2 and hot < cold / 2,
        "hot and cold swapped",
        "Uphill moves are accepted when cold and refused when hot. Divide the rise by T, and "
        "accept when the draw is below exp(-rise / T), not above.",
    )
    forbid(
        hot == 0,
        "greedy",
        "No uphill move is ever accepted, however hot it is: that is greedy descent. Accept one "
        "when a uniform draw is below exp(-rise / T). If you meant to, look for a lost minus sign or bracket.",
    )
    require(
        cold == 0 and hot == 1,
        "wrong probability",
        f"You accept {hot:.0%} of uphill moves when very hot, and {cold:.0%} when very cold. "
        "It should be all of them, and none: the chance is exp(-rise / T).",
    )


def judge_chances(chances: Array, accepted: Array) -> None:
    """Require uphill moves to be accepted with these chances, each by a draw of its own."""
    both = accepted.any() and not accepted.all()
    forbid(
        both and chances[accepted].min() >= chances[~accepted].max(),
        "one draw reused",
        "Every rise below some size is accepted, and every larger one refused: the draw is the "
        "same each time. Call `rng.random()` anew for each decision, and make no new generator.",
    )
    for group in (chances < 0.4, chances >= 0.4):
        p, hits = chances[group], accepted[group].sum()
        if not plausible(hits, len(p), p):
            raise Mistake(
                "wrong probability",
                f"You accept {hits / len(p):.0%} of some uphill moves of which about {p.mean():.0%} "
                "should pass. Compare one uniform draw with exp(-rise / T).",
            )


def _judge_loops(annealer: Annealer) -> None:
    run = trial(annealer, downhill, HOT, per_level=7, levels=5)
    made, cooled = len(run.proposals), run.cooled
    forbid(
        len(cooled) > 8,
        "cooling misplaced",
        f"In 5 levels you cool {len(cooled)} times. `T = g(T)` belongs after the inner loop, once "
        "a level, not inside it.",
    )
    forbid(made == 0 and cooled, "no step", "J never sees a new point. Evaluate the neighbour, Y.")
    require(
        made == 35,
        "loop counts",
        f"With MaxTconst = 7 and itermax = 5 there should be 35 proposals, and you make {made}. "
        "Check where each counter starts and stops, and that `return` is outside both loops.",
    )
    require(
        len(set(cooled)) >= 4,
        "cooling missing",
        "The temperature does not fall from level to level. End each level with `T = g(T)`, "
        "inside the outer loop.",
    )
    made = len(trial(annealer, downhill, 8.0, 7, 50, factor=0.5, Tf=1.0).proposals)
    require(
        made == 21,
        "final temperature",
        f"Halving from 8 with Tf = 1 gives three levels (8, 4 and 2), and you run {made / 7:g}. "
        "A level runs only while T > Tf, and T is cooled after it.",
    )


def _judge_extremes(annealer: Annealer) -> None:
    down, cold = (trial(annealer, script, COLD, 200) for script in (downhill, uphill))
    hot = trial(annealer, uphill, HOT, 200)
    forbid(
        len(down.visited) > 2 and (down.visited[1:] == down.visited[-1]).all() and down.accepted.any()
        or cold.wandered and not cold.accepted.any() and _is_a_walk(cold),
        "aliased point",
        "X and Y are two names for one array, so changing one changes both, and all that you "
        "stored. Build each neighbour as a new array, `Y = X + step`.",
    )  # fmt: skip
    forbid(
        not down.accepted.any() and cold.accepted.all(),
        "flipped sign",
        "You climb and refuse to descend. The rise is J(Y) - J(X), new minus old, and "
        "`Metropolis` takes the new energy first.",
    )
    require(
        down.accepted.all(),
        "downhill refused",
        "Every proposal in this test went downhill, but not all are in L. Always accept a "
        "downhill move, and append every accepted point.",
    )
    forbid(
        len(cold.visited) > 100 and not (cold.wandered and cold.accepted.any()),
        "rejected points kept",
        "L grows even when a proposal is rejected. Append only when you accept.",
    )
    forbid(
        hot.wandered and _is_a_walk(hot) and not hot.accepted.any(),
        "accepted points missing",
        "You accept uphill moves but leave them out of L. Append every accepted point.",
    )
    require(
        len(down.visited) == 201 and close(down.visited[0], START, 0),
        "wrong history",
        f"After 200 accepted proposals L should hold the start, then those 200 points. It has "
        f"{len(down.visited)} points, and the first is {down.visited[0].round(2).tolist()}.",
    )
    judge_extremes(cold.accepted.mean(), hot.accepted.mean())
    trial(annealer, lambda n, X: -1e6 * n, COLD, 5)  # overflows a careless exp


def _is_a_walk(run: Trial) -> bool:
    """Tell proposals that each start from the one before from large steps round the start."""
    return bool(np.diff(run.proposals, axis=0).std() < run.proposals.std(axis=0).mean())


def _judge_walk(annealer: Annealer) -> None:
    run = trial(annealer, uphill, HOT, 20, 20)
    steps = np.diff(run.visited, axis=0)
    require(
        _is_a_walk(trial(annealer, uphill, HOT, 400)) and _is_a_walk(run),
        "wrong centre",
        "Your proposals stay round one point. Draw each neighbour round the current point X, "
        "not round the start or the best point, and set `X = Y` when you accept.",
    )
    forbid(
        np.abs(steps[::20]).max() > 2 * np.abs(np.delete(steps, np.s_[::20], axis=0)).max(),
        "level restarts",
        "Each level jumps back to an earlier point. Carry on from where the last level ended.",
    )
    judge_steps(steps, AMPLI)
    require(
        len(trial(annealer, downhill, HOT, 20, start=[1, 2, 3]).proposals) == 20,
        "whole numbers only",
        "From the start [1, 2, 3] your steps are rounded away, because an array of integers "
        "stays one. Begin with `np.array(Xinit, dtype=float)`.",
    )


def _judge_memory(annealer: Annealer) -> None:
    """One hot level ends at 10, with a best of -10. A frozen one then shows what is compared."""
    energies = [0, -10, 3, 6, 8, 10, 5, -5, -2, 20, 15]
    run = trial(annealer, lambda n, X: energies[n % 11], HOT, 5, 2, factor=1e-13)
    hot, frozen = run.accepted[:5], run.accepted[5:].tolist()
    require(
        hot.all(),
        "cooling misplaced",
        "Your first level runs at g(Tinit). Run it at Tinit, and cool after it.",
    )
    forbid(
        all(frozen),
        "cooling missing",
        "You compute the lower temperature, but still accept as if it were hot. Give the "
        "acceptance rule the current T.",
    )
    require(
        any(frozen),
        "compared with the best",
        "A proposal lower than the current point was refused because it is above the best so "
        "far. Compare J(Y) with J of the current point, and update that after uphill moves too.",
    )
    require(
        frozen == [True, True, False, False, False],
        "stale energy",
        "You compare J(Y) with an energy that is not the current point's. Whenever X becomes Y, "
        "and only then, its stored energy must become J(Y).",
    )
    # Each step up this staircase is a thousandth of T, so nearly all pass: unless rises pile up.
    require(
        trial(annealer, uphill, 1000.0, 2000).accepted.mean() > 0.95,
        "compared with the best",
        "Within a level, you compare J(Y) with the lowest energy so far. Compare it with J of "
        "the current point, and update that after uphill moves too.",
    )


def _judge_chances(annealer: Annealer) -> None:
    T = 2.5
    run = trial(annealer, tilted, T, 6000)
    accepted = run.accepted
    before = run.visited[np.cumsum(accepted) - accepted]
    rises = np.subtract(tilted(0, run.proposals.T), tilted(0, before.T))
    judge_chances(np.exp(-rises[rises > 0] / T), accepted[rises > 0])


def _judge_best(annealer: Annealer) -> None:
    def run(energies: list[int]) -> Trial:
        return trial(annealer, lambda n, X: energies[n % 7], HOT, 3, 2)

    scripts = [0, -3, -9, 4, -5, 2, -1], [0, 5, 3, 8, 2, 6, 4], [0, -1, -2, -3, -4, -5, -6]
    runs = list(map(run, scripts))
    forbid(
        all(close(run.best, run.visited[-1], 1e-12) for run in runs),
        "last returned for best",
        "You return the point where the walk ended, but it had seen a lower one. Keep the best "
        "point apart from the current one.",
    )
    for energies, result in zip(scripts, runs, strict=True):
        require(
            close(result.best, result.visited[np.argmin(energies)], 1e-12),
            "best not kept",
            f"The walk met the energies {energies}, and Xopt is not the point with the lowest. "
            "The best starts as Xinit, and any accepted point below the best so far replaces it.",
        )


def _judge_edges(annealer: Annealer) -> None:
    """Levels that accept nothing, no levels at all, and tiny steps."""
    stuck = trial(annealer, uphill, COLD, 20, 30)
    require(
        len(stuck.proposals) == 600,
        "loop counts",
        "When nothing is accepted, you make another number of proposals. A rejected proposal "
        "counts like any other, and a level without an acceptance does not end the run.",
    )
    advice = "You cool only after an acceptance. Cool after every level, whatever happened in it."
    require(len(set(stuck.cooled)) >= 29, "cooling misplaced", advice)
    empty = trial(annealer, downhill, 1.0, 5, 0), trial(annealer, downhill, 1.0, 5, 3, Tf=1.0)
    advice = "With itermax = 0, or with Tinit not above Tf, no level should run. Test before each."
    forbid(any(len(run.proposals) for run in empty), "loop counts", advice)
    advice = "Tiny steps go missing from L. Append every accepted point, however near the last."
    require(
        trial(annealer, downhill, HOT, 20, Ampli=1e-7).accepted.all(),
        "accepted points missing",
        advice,
    )
