"""How a chain's limit is judged: an energy that follows a script decides where the states lie."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from sa_course.checks.base import Mistake, as_number, brief, forbid, look, uses_generator

Script = Callable[[float, int], float]  # the energy of a point, given how many came before it


class _Enough(BaseException):
    """Ends a chain once its first proposals are known."""


def _dips(leaves: int = 0, returns: int = 10**9) -> Script:
    """Return an energy that holds a walk near 0.3 between two counts, and otherwise near 0.7."""

    def energy(theta: float, count: int) -> float:
        phase = (count >= leaves) + (count >= returns)
        # Each phase is lower than the last, but by too little to overflow a student's `exp`.
        return 200 * abs(theta - (0.3 if phase == 1 else 0.7)) - 250 * phase

    return energy


def _shelves(refusing_from: float) -> Script:
    """Return an energy that is level round 0.3, then round 0.7, and at last refuses every move."""

    def energy(theta: float, count: int) -> float:
        late = count >= 6000
        beyond = max(abs(theta - (0.7 if late else 0.3)) - 0.1, 0)
        return math.inf if count >= refusing_from else 200 * beyond - 250 * late

    return energy


def _run(
    chain: Callable[..., Any], rng: Any, script: Script, stop: int = 0
) -> tuple[float, list[float]]:
    """Return the limit and the points tried."""
    energies: dict[float, float] = {}

    def energy(state: Any) -> float:
        theta = state if isinstance(state, float) else as_number(state, "theta")
        if theta not in energies:
            energies[theta] = script(theta, len(energies))
        if len(energies) == stop:
            raise _Enough
        return energies[theta]

    limit = np.nan
    with suppress(_Enough):
        limit = as_number(chain(energy, np.random.default_rng(rng)))
    return limit, list(energies)


def judge_repeats(chain: Callable[..., Any]) -> None:
    """Require that a state counts again whenever a proposal is refused."""
    limit, points = _run(chain, 0, _shelves(6100))
    held = np.mean(points[-1000:])  # the refused proposals surround the state
    # If the limit is as low when the walk keeps moving, the repeats are not to blame.
    if limit < 0.5 < held and _run(chain, 0, _shelves(math.inf))[0] > 0.5:
        raise Mistake(
            "repeats left out",
            f"The check tried an energy that holds the walk at {held:.2f} for its last 3,900 "
            f"proposals, by refusing them all. Your limit of {limit:.2f} ignores that long stay. "
            "Note the current state at every proposal, accepted or not, so that repeats count.",
        )


def judge_chain(chain: Callable[..., Any]) -> None:
    """Require worksheet 12's start, steps, number of proposals, dropped states and percentile."""
    firsts = np.array(
        [(_run(chain, seed, _dips(), stop=2)[1] + [np.nan] * 2)[:2] for seed in range(60)]
    )
    steps = firsts.sum(axis=1) - 1
    faults = {
        "wrong start: Start from 0.5.": not (firsts == 0.5).any(axis=1).all(),
        "step size: Steps should fill ±0.2.": not (
            0.1 < steps.max() <= 0.2 and -0.2 <= steps.min() < -0.1
        ),
    }
    look(f"The first two points of some runs were {brief(firsts[:3])}.", faults)
    uses_generator(lambda rng: _run(chain, rng, _dips(), stop=200)[1])
    limit, points = _run(chain, 0, _dips(470, 9573))
    forbid(abs(len(points) - 10_000) > 20, "loop counts", f"It made {len(points) - 1:,} proposals.")
    tried = "The check tried an energy that holds the walk near 0.3, but near 0.7 for"
    if limit > 0.5:
        early = _run(chain, 0, _dips(470))[0]
        advice = f"{tried} its first 470 states. You give {early:.2f}. Drop the first 500."
        forbid(early > 0.32, "first states kept", advice)
    seen = (
        "{} {} of the states that count. So the 95th percentile is near {}, and you give {:.2f}. "
        "Drop the first 500 states only, and take the 95th percentile of the rest."
    )
    forbid(limit > 0.5, "wrong percentile", seen.format(tried, "4.5%", 0.3, limit))
    limit = _run(chain, 0, _dips(470, 9468))[0]
    forbid(limit < 0.5, "wrong percentile", seen.format(tried, "5.5%", 0.7, limit))
