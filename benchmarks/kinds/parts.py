"""What the kinds of problem are built from."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from sa_course import Proposal

# Draws a move, as the new value of each variable that it changes.
Changes = Callable[[list[Any], Generator], dict[int, Any]]


class Problem(NamedTuple):
    start: list[Any]
    energy: Callable[[list[Any]], float]
    move: Callable[[list[Any], Generator], Proposal]
    # The range of a grid of schedules, as someone who knows the problem would set it.
    coldest: float
    hottest: float


# Random choices


def pick(n: int, rng: Generator) -> int:
    return int(rng.random() * n)


def other(value: int, count: int, rng: Generator) -> int:
    """Any of range(count) but `value`."""
    return (value + 1 + pick(count - 1, rng)) % count


def two(count: int, rng: Generator) -> tuple[int, int]:
    """Two different numbers from range(count)."""
    i = pick(count, rng)
    return i, other(i, count, rng)


def some(count: int, k: int, rng: Generator) -> list[int]:
    """Up to k of range(count), without repeats. Too slow for use in a move."""
    return rng.permutation(count)[:k].tolist()


# Pieces of an instance


def graph(n: int, degree: float, rng: Generator) -> list[list[int]]:
    links = np.triu(rng.random((n, n)) < degree / n, 1)
    return [np.flatnonzero(row).tolist() for row in links | links.T]


def apart(points: np.ndarray) -> np.ndarray:
    """The distance between each two points."""
    return np.linalg.norm(points[:, None] - points, axis=2)


def nearest(distances: np.ndarray, k: int) -> list[list[int]]:
    """Each point's k nearest others."""
    return distances.argsort(axis=1)[:, 1 : k + 1].tolist()


def linked(n: int, weights: dict[tuple[int, int], float]) -> list[list[tuple[int, float]]]:
    """Each variable's (neighbour, weight) pairs, from {(i, j): weight}."""
    near = [[] for _ in range(n)]
    for (i, j), weight in weights.items():
        near[i].append((j, weight))
        near[j].append((i, weight))
    return near


def holders(n: int, groups: Iterable[Iterable[int]]) -> list[list[int]]:
    """For each of n items, the numbers of the groups that hold it."""
    held = [[] for _ in range(n)]
    for k, group in enumerate(groups):
        for i in group:
            held[i].append(k)
    return held


def dealt(items: Iterable[int], hands: int) -> list[list[int]]:
    pack = list(items)
    return [pack[k::hands] for k in range(hands)]


def free(i: int, value: Any) -> float:
    return 0


# Moves


def changed(state: list[Any], changes: dict[int, Any]) -> list[Any]:
    new = state[:]
    for i, value in changes.items():
        new[i] = value
    return new


def relabel(labels: int) -> Changes:
    return lambda x, rng: {(i := pick(len(x), rng)): other(x[i], labels, rng)}


def swap(x: list[Any], rng: Generator) -> dict[int, Any]:
    i, j = divmod(pick(len(x) ** 2, rng), len(x))
    return {i: x[j], j: x[i]}


def swap_among(sets: list[list[int]]) -> Changes:
    def changes(x: list[Any], rng: Generator) -> dict[int, Any]:
        places = sets[pick(len(sets), rng)]
        a, b = divmod(pick(len(places) * (len(places) - 1), rng), len(places) - 1)
        i, j = places[a], places[b + (b >= a)]
        return {i: x[j], j: x[i]}

    return changes


def nudge(size: float) -> Changes:
    return lambda x, rng: {(i := pick(len(x), rng)): x[i] + size * (2 * rng.random() - 1)}


# Builders


def pairwise(
    start: list[Any],
    own: Callable[[int, Any], float],
    shared: Callable[[Any, Any], float],
    neighbours: list[list[int]],
    changes: Changes,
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


def separable(
    start: list[Any], own: Callable[[int, Any], float], changes: Changes, *temperatures: float
) -> Problem:
    """A problem with a cost for each variable, and no other."""
    return pairwise(start, own, free, [[]] * len(start), changes, *temperatures)


def weighted(
    start: list[Any],
    weights: dict[tuple[int, int], float],
    shared: Callable[[Any, Any], float],
    changes: Changes,
    *temperatures: float,
) -> Problem:
    """A problem with a symmetric cost for each pair of variables in `weights`, times its weight."""
    near = linked(len(start), weights)

    def energy(x: list[Any]) -> float:
        return sum(weight * shared(x[i], x[j]) for (i, j), weight in weights.items())

    def move(x: list[Any], rng: Generator) -> Proposal:
        new, delta = x[:], 0.0
        for i, value in changes(x, rng).items():
            old, new[i] = new[i], value
            for j, weight in near[i]:
                delta += weight * (shared(value, new[j]) - shared(old, new[j]))
        return Proposal(new, delta)

    return Problem(start, energy, move, *temperatures)


def summed(
    start: list[Any],
    term: Callable[[list[Any], int], float],
    touched: list[list[int]],
    changes: Changes,
    *temperatures: float,
) -> Problem:
    """A sum of numbered terms, where variable i appears only in the terms `touched[i]`."""
    terms = sorted(set(itertools.chain(*touched)))

    def move(x: list[Any], rng: Generator) -> Proposal:
        new = changed(x, change := changes(x, rng))
        stale = {k for i in change for k in touched[i]}
        return Proposal(new, sum(term(new, k) - term(x, k) for k in stale))

    return Problem(start, lambda x: sum(term(x, k) for k in terms), move, *temperatures)


def grouped(
    start: list[list[int]], cost: Callable[[list[int]], float], *temperatures: float
) -> Problem:
    """Lists of items, each with a cost. A move takes one item to any place in any list."""

    def move(x: list[list[int]], rng: Generator) -> Proposal:
        a, b = divmod(pick(len(x) ** 2, rng), len(x))
        while not x[a]:
            a = pick(len(x), rng)
        new = changed(x, {a: x[a][:], b: x[b][:]})
        item = new[a].pop(pick(len(x[a]), rng))
        new[b].insert(pick(len(new[b]) + 1, rng), item)
        return Proposal(new, sum(cost(new[k]) - cost(x[k]) for k in {a, b}))

    return Problem(start, lambda x: sum(map(cost, x)), move, *temperatures)


def loaded(
    start: list[int],
    uses: list[list[list[tuple[int, float]]]],
    resources: int,
    cost: Callable[[int, float], float],
    own: Callable[[int, int], float],
    *temperatures: float,
) -> Problem:
    """Choice c for variable i adds the (resource, amount) pairs `uses[i][c]` to costly loads."""
    n = len(start)

    def loads(x: list[Any]) -> list[float]:
        totals = [0.0] * resources
        for i in range(n):
            for k, amount in uses[i][x[i]]:
                totals[k] += amount
        return totals

    def energy(x: list[Any]) -> float:
        return sum(map(own, range(n), x)) + sum(map(cost, range(resources), loads(x)))

    # The state is the choices, followed by the load on each resource.
    def move(x: list[Any], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        new[i] = other(x[i], len(uses[i]), rng)
        delta = own(i, new[i]) - own(i, x[i])
        for sign, choice in (-1, x[i]), (1, new[i]):
            for k, amount in uses[i][choice]:
                before = new[n + k]
                new[n + k] = after = before + sign * amount
                delta += cost(k, after) - cost(k, before)
        return Proposal(new, delta)

    return Problem([*start, *loads(start)], energy, move, *temperatures)
