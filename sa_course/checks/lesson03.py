"""Worksheet 03: the acceptance probability."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from sa_course.checks.annealers import judge_chances, judge_extremes
from sa_course.checks.base import brief, exercise, forbid, plausible, require, uses_generator
from sa_course.validation import Array


@exercise(
    "Downhill is always accepted. Uphill is a gamble, won with probability exp(-k * rise / T).",
    "The rise is E_new - E_old. If it is zero or less, return True. Otherwise draw one number "
    "between 0 and 1, and return whether it is below the probability.",
    "    rise = ___\n    if rise <= 0:\n        return ___\n    return rng.random() < math.exp(___)",
)
def metropolis(answer: Callable[..., Any]) -> str:
    takes_k = "k" in inspect.signature(answer).parameters
    shared = np.random.default_rng(0)

    def verdicts(rises: Any, T: float, k: float = 1.0, rng: np.random.Generator = shared) -> Array:
        keywords = {"rng": rng, "k": k} if takes_k else {"rng": rng}
        results = [answer(-3.0 + float(rise), -3.0, T, **keywords) for rise in rises]
        for result in results:
            if not isinstance(result, bool | np.bool_):
                advice = (
                    f"Return True or False, not an energy or a probability: got {brief(result)}."
                )
                require(np.size(result) == 1 and result in (0, 1), "not a verdict", advice)
        return np.array(results, dtype=bool).ravel()

    down, cold, hot = (verdicts([rise] * 200, T) for rise, T in ((-1, 0.01), (1, 0.01), (1, 1e12)))
    forbid(
        not down.any() and cold.all(),
        "flipped sign",
        "You climb and refuse to descend. The rise is E_new - E_old, and E_new comes first.",
    )
    require(down.all(), "downhill refused", "Always accept when E_new is below E_old.")
    judge_extremes(cold.mean(), hot.mean())
    verdicts([-1e6, 1e6], 0.01)  # overflows a careless exp
    require(verdicts([0] * 20, 1.0).all(), "tie refused", "With no rise, exp(0) = 1: accept.")
    rises = shared.uniform(0, 6, 6000)
    judge_chances(np.exp(-rises / 2.5), verdicts(rises, 2.5))
    if takes_k:
        require(
            plausible(verdicts([1] * 2000, 2.0, k=3.0).sum(), 2000, np.exp(-1.5)),
            "k misplaced",
            "With k = 3 your acceptance rate is off. k multiplies the rise: exp(-k * rise / T).",
        )
    uses_generator(lambda rng: verdicts([1] * 60, 1.5, rng=rng))
    return "Downhill always passes, and uphill passes as often as exp(-k ΔE / T) says."
