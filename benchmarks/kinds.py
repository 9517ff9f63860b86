"""Fifteen kinds of simulated problem, on which `anneal` was tuned. Every state is a list."""

import itertools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from sa_course import Energy, Proposal
from sa_course.problems.salesman import quick_reversal


class Problem(NamedTuple):
    start: list[Any]
    energy: Callable[[list[Any]], float]
    move: Callable[[list[Any], Generator], Proposal]
    # The range of a grid of schedules, as someone who knows the problem would set it.
    coldest: float
    hottest: float


def pick(n: int, rng: Generator) -> int:
    return int(rng.random() * n)


def changed(state: list[Any], changes: dict[int, Any]) -> list[Any]:
    new = state[:]
    for i, value in changes.items():
        new[i] = value
    return new


def graph(n: int, degree: float, rng: Generator) -> list[list[int]]:
    links = np.triu(rng.random((n, n)) < degree / n, 1)
    return [np.flatnonzero(row).tolist() for row in links | links.T]


def pairwise(
    start: list[Any],
    own: Callable[[int, Any], float],
    shared: Callable[[Any, Any], float],
    neighbours: list[list[int]],
    changes: Callable[[list[Any], Generator], dict[int, Any]],
    *temperatures: float,
) -> Problem:
    """A problem with a cost for each variable, and one for each pair of neighbours."""

    def energy(x: list[Any]) -> float:
        links = sum(shared(x[i], x[j]) for i, row in enumerate(neighbours) for j in row if j < i)
        return links + sum(itertools.starmap(own, enumerate(x)))

    def move(x: list[Any], rng: Generator) -> Proposal:
        new, delta = x[:], 0.0
        for i, value in changes(x, rng).items():
            old, new[i] = new[i], value
            delta += own(i, value) - own(i, old)
            for j in neighbours[i]:
                delta += shared(value, new[j]) - shared(old, new[j])
        return Proposal(new, delta)

    return Problem(start, energy, move, *temperatures)


def relabel(labels: int) -> Callable[[list[int], Generator], dict[int, int]]:
    return lambda x, rng: {(i := pick(len(x), rng)): (x[i] + 1 + pick(labels - 1, rng)) % labels}


def swap(x: list[Any], rng: Generator) -> dict[int, Any]:
    i, j = divmod(pick(len(x) ** 2, rng), len(x))
    return {i: x[j], j: x[i]}


def nudge(size: float) -> Callable[[list[float], Generator], dict[int, float]]:
    return lambda x, rng: {(i := pick(len(x), rng)): x[i] + size * (2 * rng.random() - 1)}


def free(i: int, value: Any) -> float:
    return 0


def colouring(n: int, rng: Generator) -> Problem:
    """Three colours, and as few links as possible within one colour."""
    return pairwise([0] * n, free, int.__eq__, graph(n, 8, rng), relabel(3), 0.05, 3)


def timetable(n: int, rng: Generator) -> Problem:
    """Exams in six slots. A clash costs 100,000, successive slots 2, and an unloved slot up to 5."""
    dislike, cost = (5 * rng.random((n, 6))).tolist(), [100_000, 2, 0, 0, 0, 0]
    own, shared = (lambda i, slot: dislike[i][slot]), (lambda a, b: cost[abs(a - b)])
    return pairwise([0] * n, own, shared, graph(n, 8, rng), relabel(6), 0.1, 30_000)


def tour(n: int, rng: Generator) -> Problem:
    """Random cities, with 2-opt moves."""
    cities = rng.random((n, 2))
    return Problem(list(range(n)), lambda p: Energy(p, cities), quick_reversal(cities), 0.002, 0.5)


def knapsack(n: int, rng: Generator) -> Problem:
    """Put one item in, or take one out. An overweight sack has an infinite energy."""
    weights = rng.integers(10, 100, n).tolist()
    values, room = (weights + rng.uniform(-9, 30, n)).tolist(), sum(weights) / 3

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        new = changed(x, {i: 1 - x[i]})
        fits = x[i] or sum(itertools.compress(weights, new)) <= room
        return Proposal(new, values[i] * (2 * x[i] - 1) if fits else math.inf)

    return Problem([0] * n, lambda x: -sum(itertools.compress(values, x)), move, 1, 200)


def rastrigin(n: int, rng: Generator) -> Problem:
    """Real numbers, with a dip at every whole one."""

    def own(i: int, x: float) -> float:
        return x * x + 10 - 10 * math.cos(2 * math.pi * x)

    return pairwise(rng.uniform(-5, 5, n).tolist(), own, max, [[]] * n, nudge(0.7), 0.03, 30)


def assignment(n: int, rng: Generator) -> Problem:
    """One job for each worker, at costs in the millions."""
    costs = (1e6 * rng.lognormal(size=(n, n))).tolist()
    return pairwise(list(range(n)), lambda i, job: costs[i][job], max, [[]] * n, swap, 3e3, 1e6)


def scheduling(n: int, rng: Generator) -> Problem:
    """Order jobs on one machine for the least weighted lateness, by swaps up to 8 places apart."""
    hours, weights = rng.integers(1, 100, n).tolist(), rng.integers(1, 10, n).tolist()
    due = (rng.uniform(0.1, 0.7, n) * sum(hours)).tolist()

    def lateness(jobs: list[int], clock: float = 0) -> float:
        total = 0.0
        for job in jobs:
            clock += hours[job]
            if clock > due[job]:
                total += weights[job] * (clock - due[job])
        return total

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n - 1, rng)
        j = min(i + 1 + pick(8, rng), n - 1)
        new, clock = changed(x, {i: x[j], j: x[i]}), sum(map(hours.__getitem__, x[:i]))
        return Proposal(new, lateness(new[i : j + 1], clock) - lateness(x[i : j + 1], clock))

    return Problem(list(range(n)), lateness, move, 3, 10_000)


def bisection(n: int, rng: Generator) -> Problem:
    """Cut a network into equal halves across the fewest links."""
    return pairwise([i % 2 for i in range(n)], free, int.__ne__, graph(n, 5, rng), swap, 0.05, 3)


def cover(n: int, rng: Generator) -> Problem:
    """Guard one end of every link, cheaply. Guards cost millionths, and an open link 1."""
    prices = rng.uniform(1e-6, 3e-6, n).tolist()
    own, shared = (lambda i, on: prices[i] * on), (lambda a, b: not (a or b))
    return pairwise([1] * n, own, shared, graph(n, 6, rng), relabel(2), 3e-8, 1e-5)


def rotors(n: int, rng: Generator) -> Problem:
    """Real angles, each of which would like to point away from its neighbours."""
    angles = rng.uniform(0, 2 * math.pi, n).tolist()
    return pairwise(
        angles, free, lambda a, b: math.cos(a - b), graph(n, 6, rng), nudge(1), 0.003, 2
    )


def layout(n: int, rng: Generator) -> Problem:
    """Give parts their places in a row, for the least wire: a quadratic assignment."""
    return pairwise(list(range(n)), free, lambda a, b: abs(a - b), graph(n, 4, rng), swap, 0.2, n)


def frequencies(n: int, rng: Generator) -> Problem:
    """Eight channels for masts. Neighbours on one cost 10,000, and on close ones a little."""
    cost = [10_000, 9, 3, 1, 0, 0, 0, 0]
    shared = lambda a, b: cost[abs(a - b)]  # noqa: E731
    return pairwise([0] * n, free, shared, graph(n, 7, rng), relabel(8), 0.1, 3000)


def districts(n: int, rng: Generator) -> Problem:
    """One of five uses for each plot, at its own cost, and a fence between unlike neighbours."""
    costs = (3 * rng.random((n, 5))).tolist()
    own = lambda i, use: costs[i][use]  # noqa: E731
    uses = rng.integers(5, size=n).tolist()
    return pairwise(uses, own, int.__ne__, graph(n, 4, rng), relabel(5), 0.02, 3)


def satisfiability(n: int, rng: Generator) -> Problem:
    """Break the fewest of 5n clauses, each of three conditions."""
    clauses = [
        (*rng.permutation(n)[:3].tolist(), rng.integers(2, size=3).tolist()) for _ in range(5 * n)
    ]
    holding = [[clause for clause in clauses if i in clause[:3]] for i in range(n)]

    def broken(x: list[int], among: list[Any] = clauses) -> int:
        return sum(x[a] == no[0] and x[b] == no[1] and x[c] == no[2] for a, b, c, no in among)

    def move(x: list[int], rng: Generator) -> Proposal:
        new = changed(x, {(i := pick(n, rng)): 1 - x[i]})
        return Proposal(new, broken(new, holding[i]) - broken(x, holding[i]))

    return Problem([0] * n, broken, move, 0.05, 3)


def wells(n: int, rng: Generator) -> Problem:
    """Real numbers, each in a tilted double well, and joined by weak springs."""
    tilts = rng.normal(0, 0.5, n).tolist()
    own, shared = (
        (lambda i, x: 2 * (x * x - 1) ** 2 + tilts[i] * x),
        (lambda a, b: (a - b) ** 2 / 9),
    )
    return pairwise(
        rng.normal(size=n).tolist(), own, shared, graph(n, 2, rng), nudge(0.6), 0.005, 5
    )


TUNING = [
    colouring,
    timetable,
    tour,
    knapsack,
    rastrigin,
    assignment,
    scheduling,
    bisection,
    cover,
    rotors,
    layout,
    frequencies,
    districts,
    satisfiability,
    wells,
]
SIZES = 25, 250
