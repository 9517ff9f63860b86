"""Worksheet 04: estimating k."""

import math
from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.checks.base import as_number, brief, close, look, require
from sa_course.checks.models import agree, equal
from sa_course.checks.record import Function, Worksheet, core, optional

sheet = Worksheet("04_estimating_k", "Estimating k")

ERRORS = np.array([0.5, 0.55, 0.52, 0.51, 0.502, 0.56, 0.6, 0.48, 0.52, 0.7])

OF_SPREAD = {
    "ddof=1 -> ddof=0": "population deviation: That divides by M. A sample's divides by M - 1, with `ddof=1`.",
    "np.std -> np.var": "variance for deviation: Take its square root.",
    "np.std(errors, ddof=1) -> np.mean(errors)": "mean for deviation: Only the errors' differences matter.",
}

OF_K = {
    "-T -> T": "flipped sign: ln p is negative, so a minus sign is needed to make k positive.",
    "/ s -> * s": "multiplied by s: Larger rises need a smaller k.",
    "-T * np.log(p) / s -> -s / T / np.log(p)": "upside down: That is 1 / k, the physicists' constant.",
    "log(p) -> log(1 - p)": "refused for accepted: p is the chance that the rise is accepted.",
}


def _k(errors: Array, T: float, p: float) -> float:
    s = np.std(errors, ddof=1)
    return -T * np.log(p) / s


@sheet.exercise(
    core("A typical rise", 2),
    "The sample standard deviation divides the squared deviations by M - 1 before the root.",
    "`np.std` divides by M unless it is told otherwise, through `ddof`.",
    "    spread = np.std(errors, ddof=___)",
    function=False,
)
def spread(answer: Any) -> str:
    def model(errors: Array) -> float:
        gaps = errors - np.mean(errors)
        squares = np.sum(gaps**2)
        return np.sqrt(squares / (len(errors) - 1))

    wrong = "np.std(errors)", "np.var(errors, ddof=1)", "np.mean(errors)"
    usual = dict(zip(wrong, OF_SPREAD.values(), strict=True))
    equal(answer, model, "ERRORS", "np.array([1, 2, 6])", usual)
    return "A typical perturbation changes the error by about 0.065."


@sheet.exercise(
    core("The formula", 5),
    "Take the natural logarithm of both sides of p = exp(-k s / T1).",
    "That gives ln p = -k s / T1. Multiply by T1, and divide by -s.",
    "    return -___ * math.log(___) / ___",
)
def k_formula(answer: Function) -> str:
    def model(s: float, T: float, p: float) -> float:
        return -T * np.log(p) / s

    agree(answer, model, ["4.0, 50.0, 0.05", "0.3, 7.0, 0.8", "2.5, 0.6, 0.4"], OF_K)
    return "With this k, a rise of s passes with the probability p."


@sheet.exercise(
    core("`estimate_k`", 4),
    "Join exercises 1 and 2: measure the spread, then turn it into k.",
    "Use the `probability` that is passed in, not a fixed 0.05.",
    "    s = np.std(errors, ddof=___)\n    return -T * ___ / s",
)
def estimate_k(answer: Function) -> str:
    usual = {"log(p) -> log(0.05)": "probability ignored: Use the one that is passed in."}
    cases = ["np.array([3.0, 9, 4]), 50, 0.05", "np.array([-1, -1.5, 0.2, -0.4]), 0.7, 0.8"]
    agree(answer, _k, cases, OF_SPREAD | OF_K | usual)
    return "It turns any sample of errors into a k."


@sheet.exercise(
    core("A value for k", 2),
    "The function of exercise 3 does all the work.",
    "It takes the errors, the first temperature, and the probability as a number between 0 and 1.",
    "    k_value = estimate(errors, ___, ___)",
    function=False,
)
def k_value(answer: Any) -> str:
    usual = {
        "-s / np.log(p)": "temperature for k: That is 222 / k. Give k itself.",
        "log(p) -> log(5)": "per cent for share: Five per cent is the probability 0.05.",
        "log(p) -> log(0.5)": "per cent for share: Five per cent is the probability 0.05.",
    }
    equal(answer, _k, "ERRORS, 222, 0.05", "np.array([1, 3, 5]), 10, 0.5", OF_SPREAD | OF_K | usual)
    return "So the run really starts at T / k = 0.022, a third of the errors' spread."


sheet.choice(
    "using_k",
    core("Putting k to work", 2),
    "b",
    {
        "a": "That gives exp(-ΔE / (k T)), in which k divides the rise. It should multiply it.",
        "b": "exp(-k ΔE / T) is exp(-ΔE / (T / k)): the same rule at the temperature T / k.",
        "c": "Dividing the energy by k gives exp(-ΔE / (k T)). Multiplying it by k would work.",
        "d": "Only differences of energy matter, so adding a constant changes nothing at all.",
    },
    "`anneal` accepts with exp(-ΔE / T). You want exp(-k ΔE / T).",
    "Move k from the top of the fraction to the bottom.",
)


@sheet.exercise(
    optional("Challenge: hit the target exactly", 15),
    "The mean acceptance grows with T, from 0 to 1. So you can close in on the right T from both sides.",
    "Keep a low and a high temperature. Try their geometric mean: if it accepts too little it "
    "becomes the low one, and otherwise the high one. Sixty rounds are plenty.",
    "    low, high = 1e-12, 1e12\n    for _ in range(60):\n        T = math.sqrt(low * high)\n"
    "        if np.mean(np.exp(___)) < target:\n            low = T\n        else:\n            ___\n    return T",
)
def temperature_for(answer: Function) -> str:
    for scale, target in ((1, 0.5), (1, 0.05), (1e5, 0.8), (1e-5, 0.3), (3e10, 0.9), (1e-10, 0.02)):
        rises = scale * np.array([0.1, 0.2, 0.5, 1.0, 3.0, 4.0])
        T = as_number(answer(rises.copy(), target), "The temperature")
        seen = f"`temperature_for({brief(rises)}, {target})` gives {T:.4g}."
        require(0 < T < math.inf, "not a temperature", f"{seen} It must be positive and finite.")
        p, typical = np.exp(-rises / T), [rises.mean(), rises.std(ddof=1), np.median(rises)]
        turn = "Too high a mean calls for a lower T"
        if p.mean() < target:
            turn = "Too low a mean calls for a higher T"
        faults = {
            "one typical rise: Average the chances, not the rises.": any(
                close(-T * math.log(target), size, 1e-9) for size in typical
            ),
            "sum for mean: It is their sum that fits.": abs(p.sum() - target) < 0.005,
            "chance for temperature: Return the temperature.": abs(T - target) < 1e-4,
            "logarithm taken: That is the temperature's logarithm.": any(
                abs(np.exp(-rises / base ** min(T, 99)).mean() - target) < 0.005
                for base in (math.e, 10)
            ),
            f"wrong direction: {turn}, and your search went the other way.": scale == 1
            and not 2e-12 < T < 9e11,
            "search too coarse: It fits other rises. It must reach any T from 1e-12 to 1e12.": scale
            != 1,
            "wrong value: Print low, high and the mean at each round, and see where it stops.": True,
        }
        if abs(p.mean() - target) > 0.005:
            look(f"{seen} The chances are {brief(p.round(3))}, with mean {p.mean():.3f}.", faults)
    return "It hits the acceptance that was asked for, on any scale of energy."


@sheet.exercise(
    core("Somewhere new: k from a walk", 6, released=False),
    "The spread of these energies measures how far the walk has drifted, not the size of one step.",
    "`np.diff` gives each step's change. Average the positive ones, and use that in place of s.",
    "    changes = np.diff(energies)\n    s = changes[___].mean()\n    return ___",
)
def k_from_walk(answer: Function) -> str:
    def model(energies: Array, T: float, p: float) -> float:
        changes = np.diff(energies)
        s = np.mean(changes[changes > 0])
        return -T * np.log(p) / s

    usual = {
        "_k(energies, T, p)": "spread for rise: That measures the walk's drift, not its steps.",
        "changes > 0 -> changes >= 0": "level steps counted: A change of 0 is no rise. Leave it out.",
        "changes[changes > 0] -> abs(changes)": "falls counted: Average the rises alone.",
        "changes[changes > 0] -> changes": "falls counted: They cancel the rises.",
        "changes[changes > 0] -> np.maximum(changes, 0)": "falls counted: Leave them out, not as zeros.",
    }
    cases = ["np.array([9.0, 11, 6, 10, 3]), 10, 0.5", "np.array([1, 1, 1.5, 0.2, 4, 5]), 0.6, 0.8"]
    agree(answer, model, cases, OF_K | usual)
    return "The formula is the same. What changed is how a typical rise is measured."
