"""Annealing for a state of any kind."""

import copy
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_course import validation as valid
from sa_course.aliases import Seed
from sa_course.audit import Auditor
from sa_course.cooling import Cooling
from sa_course.history import History, Run
from sa_course.measuring import Measured
from sa_course.progress import Progress


def anneal(
    state: Any,
    energy: Callable[[Any], float],
    move: Callable[[Any, np.random.Generator], Any],
    temperatures: ArrayLike | None = None,
    *,
    steps: int | None = None,
    seconds: float | None = None,
    goal: float | None = None,
    callback: Callable[[Run], bool | None] | None = None,
    rng: Seed = None,
) -> Run:
    """Minimise `energy` from `state`, and return the `Run`.

    `move(state, rng)` returns a new state, or a `Proposal` with that state and its energy
    difference. Given `temperatures`, there is one proposal at each. Without them, they are
    measured along the way, and the run lasts `steps` proposals or `seconds`.
    With neither, it cools again and again, more slowly each time, while that pays: for 1,365,000
    proposals at most.

    The run stops early at an energy <= `goal`, or when `callback` returns true: it is given the
    run so far at least once in 256 proposals. An Interrupt or an error carries it as `.result`.

    >>> def step(n, rng):
    ...     return n + int(rng.choice([-1, 1]))
    >>> run = anneal(0, lambda n: abs(n - 7), step, steps=500, rng=0)
    >>> run.best, run.best_energy, run.stop_reason
    (7, 0.0, 'finished')
    """
    goal = -math.inf if goal is None else valid.number("goal", goal)
    cooling, rng = _cooling(temperatures, steps, seconds), valid.generator(rng)
    auditor = Auditor(energy, move, rng)
    best = state = copy.deepcopy(state)
    lowest = current = auditor.starting_energy(state)
    history = History(cooling, current)
    propose, note = auditor.propose, history.notes.append

    def run(reason: str) -> Run:
        return history.run(best, lowest, state, reason)

    with Progress(1, lambda: run("interrupted")) as progress:
        for batch in history.batches(rng, 256 if callback else 2048):
            progress.show(cooling.part, lowest)
            if lowest <= goal or (history.proposals and callback and callback(run("running"))):
                reason = "callback"
                break
            if cooling.retreat:
                state, current = best, lowest

            for threshold in batch:
                proposal, new, delta = propose(state, current)
                if delta <= threshold:  # the Metropolis rule
                    state, current = proposal, new
                    if current < lowest:
                        best, lowest = state, current
                note(current)
                note(delta)
                if lowest <= goal:
                    break
        else:
            reason = cooling.ending
        reason, lowest = "goal" if lowest <= goal else reason, auditor.exact_energy(best, lowest)
    return run(reason)


def _cooling(temperatures: ArrayLike | None, steps: int | None, seconds: float | None) -> Cooling:
    if temperatures is None:
        return Measured(*valid.effort("steps", steps, seconds, math.inf))
    if steps is not None or seconds is not None:
        raise ValueError(
            "temperatures already set the length of the run, at one proposal each. "
            "Leave them out to have them measured, or leave out steps and seconds."
        )
    return Cooling(valid.schedule(temperatures))
