"""Worksheet 13: why it works."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.checks.base import expect, forbid, keeping
from sa_course.checks.models import agree
from sa_course.checks.record import Worksheet, core, optional

sheet = Worksheet("13_why_it_works", "Why it works")


@sheet.exercise(
    core("One flip", 7),
    "Only the spin's four pairs change, and each of them changes its sign.",
    "Add up the four neighbours, as h. The pairs give -s × h before the flip, and +s × h after it. "
    "The row below is `(row + 1) % rows`.",
    "    vertical = grid[row - 1, column] + grid[___, column]\n"
    "    horizontal = grid[row, ___] + grid[row, (column + 1) % columns]\n"
    "    return ___ * grid[row, column] * (vertical + horizontal)",
)
def flip_cost(answer: Callable[..., Any]) -> str:
    answer = keeping(answer, "Work out what the flip would cost, without making it.")
    grids = [np.ones((3, 3), int), -np.ones((3, 3), int)]
    # Squares come first, so that a fault seen only on the others is one of their shape.
    grids += [np.random.default_rng(0).choice([-1, 1], shape) for shape in ((4, 4), (3, 5), (5, 3))]
    for grid in grids:
        around = np.sum([np.roll(grid, way, axis) for way in (1, -1) for axis in (0, 1)], axis=0)
        edged = np.pad(grid, 1)
        inside = edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]
        for place in [(1, 1), *np.ndindex(grid.shape)]:
            got = answer(grid.copy(), *place)
            s, h = grid[place], around[place]
            usual = [
                (
                    -2 * s * h,
                    "flipped sign",
                    "ΔE is new minus old: to leave neighbours that agree is uphill.",
                ),
                (2 * s * inside[place], "edges not wrapped", "The edges wrap round."),
                (s * h, "factor 2 missing", "A pair that goes from -1 to +1 changes by 2."),
                (-s * h, "energy for change", "That is the pairs' energy now, not its change."),
            ]
            if grid.shape[0] != grid.shape[1]:
                usual = [
                    (got, "wrong edge", "Wrap a row by `% rows`, and a column by `% columns`.")
                ]
            elif s < 0:
                usual[0] = 2 * h, "own spin left out", "Multiply by the spin itself, which is -1."
            call = f"flip_cost(np.array({grid.tolist()}), {place[0]}, {place[1]})"
            expect(got, 2 * s * h, usual, call=call)
    return "Five spins are enough to tell the cost, however large the grid."


@sheet.exercise(
    core("The specific heat, exactly", 8),
    "First find each state's probability. Then take a weighted mean, and a weighted variance.",
    "The weights are exp(-levels / T). Divide them by their sum to get P. The mean is the sum of "
    "P × levels, and the variance is the sum of P × (levels - mean)².",
    "    weights = np.exp(___)\n    P = weights / ___\n    mean = np.sum(P * levels)\n"
    "    return np.sum(P * ___) / (n * T**2)",
)
def exact_heat(answer: Callable[..., Any]) -> str:
    def model(levels: Array, T: float, n: int) -> float:
        weights = np.exp(-levels / T)
        P = weights / np.sum(weights)
        mean = np.sum(P * levels)
        variance = np.sum(P * (levels - mean) ** 2)
        return variance / (n * T**2)

    usual = {
        "np.var(levels) / (n * T**2)": "weights left out: Weigh each state by its probability.",
        "weights / np.sum(weights) -> weights": "weights not normalised: Divide them by their sum.",
        "np.sum(P * levels) -> np.mean(levels)": "plain mean: The mean must be weighted too.",
        "(levels - mean) -> levels": "mean not subtracted: Square each distance from the mean.",
        "-levels -> levels": "flipped sign: A state's weight is exp(-E / T).",
        "variance / T**2": "n left out: Divide by n, to have it for each spin.",
        "variance / (n * T)": "T not squared: Divide by T squared.",
        "variance / n * T**2": "brackets missing: Put brackets round `n * T**2`.",
    }
    cases = "np.array([-3, -1, -1, 6]), 2.5, 2", "np.array([2, 0, 1, 1, 5, 0, 3, 1]), 0.7, 3"
    agree(answer, model, cases, usual)
    return "That is the value that a long walk's variance tends to."


sheet.choice(
    "heat_range",
    core("Where to spend a run", 3),
    "d",
    {
        "a": "That stops at the peak, when half of the freezing is still to come.",
        "b": "Those are values of C. Read the temperatures above them: below 1.4, all is frozen.",
        "c": "That would work, but most of a short run would go on melted or frozen states.",
        "d": "It starts near the peak, and goes down its cold side until little is left to freeze.",
    },
    "At which temperature is C largest? And below which is it nearly 0?",
    "Recall the tour: the best of the three ranges ran from the top of the hill to its cold foot.",
)


@sheet.exercise(
    core("Hastings' correction", 5),
    "A step that is proposed more often than its reverse must be accepted less often.",
    "Multiply exp(-delta / T) by back / forward, and only then cap the result at 1.",
    "    return min(1, ___ / ___ * math.exp(___))",
)
def hastings(answer: Callable[..., Any]) -> str:
    def model(delta: float, T: float, forward: float, back: float) -> float:
        plain = np.exp(-delta / T)
        ratio = back / forward
        return min(1, ratio * plain)

    late = (
        "capped too soon: Cap the whole product, last of all. Even a downhill step may be refused."
    )
    usual = {
        "ratio * plain": "probability above 1: No probability exceeds 1.",
        "min(1, plain)": "correction missing: That is plain Metropolis. Use forward and back too.",
        "back / forward -> forward / back": "ratio upside down: The factor is back / forward.",
        "-delta -> delta": "flipped sign: The exponent is -delta / T.",
        "ratio * min(1, plain)": late,
        "min(1, ratio * min(1, plain))": late,
        "min(1, ratio) * plain": late,
        "1 if delta <= 0 else min(1, ratio * plain)": late,
    }
    cases = ["1, 2, 0.7, 0.2", "3, 1.5, 0.1, 0.4", "-1, 4, 0.8, 0.1", "0, 1, 0.6, 0.3"]
    agree(answer, model, [*cases, "0.5, 2, 0.1, 0.6", "-2, 0.5, 0.5, 0.5"], usual)
    return "With that rule, any move that can be undone keeps Boltzmann's distribution."


@sheet.exercise(
    core("Every seed at once", 6),
    "Keep one chance for each state, and let each proposal's matrix move them on.",
    "P starts as zeros, with a 1 at `start`. For each T in turn, P becomes P @ M, where M is the "
    "matrix for that T.",
    "    P = np.zeros(len(energies))\n    P[___] = 1\n    for T in temperatures:\n"
    "        P = ___ @ ___\n    return P",
)
def chances_after(answer: Callable[..., Any]) -> str:
    from sa_course.demos.lesson13 import transitions

    for energies, start, Ts in (
        ([2, 0, 3, 1], 3, [4, 2, 0.7]),
        ([-1, 1, 0, 2, -2], 1, [1, 5, 3, 2]),
    ):
        E = np.array(energies)
        here, matrices = np.eye(len(E))[start], [transitions(E, T) for T in Ts]
        whole = np.linalg.multi_dot(matrices)
        each = "Make a new matrix for each temperature, and carry P from one to the next."
        usual = [
            (np.linalg.multi_dot(matrices[::-1]) @ here, "matrix on the left", "Use `P @ M`."),
            (whole.mean(axis=0), "start ignored", "At first, the walk is at `start` for certain."),
            (here, "P not updated", "Assign the product back to P."),
            (here @ matrices[0], "one proposal only", "Is `return` indented inside the loop?"),
            (here @ matrices[-1], "one proposal only", each),
            *[
                (np.linalg.matrix_power(M, len(Ts))[start], "one temperature", each)
                for M in matrices
            ],
        ]
        call = f"chances_after(np.array({energies}), {start}, {Ts})"
        try:
            got = answer(E.copy(), start, list(Ts))
        except ValueError as error:
            advice = f"In `{call}`, P needs {len(E)} chances: take the size from `len(energies)`."
            forbid("mismatch" in str(error), "wrong size", advice)
            raise
        advice = "You return a table. `*` multiplies entry by entry: the matrix product is `P @ M`."
        forbid(getattr(got, "shape", ()) == whole.shape, "star for product", advice)
        expect(got, whole[start], usual, call=call)
    return "That is the exact distribution, which random runs could only estimate."


@sheet.exercise(
    core("How slow is slow enough?", 5),
    "Find the local minima that are not global. How far must each climb to reach a lower state?",
    "They are the 3, the 5 and the 6. A depth is the highest energy on the easiest way to a lower "
    "state, minus the minimum's own.",
    "The 3 gains nothing by reaching the 5 or the 6. It must go all the way to the 1.",
    function=False,
)
def least_c(answer: Any) -> str:
    further = "The 3 is deeper: it has not escaped until it reaches something lower than 3."
    usual = [
        (14, "height for depth", "That is the top of a ridge. Measure from the trap's own floor."),
        (13, "global minimum counted", "The global minimum is no trap: nobody needs to leave it."),
        (2, "shallowest trap", "c must be enough for the deepest trap, not only the shallowest."),
        (6, "not the deepest", f"That is the depth of the 6. {further}"),
        *[(climb, "not the deepest", further) for climb in (4, 7, 8, 9)],
    ]
    expect(answer, 11, usual)
    return "From the 3, the only way to anything lower leads over the 14."


@sheet.exercise(
    optional("Challenge: Hajek's constant", 15),
    "For each state, look at every lower state, and at the highest energy between the two.",
    "A state's depth is the least of those ridges, minus its own energy. A state with none lower "
    "has no depth. Return the greatest depth.",
    "    depths = [0]\n    for a, E in enumerate(energies):\n"
    "        lower = [b for b, other in enumerate(energies) if ___]\n"
    "        ridges = [max(energies[min(a, b) : ___]) for b in lower]\n"
    "        if ridges:\n            depths.append(___)\n    return max(depths)",
)
def deepest_trap(answer: Callable[..., Any]) -> str:
    rows: list[list[float]] = [
        [2, 7, 1],
        [1, 7, 2],
        [9, 4, 1],
        [1, 6, 1],
        [3, 3, 8, 1],
        [0, 5, 3, 9, 1],
        [4],
    ]
    rows += [[1, 4, 3, 9, 1], [10, 3, 7, 5, 14, 6, 12, 1, 4], [-2, -1.5, -4]]
    rows += np.random.default_rng(0).integers(-5, 15, (30, 7)).tolist()
    for row in rows:
        ways: dict[int, list[float]] = {}
        for a, b in itertools.permutations(range(len(row)), 2):
            if row[b] < row[a]:
                ways.setdefault(a, []).append(max(row[min(a, b) : max(a, b) + 1]) - row[a])
        depths = {a: min(climbs) for a, climbs in ways.items()}
        trap = max(depths, key=depths.__getitem__, default=0)
        right, hardest = depths.get(trap, 0), max(map(max, ways.values()), default=0)
        one_way = "A lower state may lie to the left or to the right. Look both ways."
        usual = [
            *[(0, "one side only", one_way)] * (len(row) == 3),
            (right + row[trap], "height for depth", "Measure from the trap's own floor."),
            (max(row) - min(row), "global minimum counted", "A global minimum is no trap."),
            (hardest, "hardest way out", "The walk takes the easiest way to any lower state."),
        ]
        expect(answer(list(row)), right, usual, call=f"deepest_trap({row})")
    return "That is the least c for which logarithmic cooling is sure to succeed."
