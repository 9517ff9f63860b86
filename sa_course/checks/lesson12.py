"""Worksheet 12: debugging and choosing."""

import math
from collections import Counter
from typing import Any

import numpy as np

import sa_course
from sa_course.aliases import Array
from sa_course.checks.base import (
    Mistake,
    as_array,
    as_number,
    brief,
    close,
    look,
    plausible,
    require,
)
from sa_course.checks.chains import judge_chain, judge_repeats
from sa_course.checks.models import agree
from sa_course.checks.moves import Moves
from sa_course.checks.record import Function, Worksheet, core, optional
from sa_course.problems.landscapes import rastrigin
from sa_course.problems.vectors import neighbour

sheet = Worksheet("12_debugging_and_choosing", "Debugging and choosing")

sheet.choice(
    "read_traces",
    core("Read the traces", 3),
    "c",
    {
        "a": "It is already frozen: the half that still pass at the end are the downhill half.",
        "b": "Heat helps a walk to climb. This one has nothing to climb, and is just slow.",
        "c": "The energy is still sliding down, and every other step is downhill: it is creeping.",
        "d": "Steps that are too long are nearly all rejected. Here half are accepted to the end.",
    },
    "Has the energy levelled off? And what share of the proposals is downhill on a plain slope?",
    "How far can 2,000 of these steps go at the very most? How far away is the minimum?",
)


@sheet.exercise(
    core("An energy that breaks", 7),
    "A proposal of infinite energy is never accepted. Decide before you take any logarithm.",
    "If theta is not strictly between 0 and 1, return math.inf. Otherwise return the formula.",
    "    if not ___ < theta < ___:\n        return ___\n"
    "    return -eaten * math.log(___) - (___) * math.log(___)",
)
def safe_energy(answer: Function) -> str:
    def model(theta: float, eaten: int, sown: int) -> float:
        if not 0 < theta < 1:
            return math.inf
        return -eaten * math.log(theta) - (sown - eaten) * math.log(1 - theta)

    usual = {
        "-eaten -> eaten ; - (sown -> + (sown": "flipped sign: The energy is minus the log-likelihood.",
        "(sown - eaten) -> sown": "sown for spared: Only sown - eaten were spared.",
        "log( -> log10(": "base 10: ln is the natural logarithm, `math.log`.",
        "math.inf -> -math.inf": "wall upside down: -inf is the best energy of all. A wall is +inf.",
        "math.inf -> math.nan": "no wall: NaN is what a bug gives. A wall is +inf.",
    }
    when = {
        "not 0 < theta < 1": "no wall: Return math.inf there. A real energy could exceed any finite number.",
        "not 0 <= theta <= 1": "no wall: Return math.inf there, before any logarithm is taken.",
        "theta in (0, 1)": "edge let through: 0 and 1 are outside too.",
        "theta >= 1": "no wall: There is one at 0, but none at 1.",
        "theta <= 0": "no wall: There is one at 1, but none at 0.",
    }
    walled = [f"{theta}, 3, 10" for theta in (-0.1, 1.5, 0.0, 1.0)]
    cases = ["0.2, 3, 10", "0.05, 51, 941", "0.9999, 0, 4", *walled]
    agree(answer, model, cases, usual, when=when)
    return (
        "Impossible probabilities are now walled off on purpose, and no NaN is left to hide a bug."
    )


@sheet.exercise(
    core("A move that goes nowhere", 7),
    "An array of integers drops fractions, so the step must itself be a whole number.",
    "Copy the array. Draw a position. Add a draw from [-1, 1] there, and return the copy.",
    "    new = stock.copy()\n    new[rng.integers(___)] += rng.choice(___)\n    return new",
)
def stock_move(answer: Function) -> str:
    for stock in ([5, 9, 2, 7], [3, 8, 0, 4, 9, 5, 7]):
        moves = Moves(answer, np.array(stock), 1500)
        moves.never(moves.touched > 1, "several entries: One entry should change.")
        moves.never(~np.isin(moves.changes, (-1, 0, 1)).all(axis=1), "wrong step: It is -1 or +1.")
        moves.never(moves.touched == 0, "move changes nothing: The step is -1 or +1, never 0.")
        ups, picks = np.sum(moves.changes > 0), np.count_nonzero(moves.changes, axis=0)
        faults = {
            f"one-sided step: {ups:,} go up, and half should.": not plausible(ups, 1500, 0.5),
            f"entry left out: The entries change {brief(picks)} times, and each should be as likely.": not all(
                plausible(hits, 1500, 1 / len(stock)) for hits in picks
            ),
        }
        look(f"It made 1,500 moves from {stock}.", faults)
    return "Every proposal is now a real change, and can be undone by another."


def _treat(first: float, last: float, step: float, seed: int) -> tuple[sa_course.Run, bool]:
    """Return a run, and whether it ever left the dip in which it starts."""
    start, states = np.array([200.0, 200.0]), []

    def move(X: Array, rng: np.random.Generator) -> Array:
        states.append(X)
        return neighbour(X, step, rng)

    schedule = sa_course.exponential_schedule(first, last, 3000)
    run = sa_course.anneal(
        start, lambda X: 1000 * rastrigin((X / 50).tolist()), move, schedule, rng=seed
    )
    return run, bool(np.abs(np.array(states) - start).max() > 30)  # the ridges are about 25 away


def _remedies(first: float, last: float, step: float) -> dict[str, str]:
    """Return what these settings lack on this landscape, under the names that `diagnose` uses."""
    remedies = {
        "started too cold": (first < 5000, "Start hotter: about as hot as a ridge is high."),
        "steps too small": (step < 50, "Take longer steps: one should reach the next dip."),
        "steps too large": (step > 100, "Take shorter steps: one need only reach the next dip."),
        "never froze": (last > 500, "End colder: well below the gap between the two best dips."),
    }
    return {cause: advice for cause, (holds, advice) in remedies.items() if holds}


@sheet.exercise(
    core("Cure a run", 12),
    "Take the settings from the landscape: how far apart are the dips, and how high the ridges?",
    "Rastrigin's dips are 1 apart and its ridges about 20 high. Here X is divided by 50, and the "
    "energy multiplied by 1,000. Step a little further than one dip, and start near a ridge's height.",
    "    cure = [___, first / 100, ___]  # first near 10,000, and a step a little over 50",
    function=False,
)
def cure(answer: Any) -> str:
    first, last, step = as_array(answer, (3,))
    advice = "Give [first, last, step]: finite, above zero, and with last no higher than first."
    require(0 < last <= first < math.inf and 0 < step < 1e100, "impossible settings", advice)
    runs, left = zip(*(_treat(first, last, step, seed) for seed in range(8)), strict=True)
    reports = [sa_course.diagnose(run) for run in runs]
    cured = sum(
        run.best_energy < 900 and not found for run, found in zip(runs, reports, strict=True)
    )
    if cured >= 6:
        return f"{cured} of 8 runs are healthy and reach the deepest dip."
    seen = f"Only {cured} of 8 runs are cured. Their best energies are {[round(run.best_energy) for run in runs]}."
    remedies, stayed = _remedies(first, last, step), left.count(False)
    advice = " ".join(remedies.values()) or "Spend more of the run between T = 10,000 and 100."
    if stayed > 4:
        who = "No run ever left" if stayed == 8 else f"{stayed} of the runs never left"
        raise Mistake("trapped", f"{seen} {who} the first dip. {advice}")
    # To `diagnose`, a wrong dip looks like the right one, so its advice may lead further astray.
    lost = sum(np.abs(run.best).max() > 25 for run in runs)
    sound = [f for found in reports for f in found if lost < 3 or f.cause in remedies]
    if len(sound) >= 3 or sound and not lost:
        cause = Counter(f.cause for f in sound).most_common(1)[0][0]
        example = next(f for f in sound if f.cause == cause)
        raise Mistake(cause, f"{seen} Here is a finding on one of them.\n{example}")
    raise Mistake(
        "wrong dip", f"{seen} In {lost}, the best point is not in the deepest dip. {advice}"
    )


@sheet.exercise(
    core("Judge a race", 8),
    "Make one number for each seed, from the part of its log that the budget pays for.",
    "For each log, take the min of `values[:budget]`. Then take the median of those.",
    "    return np.median([min(___) for values in logs])",
)
def fair_score(answer: Function) -> str:
    def model(logs: list[list[float]], budget: int) -> Any:
        bests = [min(values[:budget]) for values in logs]
        return np.median(bests)

    usual = {
        "[:budget] -> ": "budget ignored: Cut each log first.",
        "median -> mean": "mean for median: One bad seed swamps a mean.",
        "sorted(bests)[len(bests) // 2]": "no middle one: With an even number, average the middle two.",
        "bests[len(bests) // 2]": "not sorted: The median is the middle one in order of size.",
        "np.median -> min": "luckiest seed: That is the best seed. Take the median of them all.",
        "min(values[:budget]) -> values[:budget][-1]": "last for best: Take each run's lowest value.",
        "[:budget] -> [:budget + 1]": "one too many: `values[:budget]` already holds `budget` values.",
        "[:budget] -> [:budget - 1]": "one too few: The first `budget` values are `values[:budget]`.",
        "in logs -> in logs if len(values) >= budget": "short logs dropped: All of a short log counts.",
        "[:budget]) for values in logs -> ) for values in logs[:budget]": "seeds cut: The budget cuts each log.",
    }
    logs = [[9, 4, 6, 3, 1], [8, 7, 5, 2], [40, 30, 35, 20, 0, 0], [6, 3.5], [12, 11, 10, 0.5]]
    cases = [
        f"{logs[:seeds]}, {budget}" for budget, seeds in ((3, 3), (3, 5), (2, 5), (4, 5), (3, 4))
    ]
    agree(answer, model, cases, usual)
    return "Equal effort, many seeds, and a typical result: that is a fair score."


sheet.choice(
    "pick_method",
    core("Pick a method", 3),
    "b",
    {
        "a": "Annealing insures against traps, and there seem to be none. It is slow to six figures.",
        "b": "In one smooth valley, following the slope is both the quickest and the most precise.",
        "c": "Even two values for each parameter would make 2²⁰⁰ points.",
        "d": "A chain measures uncertainty. It never settles on the optimum, let alone to six figures.",
    },
    "What do ten starts with one ending say about the number of valleys?",
    "Which method won the lesson's race on Rosenbrock's function?",
)


@sheet.exercise(
    optional("Challenge: an interval where the Hessian fails", 15),
    "It is the lesson's chain with one number for a state, and one percentile in place of two.",
    "Write a move that appends the current theta to a list, and returns theta plus a step. Anneal with "
    "10,000 temperatures of 1. Take the 95th percentile of the list without its first 500.",
    "    visited = []\n\n    def noting(theta, rng):\n        visited.append(___)\n        return ___\n\n"
    "    anneal(0.5, energy, noting, ___, rng=rng)\n    return np.percentile(___, ___)",
)
def upper_limit(answer: Function) -> str:
    def energy(state: Any) -> float:
        theta = state if isinstance(state, float) else as_number(state, "theta")
        return -10 * math.log(1 - theta) if 0 < theta < 1 else math.inf

    judge_repeats(answer)  # first, since this fault also shifts the limit
    rng, exact = np.random.default_rng(0), 1 - 0.05 ** (1 / 11)
    got = np.mean([as_number(answer(energy, rng)) for _ in range(2)])
    area = 1 - (1 - np.clip(got, 0, 1)) ** 11  # the share of the likelihood below their limit
    rule = "The limit depends on T being 1, and on noting the current state at every proposal."
    faults = {
        "share for percentile: `np.percentile` counts to 100, not to 1.": 0.002 < area < 0.015,
        "wrong end: That has 95% of the states above it.": 0.035 < area < 0.07,
        "middle for limit: That is about the mean or the median.": 0.45 < area < 0.66,
        "wrong percentile: About 97.5% of the states are below that, not 95%.": 0.968 < area < 0.98,
        "stale energy: That is what comes of comparing each proposal with the start.": 0.5
        < got
        < 0.55,
        f"too narrow: Only {area:.0%} of the likelihood is below that. {rule}": got < exact,
        f"too wide: {area:.1%} of the likelihood is below that. {rule}": True,
    }
    if not close(got, exact, 0.18):  # over five standard deviations of a right answer
        look(f"With none of 10 seeds eaten, you get about {got:.3g}, not {exact:.3f}.", faults)
    judge_chain(answer)
    return "Your chain gives an honest limit, even against a wall."
