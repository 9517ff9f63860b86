"""Knapsacks, packing and covering."""

import itertools
import math
import operator

import numpy as np
from numpy.random import Generator

from benchmarks.kinds.parts import (
    Problem,
    changed,
    dealt,
    graph,
    grouped,
    holders,
    linked,
    loaded,
    pairwise,
    pick,
    relabel,
    some,
    summed,
    two,
)
from sa_course import Proposal


def dot(amounts: list[float], x: list[int]) -> float:
    """The total amount chosen. Running totals at the end of `x` are left out."""
    return sum(map(operator.mul, amounts, x))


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


def cover(n: int, rng: Generator) -> Problem:
    """Guard one end of every link, cheaply. Guards cost millionths, and an open link 1."""
    prices = rng.uniform(1e-6, 3e-6, n).tolist()
    own, shared = (lambda i, on: prices[i] * on), (lambda a, b: not (a or b))
    return pairwise([1] * n, own, shared, graph(n, 6, rng), relabel(2), 3e-8, 1e-5)


def lorries(n: int, rng: Generator) -> Problem:
    """Pack pallets on a fleet with just enough room, for the fewest kilograms of overload."""
    kilos, fleet = rng.integers(100, 1200, n).tolist(), n // 5
    limit = math.ceil(1.005 * sum(kilos) / fleet)

    def overload(pallets: list[int]) -> int:
        return max(0, sum(map(kilos.__getitem__, pallets)) - limit)

    return grouped(dealt(range(n), fleet), overload, 1, 2000)


def warehouses(n: int, rng: Generator) -> Problem:
    """Open or shut sites, in euros. A town uses the cheapest of its eight nearest, or pays a courier."""
    sites, towns = rng.uniform(0, 40 * n**0.5, (2, n, 2))
    rents, tonnes = rng.uniform(50_000, 150_000, n).tolist(), rng.lognormal(6, 0.7, n).tolist()
    km = np.linalg.norm(towns[:, None] - sites, axis=2)
    closest, distance = km.argsort()[:, :8].tolist(), km.tolist()

    def cost(x: list[int], k: int) -> float:
        if k >= n:
            return rents[k - n] * x[k - n]
        for site in closest[k]:
            if x[site]:
                return tonnes[k] * distance[k][site]
        return tonnes[k] * 300

    touched = [[n + i] + [k for k in range(n) if i in closest[k]] for i in range(n)]
    return summed([1] * n, cost, touched, relabel(2), 300, 300_000)


def budget(n: int, rng: Generator) -> Problem:
    """Fund projects for the most dollars, in four yearly budgets. A dollar over one costs three."""
    outlays = 1000 * rng.lognormal(4.5, 0.6, (n, 4)).round()
    worth = (outlays.sum(axis=1) * rng.uniform(1.05, 1.6, n)).tolist()
    limits = (outlays.sum(axis=0) * [0.3, 0.35, 0.4, 0.4]).tolist()
    uses = [[[], list(enumerate(row))] for row in outlays.tolist()]
    over, own = (lambda k, spent: 3 * max(0, spent - limits[k])), (lambda i, on: -worth[i] * on)
    return loaded([0] * n, uses, 4, over, own, 1000, 2e6)


def smoke_tests(n: int, rng: Generator) -> Problem:
    """Keep the tests that run in the fewest seconds. A branch that none covers counts two minutes."""
    seconds = rng.lognormal(2, 0.8, n).tolist()
    covers = [rng.choice(n, rng.integers(2, 10), replace=False).tolist() for _ in range(n)]
    uses = [[[], [(branch, 1.0) for branch in row]] for row in covers]
    known = set(itertools.chain(*covers))
    missed = lambda k, tests: 120 * (not tests and k in known)  # noqa: E731
    return loaded([1] * n, uses, n, missed, lambda i, on: seconds[i] * on, 0.1, 300)


def burglar(n: int, rng: Generator) -> Problem:
    """The textbook knapsack, with unrelated weights and values. An item that does not fit is refused."""
    weights, values = rng.integers(1, 51, n).tolist(), rng.integers(10, 501, n).tolist()
    room = sum(weights) // 2

    # The state is the choices, followed by their weight.
    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        sign = 1 - 2 * x[i]
        if x[n] + sign * weights[i] > room:
            return Proposal(x, 0)
        new = x[:]
        new[i] += sign
        new[n] += sign * weights[i]
        return Proposal(new, -sign * values[i])

    return Problem([0] * (n + 1), lambda x: -dot(values, x), move, 3, 2000)


def cargo(n: int, rng: Generator) -> Problem:
    """Five limits on a hold, and inf beyond any. Flip one or two crates, from a greedy start."""
    sizes = rng.integers(1, 1000, (n, 5))
    worth = ((sizes.mean(axis=1) + 500 * rng.random(n)) / 1000).tolist()  # Thousands of pounds.
    limits, sizes = (sizes.sum(axis=0) * 2 // 5).tolist(), sizes.tolist()

    def flip(x: list[int], i: int) -> float:
        sign = 1 - 2 * x[i]
        x[i] += sign
        for k in range(5):
            x[n + k] += sign * sizes[i][k]
        return -sign * worth[i]

    def fits(x: list[int]) -> bool:
        return all(map(operator.le, x[n:], limits))

    def energy(x: list[int]) -> float:
        if any(sum(sizes[i][k] * x[i] for i in range(n)) > limits[k] for k in range(5)):
            return math.inf
        return -dot(worth, x)

    # The state is the choices, followed by the five loads.
    def move(x: list[int], rng: Generator) -> Proposal:
        (i, j), new = two(n, rng), x[:]
        delta = flip(new, i) + (flip(new, j) if x[i] != x[j] else 0)
        return Proposal(new, delta if fits(new) else math.inf)

    start = [0] * (n + 5)
    for i in sorted(range(n), key=lambda i: -worth[i] / sum(sizes[i])):
        flip(start, i)
        if not fits(start):
            flip(start, i)
    return Problem(start, energy, move, 0.003, 2)


def crew_pairings(n: int, rng: Generator) -> Problem:
    """Cover every flight with the cheapest pairings, in dollars. A move that uncovers one is refused."""
    flights = max(6, n // 2)
    covers = [some(flights, rng.integers(2, min(7, flights - 1)), rng) for _ in range(n)]
    for flight, pairings in enumerate(holders(flights, covers)):
        if not pairings:
            covers[int(rng.integers(n))].append(flight)
    prices = [int(900 + 650 * len(row) * rng.lognormal(0, 0.3)) for row in covers]

    # The state is the choices, followed by the number of crews on each flight.
    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        if x[i]:
            for flight in covers[i]:
                if x[n + flight] == 1:
                    return Proposal(x, 0)
        new, sign = x[:], 1 - 2 * x[i]
        new[i] += sign
        for flight in covers[i]:
            new[n + flight] += sign
        return Proposal(new, sign * prices[i])

    start = [1] * n + [len(row) for row in holders(flights, covers)]
    return Problem(start, lambda x: dot(prices, x), move, 50, 20_000)


def synergies(n: int, rng: Generator) -> Problem:
    """A knapsack with bonuses for pairs and a squared penalty on excess weight, from a random start."""
    weights, values = rng.integers(1, 30, n).tolist(), rng.uniform(0, 10, n).tolist()
    bonus = {
        (i, (i + 1 + step) % n): float(rng.exponential(4))
        for i in range(n)
        for step in some(n - 1, 3, rng)
    }
    near, room = linked(n, bonus), sum(weights) // 4

    def load(x: list[int]) -> int:
        return dot(weights, x)

    def penalty(weight: int) -> float:
        return 0.5 * max(0, weight - room) ** 2

    def energy(x: list[int]) -> float:
        pairs = sum(extra for (i, j), extra in bonus.items() if x[i] and x[j])
        return penalty(load(x)) - pairs - dot(values, x)

    # The state is the choices, followed by their weight.
    def move(x: list[int], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        sign, gain = 1 - 2 * x[i], values[i]
        new[i] += sign
        new[n] += sign * weights[i]
        for j, extra in near[i]:
            gain += extra * x[j]
        return Proposal(new, penalty(new[n]) - penalty(x[n]) - sign * gain)

    start = rng.integers(2, size=n).tolist()
    return Problem(start + [load(start)], energy, move, 0.2, 500)


def call_centre(n: int, rng: Generator) -> Problem:
    """How many agents work each shift, in euros of wages. An hour short of one agent costs 500."""
    hours = max(12, n // 2)
    wave = 14 + 9 * np.sin(np.arange(hours) * math.pi / 12)
    demand = rng.poisson(wave).tolist()
    spans = [
        [(i * hours // n + k) % hours for k in range(int(rng.choice([4, 6, 8])))] for i in range(n)
    ]
    wages = [float(len(span) * rng.uniform(17, 24) + 15) for span in spans]
    held = holders(hours, spans)

    def energy(x: list[int]) -> float:
        short = sum(max(0, demand[h] - sum(x[i] for i in held[h])) for h in range(hours))
        return 500 * short + dot(wages, x)

    def hire(x: list[int], i: int, sign: int) -> float:
        x[i] += sign
        delta = sign * wages[i]
        for h in spans[i]:
            delta += 500 * (max(0, demand[h] - x[n + h] - sign) - max(0, demand[h] - x[n + h]))
            x[n + h] += sign
        return delta

    # The state is the agents on each shift, followed by those at work in each hour.
    def move(x: list[int], rng: Generator) -> Proposal:
        i, kind = pick(n, rng), pick(3, rng)
        if kind and not x[i]:
            return Proposal(x, 0)
        new = x[:]
        delta = hire(new, i, -1 if kind else 1)
        if kind == 2:
            delta += hire(new, (i + pick(9, rng) - 4) % n, 1)
        return Proposal(new, delta)

    return Problem([0] * (n + hours), energy, move, 1, 5000)


KINDS = [
    knapsack,
    cover,
    lorries,
    warehouses,
    budget,
    smoke_tests,
    burglar,
    cargo,
    crew_pairings,
    synergies,
    call_centre,
]
