"""Worksheet 05: Recuit, piece by piece, then put to work."""

import math
from typing import Any

import numpy as np

from sa_course import Recuit
from sa_course.aliases import Array
from sa_course.checks.annealers import judge_annealer, judge_level, judge_steps
from sa_course.checks.base import (
    Mistake,
    as_array,
    as_number,
    brief,
    forbid,
    keeping,
    look,
    require,
    uses_generator,
)
from sa_course.checks.models import agree
from sa_course.checks.record import Function, Worksheet, core, optional
from sa_course.problems.landscapes import h, quartic, solves_quartic

sheet = Worksheet("05_recuit", "Write `Recuit`")


@sheet.exercise(
    core("A neighbour", 5),
    "Add a random step to X. Each coordinate gets its own, between -Ampli and +Ampli.",
    "`rng.uniform(low, high, size)` gives all the steps at once, and `X + steps` is a new array.",
    "    return X + rng.uniform(___, ___, size=___)",
)
def neighbour(answer: Function) -> str:
    answer = keeping(answer, "A rejection could then not be undone. `X + step` makes a new array.")
    rng = np.random.default_rng(0)
    for start, Ampli in (([1.0, 2.0, 3.0], 0.3), ([-40.0, 50.0, 0.0, 70.0, 20.0], 4.0)):
        what = f"`neighbour({start}, {Ampli}, rng)`"
        points = np.array(
            [as_array(answer(np.array(start), Ampli, rng), (len(start),), what) for _ in range(300)]
        )
        advice = f"{what} gives {brief(points[0])}, which is the step alone. Add it to X."
        forbid(np.abs(points).max() <= Ampli, "step for point", advice)
        judge_steps(points - start, Ampli)
    uses_generator(lambda rng: answer(np.ones(3), 0.3, rng))
    return "Each coordinate takes its own step, either way, and X is left as it was."


@sheet.exercise(
    core("One level", 10),
    "Keep two things up to date together: the current point X, and its energy JX.",
    "Repeat MaxTconst times: propose Y, compute JY, and ask Metropolis. If it accepts, X and JX "
    "become Y and JY, and Y joins the list.",
    "    for _ in range(MaxTconst):\n        Y = propose(X, Ampli, rng)\n        JY = ___\n"
    "        if Metropolis(___, ___, T, rng=rng):\n            X, JX = ___, ___\n"
    "            accepted.append(___)",
)
def one_level(answer: Function) -> str:
    judge_level(answer)
    return "It proposes, compares with the current point, and accepts at the right rate."


@sheet.exercise(
    core("Cooling", 5),
    "Start with T = Tinit, and keep applying g. Two things can end the list.",
    "While T is above Tf and the list is shorter than itermax: append T, then replace T by g(T).",
    "    temperatures, T = [], Tinit\n    while ___ and ___:\n        temperatures.append(T)\n"
    "        T = ___\n    return temperatures",
)
def cooling(answer: Function) -> str:
    def model(Tinit: float, Tf: float, itermax: int, g: Function) -> list[float]:
        levels = [Tinit]
        for _ in range(itermax + 3):
            levels.append(g(levels[-1]))
        return [T for T in levels[:itermax] if T > Tf]

    late = "cooling misplaced: The first level runs at Tinit. Append T before you cool it."
    usual = {
        "levels[:itermax] -> levels[1 : itermax + 1]": late,
        "[g(T) for T in levels[:itermax] if T > Tf]": late,
        "g(levels[-1]) -> Tinit": "cooling missing: T never changes. Replace it by g(T) after each level.",
        "g(levels[-1]) -> g(Tinit)": "cooling missing: Apply g to the current T, not to Tinit.",
        "T > Tf -> T >= Tf": "final temperature: A level runs only while T is above Tf.",
        " if T > Tf -> ": "final temperature: Stop when T reaches Tf, as well as at itermax.",
        "levels[:itermax] -> levels[: itermax + 1]": "loop counts: That is one level more than itermax.",
        "levels[:itermax] -> levels[: max(itermax - 1, 0)]": "loop counts: That is one level too few.",
        "[T for T in [Tinit / 2**n for n in range(99)] if T > Tf][:itermax]": "g not used: It always halves.",
        "[T for n, T in enumerate(levels) if T > Tf or n < itermax]": "or for and: Either test must stop it.",
        "[Tinit] + [T for T in levels[1:itermax] if T > Tf]": "first level untested: Tinit is tested too.",
        "[Tinit] + [g(T) for T in levels[: max(itermax - 1, 0)] if T > Tf]": "final temperature: Test each "
        "T before it joins the list.",
    }
    halve, when = (
        "lambda T: T / 2",
        {"0 < itermax < 4": "loop counts: At most itermax levels may run."},
    )
    cases = [f"8, 1, 6, {halve}", "90, 1, 3, lambda T: T / 3", "5, 0.6, 9, lambda T: T - 1.5"]
    agree(answer, model, [*cases, f"0.5, 0.1, 7, {halve}", f"2, 3, 4, {halve}"], usual, when=when)
    return "It stops at Tf or at itermax, whichever comes first."


@sheet.exercise(
    core("The whole annealer", 10, variable="Recuit"),
    "Run one level at each temperature. Each starts where the one before ended.",
    "L holds the start and every accepted point, so the current point is always L[-1], and the "
    "best one is the point of L with the lowest J.",
    "    for T in schedule(Tinit, Tf, itermax, g):\n"
    "        L += run_level(___, T, Ampli, MaxTconst, J=J, rng=rng)\n"
    "    Xopt = min(L, key=___)",
)
def recuit(answer: Function) -> str:
    judge_annealer(answer)
    return "It steps, accepts, cools and keeps the best just as it should. You have an annealer."


@sheet.exercise(
    core("Tune it", 5),
    "The barrier between the valleys is 9.6 high, and the last steps must be fine ones.",
    "Start at a few times the barrier's height, and end far below 1. Use the whole budget, with "
    "steps as long as allowed. The lesson's second demo shows the effect of each setting.",
    "    settings = dict(Tinit=30, Tf=___, Ampli=___, MaxTconst=20, itermax=___)",
    function=False,
)
def settings(answer: Any) -> str:
    names = "Tinit", "Tf", "Ampli", "MaxTconst", "itermax"
    fits = isinstance(answer, dict) and set(answer) == set(names)
    require(fits, "wrong form", f"Give a dict with exactly the keys {', '.join(names)}.")
    work = math.prod(as_number(answer[name], name) for name in names[3:])
    step = as_array(np.ravel(answer["Ampli"]), (-1,), "Ampli").max()
    forbid(work > 1500, "over budget", f"That is {work:,.0f} proposals, and 1,500 is the most.")
    forbid(step > 1, "step too long", "Ampli may be 1 at most.")
    try:
        results = [Recuit([2, 0], **answer, J=quartic, rng=seed)[0] for seed in range(40)]
    except (TypeError, ValueError) as error:
        raise Mistake("impossible settings", str(error)) from None
    wins, trapped = sum(map(solves_quartic, results)), sum(X[0] > 0 for X in results)
    stuck, score = trapped > (40 - wins) / 2, f"{wins} of 40 runs succeed"
    faults = {
        "trapped: Start hotter than the barrier, which is 9.6 high.": stuck
        and answer["Tinit"] < 15,
        "trapped: The valleys are 4.4 apart, so take longer steps.": stuck and step < 0.9,
        "trapped: Make more of the proposals at temperatures near 10.": stuck,
        "not settled: The others miss the bottom. Make more proposals below T = 1.": True,
    }
    look(f"{score}, and {trapped} never cross the barrier.", faults if wins < 34 else {})
    if as_number(answer["Tf"]) > 1:
        return f"{score}. It ends too warm to settle, though: keeping the best point did that work."
    return f"{score}: hot enough to get out, and cold enough to settle."


SQUARES = {
    "gaps ** 2 -> abs(gaps)": "absolute for squared: Square each difference.",
    "gaps ** 2 -> gaps": "not squared: Unsquared differences can cancel.",
    "np.mean(squares) -> np.mean(gaps) ** 2": "squared too late: Square each difference, then average.",
    "np.mean -> np.sum": "sum for mean: That is the sum. Divide by the number of terms.",
}


@sheet.exercise(
    core("The mean of a list", 4),
    "The mean is the number m that makes the squared differences (value - m)² smallest.",
    "X is an array with one coordinate, so m is X[0]. Average the squared differences.",
    "    return np.mean((values - ___) ** ___)",
)
def misfit(answer: Function) -> str:
    def model(X: Array, values: Array) -> float:
        gaps = values - X[0]
        squares = gaps**2
        return np.mean(squares)

    usual = {
        "X[0] -> np.mean(values)": "guess not used: Measure from the guess, not from the true mean."
    }
    cases = [
        "np.array([3.0]), np.array([1.0, 2.0, 9.0])",
        "np.array([-1.5]), np.array([4.0, -3.0, 0.5, 2.0])",
    ]
    agree(answer, model, cases, SQUARES | usual)
    return "This error is lowest at the mean, so annealing it finds the mean."


@sheet.exercise(
    core("Two equations", 5),
    "Move everything in each equation to one side. What is left over is its residual.",
    "The residuals are x + y - 5 and x³ + y³ - 35. Square each, and average the two.",
    "    x, y = X\n    return ((___) ** 2 + (___) ** 2) / 2",
)
def system_error(answer: Function) -> str:
    def model(X: Array) -> float:
        x, y = X
        gaps = np.array([x + y - 5, x**3 + y**3 - 35])
        squares = gaps**2
        return np.mean(squares)

    usual = {
        "squares[0] + squares[1] / 2": "brackets missing: Put brackets round the sum before you halve it.",
        "gaps.sum() ** 2 / 2": "squared too late: Square each residual before you add them.",
        " - 5 -> ;  - 35 -> ": "right sides missing: A residual is the left side minus the right.",
        "** 3 -> ** 2": "wrong power: The second equation has cubes.",
        "** 3 -> * 3": "wrong power: A cube is `** 3`.",
        "gaps.any()": "pass or fail: An error must say how far off a point is, not only that it is.",
    }
    points = [1.0, 2.0], [4.0, -1.5], [3.0, 2.5], [2.0, 3.0]
    agree(answer, model, [f"np.array({X})" for X in points], SQUARES | usual, rtol=1e-6)
    return "It is zero at a solution, and grows with the distance from one."


@sheet.exercise(
    core("A maximum in a box", 5),
    "An annealer minimises, so flip the sign. An infinite energy is never accepted.",
    "If x or y is further than 1 from zero, return `math.inf`. Otherwise return -h(x, y).",
    "    x, y = X\n    if abs(x) > 1 ___ abs(y) > 1:\n        return ___\n    return ___",
)
def boxed(answer: Function) -> str:
    def model(X: Array) -> float:
        x, y = X
        outside = abs(x) > 1 or abs(y) > 1
        return math.inf if outside else -h(x, y)

    usual = {
        "-h( -> h(": "flipped sign: Annealing this would find h's lowest point.",
        "math.inf -> -math.inf": "reward outside: -inf is the best energy of all. A wall is +inf.",
        "> 1 -> >= 1": "edge excluded: The edge of the box counts as inside.",
        "abs(x) -> x ; abs(y) -> y": "wall missing: There is none at -1.",
        " or  ->  and ": "wall missing: One coordinate beyond the edge is enough to be outside.",
    }
    inside = [0.3, -0.8], [-0.9, 0.4], [1.0, -1.0], [-1.0, 1.0]
    outside = [1.05, 0.2], [0.1, 1.05], [-1.05, 0.5], [0.5, -1.05], [4.0, 4.0]
    when = {"max(abs(X)) > 1": "wall missing: Outside the box the energy is +inf."}
    agree(answer, model, [f"np.array({X})" for X in inside + outside], usual, when=when)
    return "The peaks of h are now valleys, and the walk cannot leave the box."


@sheet.exercise(
    optional("Challenge: why not calculus?", 20),
    "Write h = A² cosh(u) + B² cosh(v), and differentiate each of A, B, u and v by itself.",
    "By x, the first term gives 2 A A' cosh(u) + A² sinh(u) u'. In the second, v has no x in "
    "it. By y, it is u that stays constant.",
    "    A_x = np.sin(20 * y) + 20 * y * np.cos(20 * x)\n    u_x = np.sin(10 * x) + ___\n"
    "    B_x = ___\n    h_x = 2 * A * A_x * np.cosh(u) + ___ + 2 * B * B_x * np.cosh(v)",
)
def h_gradient(answer: Function) -> str:
    def model(x: float, y: float) -> Any:
        A, u = x * np.sin(20 * y) + y * np.sin(20 * x), x * np.sin(10 * x)
        B, v = x * np.cos(10 * y) - y * np.sin(10 * x), y * np.cos(20 * y)
        A_x, A_y = (
            np.sin(20 * y) + 20 * y * np.cos(20 * x),
            20 * x * np.cos(20 * y) + np.sin(20 * x),
        )
        B_x, B_y = (
            np.cos(10 * y) - 10 * y * np.cos(10 * x),
            -10 * x * np.sin(10 * y) - np.sin(10 * x),
        )
        u_x, v_y = (
            np.sin(10 * x) + 10 * x * np.cos(10 * x),
            np.cos(20 * y) - 20 * y * np.sin(20 * y),
        )
        h_x = 2 * A * A_x * np.cosh(u) + A**2 * np.sinh(u) * u_x + 2 * B * B_x * np.cosh(v)
        h_y = 2 * A * A_y * np.cosh(u) + 2 * B * B_y * np.cosh(v) + B**2 * np.sinh(v) * v_y
        return h_x, h_y

    usual = {
        "np.sinh -> 0 * np.sinh": "product rule: The terms that come from the slope of cosh are missing.",
        " * u_x -> ;  * v_y -> ": "chain rule: The slope of cosh u is sinh u times the slope of u.",
        "20 * y * -> y * ; 20 * x * -> x * ; 10 * y * -> y * ; 10 * x * -> x *": "chain rule: The slope of "
        "sin 20x is 20 cos 20x.",
    }
    agree(answer, model, ["0.7, -0.4", "-1.3, 2.1", "2.5, 0.9", "0.15, 1.1"], usual)
    return "Both derivatives match. Setting them to zero by hand is another matter."


@sheet.exercise(
    core("Somewhere new: a line through points", 5, released=False),
    "The guess is no longer one number for all the values. Each x has its own.",
    "Unpack X. The line predicts slope * xs + intercept. Average the squared misses.",
    "    slope, intercept = X\n    return np.mean((ys - (___)) ** 2)",
)
def line_misfit(answer: Function) -> str:
    def model(X: Array, xs: Array, ys: Array) -> float:
        slope, intercept = X
        gaps = ys - (slope * xs + intercept)
        squares = gaps**2
        return np.mean(squares)

    first = "np.array([2.0, 1]), np.array([0.0, 1, 3]), np.array([2.0, 1, 4])"
    second = "np.array([-0.5, 3]), np.array([2.0, -4]), np.array([-1.0, 7])"
    agree(answer, model, [first, second], SQUARES)
    return "Annealing this error fits the line of least squares. Any other curve is fitted the same way."


@sheet.exercise(
    core("Somewhere new: the roomiest tray", 7, released=False),
    "Draw the sheet. What is left of each side once both of its corners are cut away?",
    "The tray is X[0] high. All three of its sides must be positive. An annealer minimises.",
    "    cut = X[0]\n    sides = cut, width - ___, length - ___\n    if min(sides) <= 0:\n"
    "        return ___\n    return ___",
)
def tray(answer: Function) -> str:
    def model(X: Array, width: float, length: float) -> float:
        sides = X[0], width - 2 * X[0], length - 2 * X[0]
        return math.inf if min(sides) <= 0 else -math.prod(sides)

    usual = {
        "2 * X[0] -> X[0]": "one corner cut: Each side loses a square at both of its ends.",
        "-math.prod -> math.prod": "flipped sign: Annealing this would find the smallest tray.",
        "min(sides) -> math.prod(sides)": "wall missing: Two negative sides make a positive volume.",
    }
    cuts = 3.0, 0.5, 4.75, 0.0, -1.0, 5.0, 6.0, 20.0
    cases = [f"np.array([{cut}]), {card}" for card in ("10, 17", "17, 10") for cut in cuts]
    when = {
        "not 0 < 2 * X[0] < min(width, length)": "wall missing: No tray has that cut. Return +inf."
    }
    agree(answer, model, cases, usual, when=when)
    return "The walls are where the tray ceases to exist. Without them, a huge cut would seem to hold the most."
