"""Worksheet 00: the Python that the course needs."""

from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.checks.base import (
    as_array,
    brief,
    keeping,
    look,
    plausible,
    uses_generator,
)
from sa_course.checks.models import agree, equal
from sa_course.checks.record import Function, Worksheet, core

sheet = Worksheet("00_start_here", "The Python you need")


@sheet.exercise(
    core("Arrays", 2),
    "Arithmetic on an array acts on every element at once, so no loop is needed.",
    "One mile is 1.609 km, so there are fewer miles than kilometres: divide.",
    "    miles = km / ___",
    function=False,
)
def miles(answer: Any) -> str:
    usual = {
        "km * mile": "multiplied: A mile is longer than a kilometre, so divide by 1.609.",
        "km / 1.6": "rounded: That takes a mile as 1.6 km. Use 1.609.",
    }

    def model(km: Array, mile: float) -> Array:
        return km / mile

    equal(answer, model, "np.array([344, 878, 1054]), 1.609", "np.array([8, 20]), 1.609", usual)
    return "On an array, one division is enough to convert every element."


@sheet.exercise(
    core("Slices", 3),
    "`items[a:b]` starts at position a and stops just before position b.",
    "To include position j, stop just before the position after it.",
    "    return items[i : ___]",
)
def stretch(answer: Function) -> str:
    def model(items: list[int], i: int, j: int) -> list[int]:
        return items[i : j + 1]

    usual = {
        "items[i:j]": "end of the slice left out: A slice stops before its end, so j itself is missing.",
        "items[i - 1 : j]": "counted from 1: Positions count from 0.",
        "items[i + 1 : j]": "ends left out: Both ends are wanted. A slice has its start, but not its end.",
        "[items[i], items[j]]": "only the ends: Return everything between them too.",
        "list(range(i, j + 1))": "index for value: Those are the positions. Return the items there.",
        "items[i : j + 1][::-1]": "reversed order: Keep the items in their order.",
    }
    ends = (1, 3), (0, 5), (2, 2), (0, 1), (3, 5)
    agree(answer, model, [f"[10, 15, 12, 19, 14, 11], {i}, {j}" for i, j in ends], usual)
    return "Both ends are included. Lesson 08 reverses such a stretch to untangle a tour."


@sheet.exercise(
    core("A copy, or a second name?", 4),
    "`Y = X` makes no new array. It gives the same one a second name.",
    "Copy X, change the first element of the copy, and return the copy.",
    "    Y = X.___()\n    Y[0] = Y[0] + ___\n    return Y",
)
def nudged(answer: Function) -> str:
    def model(X: Array, step: float) -> list[float]:
        return [X[0] + step, *X[1:]]

    usual = {
        "X + step": "every element moved: Change only the element at position 0.",
        "[X[0], X[1] + step, *X[2:]]": "counted from 1: The first element is at position 0.",
        "[*X[:-1], X[-1] + step]": "last for first: The first element is at position 0.",
        "X": "nothing changed: That is X as it was. Return the changed copy.",
        "[step, *X[1:]]": "replaced: Add the step to the first element, with `+=`.",
    }
    answer = keeping(
        answer, "Neither `Y = X` nor `Y = X[:]` copies an array: change an `X.copy()`."
    )
    agree(answer, model, ["np.array([1.0, 2.0, 3.0]), 0.5", "np.array([-4.5, 7.25]), -2.0"], usual)
    return "X is untouched, so an annealer could reject the new point and keep the old one."


@sheet.exercise(
    core("Random numbers", 3),
    "`rng.uniform(low, high, size)` returns an array of `size` random numbers.",
    "Here low is -1, high is 1 and size is n. Use the `rng` that is passed in.",
    "    return rng.uniform(___, ___, n)",
)
def random_steps(answer: Function) -> str:
    few = as_array(answer(4, np.random.default_rng(0)), (4,), "`random_steps(4, rng)`")
    steps = as_array(answer(2000, np.random.default_rng(0)), (2000,), "`random_steps(2000, rng)`")
    low, high, inner = steps.min(), steps.max(), np.sum(abs(steps) < 0.5)
    faults = {
        "one draw reused: Ask the generator for n numbers.": low == high,
        "whole numbers: `rng.uniform` gives every value between.": not (steps % 1).any(),
        "one-sided step: They should go from -1 to 1.": low * high > 0,
        "step size: They should go from -1 to 1.": not (-1 <= low < -0.98 and 0.98 < high <= 1),
        "not even: They are not spread evenly.": not plausible(inner, 2000, 0.5),
    }
    look(f"For n = 4 it gives {brief(few)}, and 2,000 go from {low:.2f} to {high:.2f}.", faults)
    uses_generator(lambda rng: answer(5, rng))
    return "The same seed gives the same steps, so a run can be repeated exactly."


@sheet.exercise(
    core("Passing a function", 4),
    "`f` is a function like any other: `f(x)` calls it.",
    "Return the candidate whose f is lowest, not that lowest value. `min` takes a `key`.",
    "    return min(candidates, key=___)",
)
def best_of(answer: Function) -> str:
    def model(candidates: list[int], f: Function) -> int:
        values = [f(x) for x in candidates]
        return candidates[np.argmin(values)]

    usual = {
        "min(values)": "value for candidate: That is the lowest f. Return the x that gives it.",
        "min(candidates)": "f not used: That is the smallest candidate. Compare f(x), not x.",
        "argmin -> argmax": "highest for lowest: That has the highest f.",
        "candidates[-1]": "last for best: That is always the last candidate.",
        "candidates[0]": "first for best: That is always the first candidate.",
        "[candidates[0], *(x for x in candidates if f(x) < values[0])][-1]": "lowest not updated: "
        "That is the last one to beat the first. With each new best, note its value too.",
        "candidates[np.argmin(values)] if min(values) < 0 else candidates[0]": "best starts at zero: "
        "No positive f beats 0. Start the lowest value at infinity, or at the first candidate's.",
    }
    tests = "abs", "lambda x: (x - 6) ** 2 + 20", "lambda x: -x", "lambda x: abs(x - 4) + 1e5"
    cases = [f"{xs}, {f}" for xs in ([4, -7, -2, 9, 3, 5], [8, 6, -1, 7, 2]) for f in tests]
    agree(answer, model, [case for case in cases if "7, 2], lambda x: abs" not in case], usual)
    return "One search serves any function that is passed in. The course's annealers work so too."


@sheet.exercise(
    core("Keyword arguments", 2),
    "In a `def` line, every argument after the `*` must be given by name.",
    "The call has the form `cool(starting temperature, factor=..., times=...)`.",
    "    cooled = cool(100, factor=___, times=___)",
    function=False,
)
def cooled(answer: Any) -> str:
    def model(T: float, factor: float, times: int) -> float:
        return T * factor**times

    usual = {
        "T * times**factor": "arguments swapped: The factor is 0.9, and it is applied 10 times."
    }
    equal(answer, model, "100, 0.9, 10", "80, 0.5, 3", usual)
    return "Named arguments say what each number means."


@sheet.exercise(
    core("Counting over many runs", 4),
    "Compute f at every point, then count the values that are below the limit.",
    "Collect the values in an array. The mean of `values < limit` is the share.",
    "    values = np.array([___ for point in points])\n    return np.mean(___)",
)
def share_below(answer: Function) -> str:
    def model(points: list[Any], f: Function, limit: float) -> Any:
        values = np.array([f(x, y) for x, y in points])
        below = values < limit
        return np.mean(below)

    usual = {
        "np.mean -> np.sum": "count for share: Divide by the number of points.",
        "< -> <=": "wrong comparison: A value equal to the limit is not below it.",
        "< -> >": "wrong comparison: That is the share above the limit.",
        "values[below].mean()": "mean for share: That averages the values. Average the mask itself.",
        "0": "rounded: It is always 0. `//` rounds a share down, and `/` does not.",
    }
    points = [(1, 2), (5, 1), (0, 4), (3, 3), (9, 2)]
    cases = [f"{points}, lambda x, y: x - y, {limit}" for limit in (0, 5, -0.5)]
    agree(answer, model, [*cases, "[(2, 1), (3, 4), (1, 1)], lambda x, y: x * y, 2.5"], usual)
    return "That is how the course turns many runs into a success rate."
