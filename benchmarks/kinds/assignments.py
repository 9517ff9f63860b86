"""Assignments of people and things to places and tasks."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.kinds.parts import (
    Problem,
    apart,
    changed,
    free,
    graph,
    holders,
    loaded,
    nearest,
    other,
    pairwise,
    pick,
    separable,
    some,
    swap,
    two,
    weighted,
)
from sa_course import Proposal


def assignment(n: int, rng: Generator) -> Problem:
    """One job for each worker, at costs in the millions."""
    costs = (1e6 * rng.lognormal(size=(n, n))).tolist()
    return separable(list(range(n)), lambda i, job: costs[i][job], swap, 3e3, 1e6)


def layout(n: int, rng: Generator) -> Problem:
    """Give parts their places in a row, for the least wire: a quadratic assignment."""
    return pairwise(list(range(n)), free, lambda a, b: abs(a - b), graph(n, 4, rng), swap, 0.2, n)


def wedding(n: int, rng: Generator) -> Problem:
    """Swap guests between tables of about eight. Couples score 50, friends 1-10, and feuds -100."""
    joy = np.zeros((n, n), int)
    for i, friends in enumerate(graph(n, 8, rng)):
        joy[i, friends] = np.where(
            rng.random(len(friends)) < 0.1, -100, rng.integers(1, 11, len(friends))
        )
    for i in range(0, 2 * n // 3, 2):
        joy[i + 1, i] = 50
    joys = (np.tril(joy) + np.tril(joy).T).tolist()
    known = [[(j, points) for j, points in enumerate(row) if points] for row in joys]

    def gloom(x: list[int], i: int) -> int:
        return -sum([points for j, points in known[i] if x[i] == x[j]])

    def move(x: list[int], rng: Generator) -> Proposal:
        new = changed(x, guests := swap(x, rng))
        return Proposal(new, sum(gloom(new, i) - gloom(x, i) for i in guests))

    tables = (rng.permutation(n) % round(n / 8)).tolist()
    return Problem(tables, lambda x: sum(gloom(x, i) for i in range(n)) / 2, move, 0.2, 200)


def dissertations(n: int, rng: Generator) -> Problem:
    """Give students one of five ranked supervisors: rank squared, and 30 for each one over four."""
    staff = max(5, math.ceil(n / 3.6))
    fame = rng.lognormal(0, 0.6, staff)
    wishes = [rng.choice(staff, 5, replace=False, p=fame / fame.sum()).tolist() for _ in range(n)]
    uses = [[[(supervisor, 1.0)] for supervisor in row] for row in wishes]
    over, own = (lambda k, load: 30 * max(0, load - 4)), (lambda i, rank: (rank + 1) ** 2)
    return loaded([0] * n, uses, staff, over, own, 0.2, 100)


def turbine(n: int, rng: Generator) -> Problem:
    """Swap blades between the slots of a rotor, for the least imbalance in kilogram metres."""
    kilos = rng.normal(1.2, 0.01, n).tolist()
    arms = (0.45 * np.exp(2j * np.pi * np.arange(n) / n)).tolist()

    def moment(x: list[Any]) -> complex:
        return sum(kilos[x[i]] * arms[i] for i in range(n))

    # The state is the blade in each slot, followed by the rotor's moment.
    def move(x: list[Any], rng: Generator) -> Proposal:
        i, j = two(n, rng)
        after = x[n] + (kilos[x[j]] - kilos[x[i]]) * (arms[i] - arms[j])
        return Proposal(changed(x, {i: x[j], j: x[i], n: after}), abs(after) - abs(x[n]))

    blades = list(range(n))
    return Problem([*blades, moment(blades)], lambda x: abs(moment(x)), move, 1e-4 / n, 0.05)


def taxis(n: int, rng: Generator) -> Problem:
    """Match taxis to fares for the fewest minutes, from a greedy start, by swaps and three-cycles."""
    cabs, fares = rng.uniform(0, 12, (n, 2)), rng.normal(6, 2.5, (n, 2))
    minutes = (2.5 * np.linalg.norm(cabs[:, None] - fares, axis=2)).tolist()

    def trade(x: list[int], rng: Generator) -> dict[int, int]:
        (i, j), k = two(n, rng), pick(n, rng)
        if k != j and rng.random() < 0.25:
            return {} if k == i else {i: x[j], j: x[k], k: x[i]}
        return {i: x[j], j: x[i]}

    start, waiting = [], list(range(n))
    for row in minutes:
        start.append(min(waiting, key=row.__getitem__))
        waiting.remove(start[-1])
    return separable(start, lambda i, fare: minutes[i][fare], trade, 0.005, 20)


def quadratic(n: int, rng: Generator) -> Problem:
    """The textbook quadratic assignment: random whole distances, and about 25 flows a facility."""
    far = np.triu(rng.integers(1, 100, (n, n)), 1)
    far = (far + far.T).tolist()
    flow = np.triu(rng.integers(1, 100, (n, n)) * (rng.random((n, n)) < 25 / n), 1)
    flows = {(i, j): int(flow[i, j]) for i, j in np.argwhere(flow).tolist()}

    def trade(x: list[int], rng: Generator) -> dict[int, int]:
        i, j = two(n, rng)
        return {i: x[j], j: x[i]}

    return weighted(some(n, n, rng), flows, lambda a, b: far[a][b], trade, 100, 50_000)


def generalised(n: int, rng: Generator) -> Problem:
    """Generalised assignment, type D: shift or swap jobs between agents. A unit of overload costs 20."""
    agents = min(10, max(3, n // 8))
    need = rng.integers(1, 101, (n, agents))
    price = (111 - need + rng.integers(-10, 11, (n, agents))).tolist()
    room, need = (0.8 * need.sum(axis=0) / agents).astype(int).tolist(), need.tolist()

    def loads(x: list[int]) -> list[int]:
        return [sum(need[i][a] for i in range(n) if x[i] == a) for a in range(agents)]

    def energy(x: list[int]) -> float:
        over = sum(max(0, load - limit) for load, limit in zip(loads(x), room, strict=True))
        return 20 * over + sum(price[i][x[i]] for i in range(n))

    def shift(x: list[int], i: int, to: int) -> int:
        delta = price[i][to] - price[i][x[i]]
        for sign, a in (-1, x[i]), (1, to):
            before = max(x[n + a], room[a])
            x[n + a] += sign * need[i][a]
            delta += 20 * (max(x[n + a], room[a]) - before)
        x[i] = to
        return delta

    # The state is each job's agent, followed by the agents' loads.
    def move(x: list[int], rng: Generator) -> Proposal:
        (i, j), new = two(n, rng), x[:]
        if x[i] == x[j] or rng.random() < 0.4:
            return Proposal(new, shift(new, i, other(x[i], agents, rng)))
        return Proposal(new, shift(new, i, x[j]) + shift(new, j, x[i]))

    start = [row.index(min(row)) for row in price]
    return Problem(start + loads(start), energy, move, 0.5, 2000)


def search_parties(n: int, rng: Generator) -> Problem:
    """Send teams to sectors, for the least chance of missing a lost walker: a nonlinear assignment."""
    sectors = max(4, n // 3)
    prior = rng.lognormal(0, 1, sectors)
    prior = (prior / prior.sum()).tolist()
    effort = rng.integers(100, 1200, (n, sectors)).tolist()  # Thousandths of a sweep.
    uses = [[[use] for use in enumerate(row)] for row in effort]

    def missed(sector: int, swept: float) -> float:
        return prior[sector] * math.exp(-swept / 1000)

    return loaded([0] * n, uses, sectors, missed, free, 0.001 / n, 2 / n)


def chip_placement(n: int, rng: Generator) -> Problem:
    """Place cells on a grid with spare sites, for the least half-perimeter wire in microns."""
    side = math.ceil((1.25 * n) ** 0.5)
    close = nearest(apart(rng.random((n, 3))), 9)
    nets = [[i] + [close[i][k] for k in some(9, rng.choice([1, 1, 2, 4]), rng)] for i in range(n)]
    held = holders(n, nets)

    def wire(x: list[int], k: int) -> float:
        left, right, low, high = side, 0, side, 0
        for cell in nets[k]:
            row, column = divmod(x[cell], side)
            left, right = min(left, column), max(right, column)
            low, high = min(low, row), max(high, row)
        return 0.8 * (right - left) + 1.4 * (high - low)

    # The state is each cell's site, followed by each site's cell or -1. Moves reach three sites.
    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        row, column = x[i] // side + pick(7, rng) - 3, x[i] % side + pick(7, rng) - 3
        site, new, stale = row % side * side + column % side, x[:], held[i]
        j = x[n + site]
        new[i], new[n + x[i]], new[n + site] = site, j, i
        if j >= 0:
            new[j], stale = x[i], stale + [k for k in held[j] if k not in stale]
        return Proposal(new, sum([wire(new, k) - wire(x, k) for k in stale]))

    sites = some(side**2, n, rng)
    start = sites + [sites.index(site) if site in sites else -1 for site in range(side**2)]
    return Problem(start, lambda x: sum(wire(x, k) for k in range(n)), move, 0.05, 40)


KINDS = [
    assignment,
    layout,
    wedding,
    dissertations,
    turbine,
    taxis,
    quadratic,
    generalised,
    search_parties,
    chip_placement,
]
