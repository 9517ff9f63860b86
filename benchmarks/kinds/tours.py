"""Tours and routing."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from benchmarks.kinds.parts import (
    Problem,
    apart,
    dealt,
    free,
    grouped,
    loaded,
    nearest,
    other,
    pick,
    some,
    summed,
    swap,
    two,
)
from sa_course import Energy, Proposal
from sa_course.problems.salesman import quick_reversal


def length(far: list[list[float]]) -> Callable[[list[int]], float]:
    return lambda x: sum(far[x[i - 1]][x[i]] for i in range(len(x)))


def reversal(x: list[int], far: list[list[float]], i: int, j: int) -> Proposal:
    """Reverse x[i:j], which must leave out at least one stop, for symmetric distances."""
    a, b, c, d = x[i - 1], x[i], x[j - 1], x[j % len(x)]
    new = x[:]
    new[i:j] = x[i:j][::-1]
    return Proposal(new, far[a][c] + far[b][d] - far[a][b] - far[c][d])


def two_opt(x: list[int], far: list[list[float]], rng: Generator) -> Proposal:
    i, j = two(len(x), rng)
    return reversal(x, far, min(i, j), max(i, j))


def or_opt(x: list[int], far: list[list[float]], size: int, rng: Generator) -> Proposal:
    """Move `size` successive stops elsewhere, in the same direction."""
    i = pick(len(x) - size + 1, rng)
    run, new = x[i : i + size], x[:]
    del new[i : i + size]
    j, delta = other(i % len(new), len(new), rng), 0
    for sign, place in (-1, i), (1, j):
        a, b = new[place - 1], new[place % len(new)]
        delta += sign * (far[a][run[0]] + far[run[-1]][b] - far[a][b])
    new[j:j] = run
    return Proposal(new, delta)


def tour(n: int, rng: Generator) -> Problem:
    """Random cities, with 2-opt moves."""
    cities = rng.random((n, 2))
    return Problem(list(range(n)), lambda p: Energy(p, cities), quick_reversal(cities), 0.002, 0.5)


def vans(n: int, rng: Generator) -> Problem:
    """Delivery rounds from one depot, in metres. Each parcel over a van's capacity adds 5 km."""
    places, fleet = np.vstack([rng.uniform(-1e4, 1e4, (n, 2)), [0, 0]]), max(3, n // 12)
    metres = apart(places).tolist()
    parcels = rng.integers(1, 10, n).tolist()
    capacity = math.ceil(1.15 * sum(parcels) / fleet)

    def driven(stops: list[int]) -> float:
        total, load, here = 0.0, 0, n
        for stop in stops:
            total, load, here = total + metres[here][stop], load + parcels[stop], stop
        return total + metres[here][n] + 5000 * max(0, load - capacity)

    return grouped(dealt(range(n), fleet), driven, 10, 50_000)


def plotter(n: int, rng: Generator) -> Problem:
    """Order one-way pen strokes for the fewest seconds in the air, by moving one stroke elsewhere."""
    heads = rng.uniform(0, 300, (n, 2))
    tails = heads + rng.normal(0, 25, (n, 2))
    seconds = (np.abs(tails[:, None] - heads).max(axis=2) / 200).tolist()

    def detour(x: list[int], place: int, stroke: int) -> float:
        a, b = x[place - 1], x[place % len(x)]
        return seconds[a][stroke] + seconds[stroke][b] - seconds[a][b]

    def move(x: list[int], rng: Generator) -> Proposal:
        new, (i, j) = x[:], divmod(pick(n * n, rng), n)
        stroke = new.pop(i)
        delta = detour(new, j, stroke) - detour(new, i, stroke)
        new.insert(j, stroke)
        return Proposal(new, delta)

    return Problem(list(range(n)), length(seconds), move, 0.002, 3)


def picker(n: int, rng: Generator) -> Problem:
    """Walk a warehouse's aisles, open at both ends, in the fewest feet, by swapping two stops."""
    aisles, depths = rng.integers(4 + n // 10, size=n), rng.integers(1, 150, n)
    by_an_end = np.minimum(depths[:, None] + depths, 300 - depths[:, None] - depths)
    across = 12 * np.abs(aisles[:, None] - aisles)
    feet = np.where(across, across + by_an_end, np.abs(depths[:, None] - depths)).tolist()
    legs = [[i, (i + 1) % n] for i in range(n)]
    return summed(list(range(n)), lambda x, k: feet[x[k - 1]][x[k]], legs, swap, 0.5, 500)


def backbone(n: int, rng: Generator) -> Problem:
    """Route flows between ten offices, direct or by one other, for the least cubed use of links."""
    capacity = (n * rng.choice([10, 20, 40], 100)).tolist()
    size = rng.lognormal(0, 0.6, 10)
    uses = []
    for megabits in rng.lognormal(5, 0.8, n).round().tolist():
        a, b = rng.choice(10, 2, replace=False, p=size / size.sum()).tolist()
        paths = [[(a, b)]] + [[(a, c), (c, b)] for c in range(10) if c not in (a, b)]
        uses.append([[(10 * min(hop) + max(hop), megabits) for hop in path] for path in paths])
    strain = lambda k, load: (load / capacity[k]) ** 3  # noqa: E731
    return loaded([0] * n, uses, 100, strain, free, 0.003 / n, 300 / n)


def clustered_cities(n: int, rng: Generator) -> Problem:
    """Tight clusters far apart, in whole metres, with 2-opt from a random start."""
    centres = rng.uniform(0, 1e6, (max(3, n // 25), 2))
    cities = centres[rng.integers(len(centres), size=n)] + rng.normal(0, 12_000, (n, 2))
    far = apart(cities).round().astype(int).tolist()
    return Problem(some(n, n, rng), length(far), lambda x, rng: two_opt(x, far, rng), 100, 500_000)


def drilling(n: int, rng: Generator) -> Problem:
    """Holes on a grid, in inches: a nearest-neighbour start, and 2-opt towards the six nearest."""
    side = math.ceil((4 * n) ** 0.5)
    distances = apart(0.1 * np.array([divmod(site, side) for site in some(side**2, n, rng)]))
    far, close = distances.tolist(), nearest(distances, 6)

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        j, after = x.index(close[x[i]][pick(6, rng)]), pick(2, rng)
        return reversal(x, far, min(i, j) + after, max(i, j) + after)

    start, left = [0], list(range(1, n))
    while left:
        start.append(min(left, key=far[start[-1]].__getitem__))
        left.remove(start[-1])
    return Problem(start, length(far), move, 0.002, 1)


def one_way_streets(n: int, rng: Generator) -> Problem:
    """A courier's seconds, which differ by direction, with or-opt moves of one to three stops."""
    stops = rng.normal(0, 1500, (n, 2))
    blocks = np.abs(stops[:, None] - stops).sum(axis=2)
    far = (blocks / 8 * rng.uniform(1, 1.4, (n, n)) + rng.uniform(0, 40, (n, n))).tolist()

    def move(x: list[int], rng: Generator) -> Proposal:
        return or_opt(x, far, 1 + pick(3, rng), rng)

    return Problem(list(range(n)), length(far), move, 1, 1500)


def world_trip(n: int, rng: Generator) -> Problem:
    """Great-circle kilometres, from west to east at first, with reversals, insertions and swaps."""
    continents = rng.uniform([-0.6, -3], [1.0, 3], (6, 2))
    lat, lon = (continents[rng.integers(6, size=n)] + rng.normal(0, [0.18, 0.3], (n, 2))).T
    points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=1)
    far = (2 * 6371 * np.arcsin((apart(points) / 2).clip(0, 1))).tolist()

    def move(x: list[int], rng: Generator) -> Proposal:
        kind = pick(3, rng)
        if kind == 0:
            return two_opt(x, far, rng)
        if kind == 1:
            return or_opt(x, far, 1, rng)
        (i, j), new, delta = two(n, rng), x[:], 0.0
        for k, city in (i, x[j]), (j, x[i]):
            a, b = far[new[k - 1]], far[new[(k + 1) % n]]
            delta += a[city] + b[city] - a[new[k]] - b[new[k]]
            new[k] = city
        return Proposal(new, delta)

    return Problem(lon.argsort().tolist(), length(far), move, 5, 10_000)


def pedlar(n: int, rng: Generator) -> Problem:
    """Collect prizes less the cost of travel: add a town, drop one, or reverse. The tour's size varies."""
    far = (0.6 * apart(rng.uniform(0, 20 * n**0.5, (n, 2)))).tolist()
    prizes, travel = rng.lognormal(2.3, 0.8, n).tolist(), length(far)

    def move(x: list[int], rng: Generator) -> Proposal:
        if rng.random() < 0.4:
            return two_opt(x, far, rng)
        town, new = 1 + pick(n - 1, rng), x[:]
        if town not in x:
            i, sign = pick(len(x), rng), 1
            a, b = x[i - 1], x[i]
            new.insert(i, town)
        elif len(x) > 3:
            i, sign = x.index(town), -1
            a, b = x[i - 1], x[(i + 1) % len(x)]
            del new[i]
        else:
            return Proposal(x, 0)
        return Proposal(new, sign * (far[a][town] + far[town][b] - far[a][b] - prizes[town]))

    return Problem([0, 1, 2], lambda x: travel(x) - sum(prizes[town] for town in x), move, 0.1, 150)


KINDS = [
    tour,
    vans,
    plotter,
    picker,
    backbone,
    clustered_cities,
    drilling,
    one_way_streets,
    world_trip,
    pedlar,
]
