"""Worksheet 03: the acceptance probability."""

import inspect
import math
from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.checks.base import (
    as_number,
    as_verdict,
    forbid,
    look,
    plausible,
)
from sa_course.checks.models import agree, equal
from sa_course.checks.record import Function, Worksheet, core, optional
from sa_course.checks.rules import judge_rule

sheet = Worksheet("03_acceptance_probability", "Write `Metropolis`")

ABOVE_ONE = "probability above 1: No probability exceeds 1. A downhill move is simply certain."


@sheet.exercise(
    core("An error of 0.5 becomes 0.49", 3),
    "First ask: did the error go up or down?",
    "It fell from 0.5 to 0.49. What does the rule do with a downhill move, at any temperature?",
    "The rule is min(1, exp(-k ΔE / T)), and here ΔE is negative.",
    function=False,
)
def falling_error(answer: Any) -> str:
    def model(old: float, new: float, k: float) -> Array:
        rise = new - old
        return np.minimum(1, np.exp(-k * rise / np.array([100, 10, 1])))

    usual = {
        "minimum(1 -> minimum(np.inf": ABOVE_ONE,
        "new - old -> old - new": "flipped sign: ΔE is new minus old, 0.49 - 0.5, which is downhill.",
        "[0, 0, 0]": "downhill refused: This move lowers the error.",
    }
    equal(answer, model, "0.5, 0.49, 100.56", "3, 2, 1", usual)
    return "An improvement is always accepted, whatever T and k are."


@sheet.exercise(
    core("An error of 0.8 becomes 0.805", 4),
    "This time the error rises, so use exp(-k ΔE / T).",
    "ΔE is 0.805 - 0.8. Work out the exponent for each T in turn.",
    "    rising_error = [math.exp(-8.72 * ___ / T) for T in (___)]",
    function=False,
)
def rising_error(answer: Any) -> str:
    def model(old: float, new: float, k: float) -> Array:
        exponents = -k * (new - old) / np.array([100, 10, 0.001])
        return np.exp(exponents)

    usual = {
        "-k -> k": "probability above 1: The exponent of a rise is negative.",
        "[1, 1, 1]": "flipped sign: ΔE is new minus old, 0.805 - 0.8, which is uphill.",
        "-k -> -1": "k left out: Multiply the rise by k.",
        "-k -> -1 / k": "k misplaced: In this convention k multiplies the rise.",
        "np.exp(exponents).round(4)": "rounded to zero: The last is tiny, but not 0. Write it like 1.23e-10.",
    }
    equal(answer, model, "0.8, 0.805, 8.72", "1, 1.001, 2", usual)
    forbid(np.ravel(answer)[1] >= 1, "rounded to one", "No rise is certain. Keep three figures.")
    return "The same small rise is almost certain when hot, and almost impossible when cold."


sheet.choice(
    "hot_or_cold",
    core("Hot or cold?", 2),
    "a",
    {
        "a": "A large T makes k ΔE / T small, and the exponential nearly 1.",
        "b": "T divides the rise. A small T makes the exponent very negative, and the chance nearly 0.",
        "c": "That is true of downhill moves only. For a rise, compare your answers to exercise 2.",
    },
    "Look at the three probabilities of exercise 2.",
    "As T grows, k ΔE / T tends to 0. What is exp(0)?",
)


@sheet.exercise(
    core("The probability", 4),
    "There are two cases: downhill or level, and uphill.",
    "Return 1 if delta <= 0. Otherwise return exp(-k * delta / T).",
    "    if delta <= 0:\n        return ___\n    return math.exp(___)",
)
def chance(answer: Function) -> str:
    def model(delta: float, T: float, k: float) -> float:
        rise = max(delta, 0)
        return np.exp(-k * rise / T)

    usual = {
        "max(delta, 0) -> delta": ABOVE_ONE,
        "max(delta, 0) -> abs(delta)": "downhill as uphill: It treats a fall as a rise of the same size.",
        "max(delta, 0) -> -min(delta, 0)": "flipped sign: A positive delta is uphill, and not certain.",
        "-k -> k": "flipped sign: The exponent of a rise is negative.",
        "-k -> -1": "k left out: Multiply the rise by k.",
        "-k -> -1 / k": "k misplaced: In this convention k multiplies the rise.",
    }
    cases = ["2, 4, 3", "0.5, 2, 1.5", "-0.5, 4, 3", "0, 1, 1", "0.001, 0.01, 2", "-1000, 0.01, 1"]
    when = {"delta <= 0": "downhill refused: A move that does not climb has the probability 1."}
    agree(answer, model, cases, usual, when=when)
    return "It is 1 downhill, however steep, and falls off uphill."


@sheet.exercise(
    core("The decision", 6, variable="Metropolis"),
    "Downhill is always accepted. Uphill is a gamble, won with probability exp(-k * rise / T).",
    "The rise is E_new - E_old. If it is zero or less, return True. Otherwise draw one number "
    "between 0 and 1, and return whether it is below the probability.",
    "    rise = ___\n    if rise <= 0:\n        return ___\n    return rng.random() < math.exp(___)",
)
def metropolis(answer: Function) -> str:
    takes_k = "k" in inspect.signature(answer).parameters

    def rule(rises: Any, T: float, rng: Any, k: float = 1.0, old: float = -3.0) -> Array:
        keywords = {"rng": rng, "k": k} if takes_k else {"rng": rng}
        return np.array([as_verdict(answer(old + float(r), old, T, **keywords)) for r in rises])

    rng = np.random.default_rng(0)
    advice = "At T = 0.01, it takes a rise from -3 to -2, but not from 3 to 4. Only E_new - E_old counts."
    forbid(rule([1], 0.01, rng) > rule([1], 0.01, rng, old=3.0), "energy for rise", advice)
    judge_rule(rule)
    hits = rule([1] * 2000, 2.0, rng, k=3.0).sum()
    faults = {
        "k left out: That is exp(-1 / 2).": takes_k and plausible(hits, 2000, np.exp(-0.5)),
        "k misplaced: k multiplies the rise.": takes_k and not plausible(hits, 2000, np.exp(-1.5)),
    }
    look(f"At k = 3 and T = 2, a rise of 1 passes {hits / 2000:.0%} of the time, not 22%.", faults)
    return "Downhill always passes, and uphill passes as often as exp(-k ΔE / T) says."


@sheet.exercise(
    core("Bug hunt", 4),
    "How many random numbers do the n trials use between them?",
    "The generator must be made once, and then asked for a new number in each trial.",
    "    rng = np.random.default_rng(seed)\n    for _ in range(n):\n        if ___ < p:",
)
def acceptance_rate(answer: Function) -> str:
    for rise, T in ((1.0, 2.0), (3.0, 1.5)):
        *rates, again = (as_number(answer(rise, T, 2000, seed)) for seed in (1, 2, 3, 4, 5, 1))
        p, hits = math.exp(-rise / T), 2000 * sum(rates)
        faults = {
            "one draw reused: All its trials still have one verdict.": set(rates) == {0, 1},
            "count for share: Divide the number accepted by n.": max(rates) > 100,
            "per cent for share: Give a share between 0 and 1.": max(rates) > 1,
            "no trials: That is the probability itself. Measure it.": np.allclose(rates, p),
            "hardly any counted: At most a few of the trials add to the count.": 0 < hits < 30,
            "wrong comparison: That is the share refused.": plausible(hits, 10_000, 1 - p),
            f"wrong probability: Each should be near {p:.2f}.": not plausible(hits, 10_000, p),
            "seed not used: They should differ.": len(set(rates)) == 1,
            f"seed not used: Run again, seed 1 gave {again}.": again != rates[0],
        }
        look(f"`acceptance_rate({rise}, {T}, 2000, seed)` gives {rates} for seeds 1 to 5.", faults)
    few = sorted({round(as_number(answer(1.0, 2.0, 2, seed)), 3) for seed in range(100)})
    forbid(few != [0, 0.5, 1], "one too many or too few", f"With n = 2, it gives the shares {few}.")
    return "The rate matches exp(-rise / T)."


@sheet.exercise(
    optional("Challenge: Boltzmann's shares", 10),
    "Each state's weight is exp(-E / T). Divide by the sum of the weights, so that they add to 1.",
    "Subtracting one constant from every energy changes no share. Subtract the lowest, and no "
    "exponent can be positive.",
    "    weights = np.exp(-(energies - ___) / T)\n    return weights / ___",
)
def boltzmann(answer: Function) -> str:
    def model(energies: Array, T: float) -> Array:
        weights = np.exp(-(energies - energies.min()) / T)
        return weights / weights.sum()

    usual = {
        "energies.min() -> 0": "overflow: exp cannot take more than about 700. Shift the energies first.",
        "energies.min() -> energies.max()": "overflow: Subtract the lowest energy, not the highest.",
        "weights / weights.sum() -> weights": "not normalised: The shares must add up to 1.",
        "-(energies - energies.min()) -> (energies - energies.max())": "flipped sign: Lower is likelier.",
        "-(energies - energies.min()) -> (energies - energies.min())": "flipped sign: Lower is likelier.",
    }
    states = {2: [0.0, 1, 3], 0.8: [0.5, -2], 1.5: [-4999.0, -5000, 0], 1: [5000.0, 5001]}
    when = {"abs(energies).max() > 700": "overflow: exp overflows, or rounds to 0."}
    agree(answer, model, [f"np.array({E}), {T}" for T, E in states.items()], usual, when=when)
    return "The shares add up to 1, and depend only on differences of energy."
