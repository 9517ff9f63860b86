"""Worksheet 08: the travelling salesman."""

import itertools
import math

import numpy as np

from sa_course import Energy
from sa_course.aliases import Array
from sa_course.checks.base import (
    brief,
    close,
    forbid,
    keeping,
    look,
)
from sa_course.checks.models import agree
from sa_course.checks.record import Function, Worksheet, core, optional
from sa_course.checks.salesmen import as_path, judge_salesman

sheet = Worksheet("08_travelling_salesman", "The travelling salesman")


@sheet.exercise(
    core("How many tours?", 3),
    "Count the orders of n cities, then ask how many orders describe one and the same loop.",
    "There are n! orders. A loop can start at any of n cities, and go in 2 directions.",
    "    return math.factorial(___) // ___",
)
def count_tours(answer: Function) -> str:
    def model(n: int) -> float:
        orders = math.factorial(n)
        return orders / n / 2

    usual = {
        "orders": "orders for tours: That is every order. A loop has n starts, and 2 directions.",
        "orders / 2": "start counted: A loop is the same whichever city it starts from.",
        "orders / n": "direction counted: Each loop has 2 directions.",
        "orders / 2 * n": "brackets missing: To divide by 2n, put brackets round it.",
    }
    agree(answer, model, ["5", "3", "4", "12", "71"], usual)
    return "For 71 cities that is about 6 × 10⁹⁹ tours."


@sheet.exercise(
    core("`Energy`", 7, variable="Energy"),
    "Add up the straight-line distance of every leg, the one back to the start included.",
    "Leg k runs from city path[k - 1] to city path[k]. For k = 0, path[-1] is the last city, "
    "which closes the tour. `math.dist(p, q)` is the distance between two points.",
    "    total = 0.0\n    for k in range(len(path)):\n"
    "        total += math.dist(cities[___], cities[___])\n    return total",
)
def energy(answer: Function) -> str:
    def model(path: list[int], cities: Array) -> float:
        stops = cities[path]
        dx, dy = (np.roll(stops, -1, axis=0) - stops).T
        legs = np.sqrt(dx**2 + dy**2)
        return np.sum(legs)

    usual = {
        "np.sum(legs) -> np.sum(legs[:-1])": "closing edge missing: Add the leg from the last city to the first.",
        "cities[path] -> cities": "path ignored: The kth stop is `cities[path[k]]`.",
        "np.sqrt -> ": "square root missing: A leg's length is √(dx² + dy²).",
        "math.hypot(*legs)": "one root for all: Take each leg's root, then add them up.",
        "np.sqrt(dx ** 2 + dy ** 2) -> abs(dx) + abs(dy)": "city-block distance: Use √(dx² + dy²).",
        "np.sum(legs) + legs[-1]": "closing edge twice: The way home is counted twice.",
        "legs[-2]": "only the last term: That is one leg. Add each to the total, with `+=`.",
        "legs[-2] + legs[-1]": "only the last term: That is the last two legs. Add each, with `+=`.",
        "np.sum(legs[:-1]) + math.dist(cities[-1], cities[0])": "wrong way home: It joins the first and "
        "last rows of `cities`, not the ends of the path.",
    }
    maps = [[0, 0], [3, 0], [3, 4], [0, 8]], [[1, 2], [7, 3], [-2, 5], [4, -1], [0, 9], [6, 6]]
    tours = zip(([2, 0, 3, 1], [3, 0, 4, 1, 5, 2]), maps, strict=True)
    cases = [f"{path}, np.array({points}, float)" for path, points in tours]
    agree(keeping(answer, "Energy must only read."), model, cases, usual)
    return "Every leg is counted, the way home included."


@sheet.exercise(
    core("`Fluctuation`", 7, variable="Fluctuation"),
    "Make a new path in which the stretch from position i to position j runs backwards.",
    "Put i and j in order. Copy the path. The stretch is `[i : j + 1]`, and `[::-1]` reverses it.",
    "    i, j = min(i, j), ___\n    new = list(path)\n    new[i : ___] = new[i : ___][::-1]\n"
    "    return new",
)
def fluctuation(answer: Function) -> str:
    def model(path: list[int], i: int, j: int) -> list[int]:
        start, stop = min(i, j), max(i, j) + 1
        stretch = path[start:stop][::-1]
        return path[:start] + stretch + path[stop:]

    usual = {
        "max(i, j) + 1 -> max(i, j)": "end of the slice left out: Include position j.",
        "min(i, j), max(i, j) + 1 -> i, max(i, j + 1)": "i above j: Exchanging i and j should make no difference.",
        "min(i, j), max(i, j) + 1 -> min(i, j), j + 1": "i above j: Once i is overwritten, the larger is lost.",
        "[path[{i: j, j: i}.get(k, k)] for k in range(len(path))]": "swap for reversal: Reverse the whole "
        "stretch, not only its two ends.",
        "path": "nothing reversed: That is the path as it was.",
        "stretch": "only the stretch: Return the whole path, with the stretch in its place.",
        "Fluctuation(path, path.index(i), path.index(j))": "cities for positions: i and j are positions.",
    }
    when = {
        "i > j": "i above j: Exchanging i and j should make no difference.",
        "min(i, j) == 0": "slice from 0: In a backwards slice, an end of -1 means the last position.",
    }
    pairs = (1, 5), (0, 4), (3, 7), (0, 7), (2, 2), (5, 1), (7, 0), (3, 4)
    answer = keeping(
        answer, "A rejection could then not be undone. Change a copy: `new = list(path)`."
    )
    cases = [f"[4, 6, 0, 5, 2, 7, 1, 3], {i}, {j}" for i, j in pairs]
    agree(answer, model, cases, usual, when=when)
    advice = "With i = j it returns the very list that it was given. Return a new one."
    forbid(answer(path := [0, 1, 2], 1, 1) is path, "no copy", advice)
    return "The stretch is reversed in a new path, whichever of i and j comes first."


@sheet.exercise(
    core("The main loop", 15),
    "It is the loop of lesson 00, with a reversal for the proposal and a formula for T.",
    "While T > Tmin: draw i and j, make the candidate, and ask Metropolis. If it accepts, update "
    "path and E together, and the best if E beats it. Then record E, add 1 to t, and recompute T.",
    "        i, j = rng.integers(len(path), size=2)\n        candidate = reverse(path, i, j)\n"
    "        E_new = ___\n        if Metropolis(___, ___, T, rng=rng):\n            path, E = ___, ___\n"
    "            if E < best_E:\n                ___\n        energies.append(E)\n        t += 1\n"
    "        T = T0 * math.exp(___)",
)
def salesman(answer: Function) -> str:
    judge_salesman(answer)
    return "It wanders when hot, settles when cold, and returns the best tour that it saw."


sheet.choice(
    "start_temperature",
    core("A change of unit", 3),
    "c",
    {
        "a": "Then ΔE / T is 1,000 times larger, almost nothing uphill passes, and the run is greedy.",
        "b": "Colder is the wrong way: the rises have grown, so the temperatures must grow too.",
        "c": "Only ΔE / T matters, so scaling both by 1,000 gives the very same run.",
        "d": "τ counts proposals, which have no unit. The run would be longer, but still frozen.",
    },
    "The Metropolis rule sees the energy and the temperature only through ΔE / T.",
    "In metres, every ΔE is 1,000 times larger. What keeps ΔE / T as it was?",
)


@sheet.exercise(
    optional("Challenge: the proven optimum", 10),
    "Try every order, and keep the shortest. Fixing city 0 as the start saves a factor of n.",
    "`itertools.permutations(range(1, n))` gives each order of the other cities, as a tuple.",
    "    tours = ([0, *rest] for rest in itertools.permutations(___))\n"
    "    return min(tours, key=lambda path: ___)",
)
def shortest_tour(answer: Function) -> str:
    for n, seed in ((4, 0), (5, 4), (6, 1), (6, 5), (7, 3), (7, 8)):
        cities = np.random.default_rng(seed).integers(30, size=(n, 2)) * 10.0 ** (seed % 4)
        length = Energy(path := as_path(answer(cities.copy()), n), cities)
        tours = {
            Energy(p, cities): p for p in ([0, *r] for r in itertools.permutations(range(1, n)))
        }
        faults = {
            "longest for shortest: Yours is the longest.": close(length, max(tours), 1e-9),
            "first for best: Yours is the first order.": path == sorted(path),
            "not the shortest: Is every order tried, and the best so far updated?": True,
        }
        seen = f"On {brief(cities)} it gives {path}, of length {length:.6g}."
        if not close(length, min(tours), 1e-9):
            look(f"{seen} But {tours[min(tours)]} is only {min(tours):.6g}.", faults)
    return "It is the shortest tour on every map tried. Trying all orders proves that, if you can wait."


@sheet.exercise(
    core("Somewhere new: a road that must be used", 5, released=False),
    "Start every tour with that road, from city 0 to city 1. What is left to choose?",
    "That fixes both the start and the direction. The other cities may come in any order.",
    "    return math.factorial(___)",
)
def tours_with_road(answer: Function) -> str:
    def model(n: int) -> int:
        others = n - 2
        return math.factorial(others)

    usual = {
        "math.factorial(others) / 2": "direction counted: Going from 0 to 1 has already fixed the direction.",
        "2 * math.factorial(others)": "direction counted: From 1 to 0 is the same tour, backwards.",
        "math.factorial(n - 1)": "one city fixed: That fixes the start alone. The road also fixes what comes next.",
        "math.factorial(n - 1) / 2": "road ignored: That is every tour.",
    }
    agree(answer, model, ["5", "4", "6", "12"], usual)
    return "A share of 2 / (n - 1) of all tours use any given road, however bad a road it is."
