"""Worksheet 10: the hemlock's likelihood."""

import math
from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.checks.base import as_array, brief, close, look, uses_generator
from sa_course.checks.models import agree, equal
from sa_course.checks.record import Function, Worksheet, core, optional
from sa_course.data.hemlock import Trees, load_hemlock, load_puromycin

sheet = Worksheet("10_hemlock_likelihood", "The hemlock's likelihood")

FEW = {"trees": Trees(np.array([10.0, 40.0, 60.0, 85.0]), np.array([46.0, 88.0, 123.0, 150.0]))}


def _log_likelihood(data: Trees, a: Any, s: Any, sigma: Any) -> float:
    mu = a * data.light / (a / s + data.light)
    r = data.growth - mu
    terms = -0.5 * (r / sigma) ** 2 - np.log(sigma * math.sqrt(2 * math.pi))
    return np.sum(terms)


def _profile(data: Trees, slope: Function) -> float:
    """Return the highest log-likelihood within the worksheet's bounds, if s is `slope(a)`."""
    a = np.geomspace(1, 1000, 3000)[:, None]
    r = data.growth - a * data.light / (a / slope(a) + data.light)
    k = np.argmin(squares := np.mean(r**2, axis=1))
    return _log_likelihood(data, a[k], slope(a[k]), np.sqrt(squares[k]).clip(1, 200))


def _lowest(data: Trees, K: float) -> float:
    """Return the lowest log-likelihood within those bounds, which is at a corner."""
    return min(_log_likelihood(data, a, a / K, 1) for a in (1, 1000))


def _forest(n: int) -> Trees:
    light = np.linspace(1, 100, n)
    return Trees(light, 250 * light / (35 + light) + 20 * np.sin(np.arange(n)))


@sheet.exercise(
    core("How much light is enough?", 5),
    "Divide both sides by a. What is left is L / (K + L) = share, with K = a / s.",
    "Multiply out: L = share × K + share × L. Gather the terms in L on the left.",
    "    K = a / s\n    return K * ___ / (1 - ___)",
)
def light_needed(answer: Function) -> str:
    def model(share: float, a: float, s: float) -> float:
        K = a / s
        return K * share / (1 - share)

    usual = {
        "K * share": "straight line: That is for the line s × L. The curve bends below it.",
        "a * share": "growth for light: That is the growth wanted. Which light gives it?",
        "K * (1 - share) / share": "ratio upside down: A larger share must need more light, not less.",
        "a / s -> s / a": "bend upside down: The bend is a / s, not s / a.",
    }
    agree(answer, model, ["0.75, 240, 8", "0.2, 90, 4", "0.5, 40, 5"], usual)
    return "Half the ceiling takes the light a / s, and each further step takes much more."


@sheet.exercise(
    core("The log-likelihood", 8),
    "Find each tree's miss, turn it into that tree's term, and add the terms up.",
    "r = growth − curve(light, a, s) is an array. So is the formula's term. `np.sum` adds it up.",
    "    r = data.growth - curve(___, a, s)\n"
    "    return np.sum(-0.5 * (___) ** 2 - math.log(___ * math.sqrt(2 * math.pi)))",
)
def tree_likelihood(answer: Function) -> str:
    toll = "np.log(sigma * math.sqrt(2 * math.pi))"
    usual = {
        "terms": "not summed: That is a term for each tree. Add them up.",
        "np.log(np.prod(np.exp(terms)))": "product underflows: A long product rounds to 0. Add logarithms.",
        f" - {toll} -> ": "sigma term missing: Each tree also adds −ln(σ√(2π)).",
        f"{toll} -> {toll} / len(r)": "sigma term once: Every tree adds −ln(σ√(2π)), not only one.",
        f"{toll} -> np.log(sigma)": "constant missing: Keep the √(2π) in the logarithm.",
        "-0.5 * -> -": "half missing: The squared miss is multiplied by ½.",
        "(r / sigma) ** 2 -> r ** 2 / sigma": "sigma not squared: Divide by σ before you square.",
        "np.log -> np.log10": "base 10: ln is `np.log`.",
        "np.sum -> np.mean": "mean for sum: Add the terms up. Do not average them.",
    }
    cases = ["trees, 200, 5, 6", "trees, 300, 9, 40", "trees, 150, 4, 2.5", "forest, 250, 7, 25"]
    agree(answer, _log_likelihood, cases, usual, given=FEW | {"forest": _forest(3000)}, rtol=1e-3)
    return "Every tree pays for its miss, and for the width of σ."


@sheet.exercise(
    core("An energy with no walls", 6),
    "Turn the logarithms back into parameters, score them, and remember that Recuit minimises.",
    "`np.exp(Z)` gives a, s and σ. The energy is minus their log-likelihood.",
    "    a, s, sigma = np.exp(___)\n    return ___score(data, a, s, sigma)",
)
def log_energy(answer: Function) -> str:
    def model(Z: Array, data: Trees) -> float:
        a, s, sigma = np.exp(Z)
        return -_log_likelihood(data, a, s, sigma)

    usual = {
        "-_log_likelihood -> _log_likelihood": "flipped sign: Recuit minimises, so return minus the log-likelihood.",
        "np.exp(Z) -> Z": "logarithms not undone: Z holds logarithms. Turn them back with `np.exp`.",
        "np.exp(Z) -> np.log(Z)": "log for exp: Z already holds logarithms. `np.exp` undoes them.",
        "np.exp(Z) -> 10 ** Z": "base ten: They are natural logarithms, which `np.exp` undoes.",
        "np.exp(Z) -> *np.exp(Z[:2]), Z[2]": "logarithms not undone: σ is a logarithm too.",
    }
    logs = [5.5, 2.0, 3.0], [4.0, 1.5, 1.2], [5.0, -0.5, 4.0], [8.0, 5.0, -0.1]
    cases = [f"np.array({Z}), trees" for Z in logs]
    when = {"min(Z) < 0": "walls kept: Every Z is allowed here, a negative one too."}
    agree(answer, model, cases, usual, when=when, given=FEW)
    return "Any three numbers now stand for a valid curve, with no walls."


@sheet.exercise(
    core("A fit in any units", 15),
    "Guess a, s and σ from the data, anneal their logarithms, and turn the best back.",
    "A rough slope is the largest growth over the mean light, and a rough σ is the growth's "
    "standard deviation. Cool from 10 to 0.01 in 100 levels of 30, with steps of 0.05.",
    "    top = data.growth.max()\n    start = np.log([top, top / ___, ___])\n"
    "    Z, _ = Recuit(start, 10, 0.01, ___, 30, 100, J=lambda Z: ___, rng=rng)\n    return ___",
)
def fit_curve(answer: Function) -> str:
    from sa_course.problems.hemlock import fit_hemlock

    best = fit_hemlock(trees := load_hemlock(), rng=0)
    for unit in (1, 1e6, 1e-2):
        data = Trees(trees.light / unit, trees.growth * unit)
        peak = np.array([best.a, best.s * unit, best.sigma]) * unit
        for seed in range(3):  # a sound search may be unlucky once
            got = as_array(answer(data, rng=np.random.default_rng(seed)), (3,), "a, s, sigma")
            short = _log_likelihood(data, *peak) - _log_likelihood(data, *got)
            if (got > 0).all() and short < 0.2:
                break
        else:
            faults = {
                "logarithms returned: Undo them with `np.exp`.": close(got, np.log(peak), 0.2),
                "tied to one unit: It fits the trees, but not with the growth multiplied, and the light "
                f"divided, by {unit:g}. Some number in it does not follow `data`.": unit != 1,
                f"not precise: ℓ is {short:.2g} too low. Look at the last T and the step.": close(
                    got, peak, 0.3
                ),
                "start not in logs: A value so huge is `np.exp` of a plain guess.": got.max()
                > 1e30
                > short,
                "flipped sign: It has sought the lowest ℓ. The energy is already minus ℓ.": short
                > 1e9,
                "wrong order: Return a, s, sigma.": close(np.sort(got), np.sort(peak), 0.1),
                "far from the peak: Print `np.exp` of your start, and the energy there and at the peak.": True,
            }
            look(f"You return {brief(got)}, and the peak is at {brief(peak)}.", faults)
    uses_generator(lambda rng: answer(_forest(9), rng=rng))
    return "It finds the peak, even with the growth a million times larger and the light as much smaller."


@sheet.exercise(
    core("Is a fourth parameter worth it?", 4),
    "AIC = 2 × parameters − 2ℓ. Count every parameter that was fitted.",
    "Our model has a, s and σ. The colleague's has one more. Mind the two minus signs.",
    "two_aics = [2 * ___ - 2 * (-350.7), 2 * ___ - 2 * (___)]",
    function=False,
)
def two_aics(answer: Any) -> str:
    def model(parameters: Array, peaks: Array) -> Array:
        return 2 * parameters - 2 * peaks

    usual = {
        "2 * parameters -> 2 * (parameters - 1)": "sigma not counted: σ was fitted too, so it counts.",
        "- 2 * -> + 2 *": "flipped sign: ℓ is negative, so −2ℓ is positive.",
        "2 * peaks -> peaks": "factor missing: The log-likelihood counts twice.",
        "2 * parameters[0] - 2 * peaks": "parameter not counted: The colleague's model has one more.",
        "np.round(2 * parameters - 2 * peaks)": "rounded too far: The two are close, so keep one decimal place.",
    }
    equal(answer, model, "np.array([3, 4]), np.array([-350.7, -350.3])", "2, -10", usual, rtol=1e-4)
    return "Ours is lower: the fourth parameter does not pay for itself."


sheet.choice(
    "next_season",
    core("Planning the next season", 3),
    "c",
    {
        "a": "The interval belongs to the likelihood. A longer search finds the same peak again.",
        "b": "That mostly pins down the ceiling. It helps s a little, through the trade-off.",
        "c": "There the curve's height depends mostly on s, and stands well clear of the noise.",
        "d": "Every curve is almost 0 there, whatever its slope, so those trees show only noise.",
    },
    "Where on the light axis does a change of s, and of s alone, move the curve visibly?",
    "Go back to the lesson's first demo, and watch the curve while you move s, then a.",
)


@sheet.exercise(
    optional("Challenge: the profile of the bend", 12),
    "Hold K fixed, and fit what is still free. If a is chosen, s has no choice.",
    "Write J(X) for X = (a, σ), with s = a / K. Minimise it, and flip the sign of `.fun` back.",
    "    def J(X):\n        a, sigma = X\n        return -likelihood(data, a, ___, sigma)\n\n"
    "    return ___minimize(J, [___, ___], max_evaluations=600, rng=0).fun",
)
def bend_profile(answer: Function) -> str:
    from sa_course.problems.hemlock import fit_hemlock

    few = Trees([5.0, 20, 45, 90, 60], [1.0, 3, 11, 11, 7])
    given = {"few": few, "trees": load_hemlock(), "enzyme": load_puromycin()}
    _fits = {len(data): fit_hemlock(data, rng=0) for data in given.values()}

    def model(K: float, data: Trees) -> float:
        _shape, _fit = data.light / (K + data.light), _fits[len(data)]
        a = _shape @ data.growth / (_shape @ _shape)
        sigma = np.sqrt(np.mean((data.growth - a * _shape) ** 2))
        return _log_likelihood(data, a, a / K, sigma)

    worst = "lowest for highest: That is the worst fit within the bounds. To find the highest ℓ, minimise −ℓ."
    usual = {
        "_lowest(data, K)": worst,
        "-_lowest(data, K)": worst,
        "_profile(data, lambda a: K)": "bend for slope: The likelihood takes s, not K. Give it s = a / K.",
        "_profile(data, lambda a: K / a)": "bend upside down: K is a / s, so s is a / K.",
        "-_log_likelihood(data, a, a / K, sigma)": "flipped sign: `.fun` is minus the log-likelihood.",
        "_fit.log_likelihood": "bend not fixed: That is the overall peak. Tie s to a / K.",
        "K, sigma) -> K, _fit.sigma)": "sigma not refitted: Fit σ again too.",
        "a, a / K, sigma) -> _fit.a, _fit.a / K, _fit.sigma)": "slice for profile: Fit a and σ again for this K.",
        "(K + -> (1 / K + ; a / K -> a * K": "bend upside down: K is a / s, so s is a / K.",
        "[a, sigma]": "point for value: Return the log-likelihood there, not the parameters.",
    }
    agree(answer, model, ["15, few", "15, trees", "0.12, enzyme"], usual, given=given, rtol=2e-3)
    return "That is the profile: the bend is held, and everything else is fitted again."


@sheet.exercise(
    core("Somewhere new: noise that grows", 7, released=False),
    "Each tree now has its own σ, so σ is an array.",
    "σ is cv times the curve's value, not times the measured growth. `np.log` takes an array.",
    "    mu = curve(data.light, a, s)\n    sigma = ___\n    return np.sum(___)",
)
def fan_likelihood(answer: Function) -> str:
    def model(data: Trees, a: float, s: float, cv: float) -> float:
        mu = a * data.light / (a / s + data.light)
        sigma = cv * mu
        terms = -0.5 * ((data.growth - mu) / sigma) ** 2 - np.log(sigma * math.sqrt(2 * math.pi))
        return np.sum(terms)

    usual = {
        "cv * mu -> cv * data.growth": "growth for curve: The model sets the noise, so use its μ.",
        "np.log(sigma -> np.log(cv": "sigma term fixed: Each tree pays for the width of its own σ.",
    }
    cases = ["trees, 200, 5, 0.1", "trees, 300, 9, 0.4", "trees, 150, 4, 0.05"]
    agree(answer, model, cases, usual, given=FEW, rtol=1e-3)
    return "A new story about the noise needs a new likelihood, and no change to the search."
