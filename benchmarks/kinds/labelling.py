"""Colouring and labelling: each variable takes one of a few labels."""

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
    nearest,
    other,
    pairwise,
    pick,
    relabel,
    separable,
    some,
    summed,
    swap,
    swap_among,
    weighted,
)
from sa_course import Proposal


def colouring(n: int, rng: Generator) -> Problem:
    """Three colours, and as few links as possible within one colour."""
    return pairwise([0] * n, free, int.__eq__, graph(n, 8, rng), relabel(3), 0.05, 3)


def bisection(n: int, rng: Generator) -> Problem:
    """Cut a network into equal halves across the fewest links."""
    return pairwise([i % 2 for i in range(n)], free, int.__ne__, graph(n, 5, rng), swap, 0.05, 3)


def districts(n: int, rng: Generator) -> Problem:
    """One of five uses for each plot, at its own cost, and a fence between unlike neighbours."""
    costs = (3 * rng.random((n, 5))).tolist()
    own = lambda i, use: costs[i][use]  # noqa: E731
    uses = rng.integers(5, size=n).tolist()
    return pairwise(uses, own, int.__ne__, graph(n, 4, rng), relabel(5), 0.02, 3)


def satisfiability(n: int, rng: Generator) -> Problem:
    """Break the fewest of 5n clauses, each of three conditions."""
    clauses = [(*some(n, 3, rng), rng.integers(2, size=3).tolist()) for _ in range(5 * n)]
    holding = [[clause for clause in clauses if i in clause[:3]] for i in range(n)]

    def broken(x: list[int], among: list[Any] = clauses) -> int:
        return sum(x[a] == no[0] and x[b] == no[1] and x[c] == no[2] for a, b, c, no in among)

    def move(x: list[int], rng: Generator) -> Proposal:
        new = changed(x, {(i := pick(n, rng)): 1 - x[i]})
        return Proposal(new, broken(new, holding[i]) - broken(x, holding[i]))

    return Problem([0] * n, broken, move, 0.05, 3)


def sudoku(n: int, rng: Generator) -> Problem:
    """Finish a sudoku with 60% blanks: swap blanks within a box, and count repeats in the lines."""
    high, wide = round(n**0.25), math.ceil(n**0.25)
    side, digits = high * wide, rng.permutation(high * wide).tolist()
    cells = [divmod(i, side) for i in range(side**2)]
    start = [digits[(wide * (r % high) + r // high + c) % side] for r, c in cells]
    boxes = [r // high * high + c // wide for r, c in cells]
    blanks = [
        rng.permutation(np.flatnonzero(np.equal(boxes, box)))[: round(0.6 * side)].tolist()
        for box in range(side)
    ]
    for box in blanks:
        start = changed(start, dict(zip(box, sorted(start[i] for i in box), strict=True)))

    def repeats(x: list[int], k: int) -> int:
        return side - len(set(x[k * side : (k + 1) * side] if k < side else x[k - side :: side]))

    return summed(start, repeats, [[r, side + c] for r, c in cells], swap_among(blanks), 0.08, 5)


def communities(n: int, rng: Generator) -> Problem:
    """Label a social network with up to six communities, for the highest modularity (at most 1)."""
    circles = rng.integers(4, size=n)
    links = np.triu(rng.random((n, n)) < np.where(circles[:, None] == circles, 16, 3) / n, 1)
    links = links | links.T
    degrees = links.sum(axis=1)
    gains = (links - np.outer(degrees, degrees) / degrees.sum()) / degrees.sum()
    np.fill_diagonal(gains, 0)

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        label = other(x[i], 6, rng)
        ties = np.bincount(np.frombuffer(bytes(x), np.uint8), gains[i], 6)
        return Proposal(changed(x, {i: label}), 2 * float(ties[x[i]] - ties[label]))

    start = rng.integers(6, size=n).tolist()
    return Problem(
        start, lambda x: -float(gains[np.equal.outer(x, x)].sum()), move, 0.002 / n, 2 / n
    )


def place_names(n: int, rng: Generator) -> Problem:
    """Put each town's name at one of its four corners, for the fewest square pixels of overlap."""
    towns, widths = rng.uniform(0, 42 * n**0.5, (n, 1, 2)), rng.uniform(30, 80, (n, 1))
    sizes = np.stack([widths, np.full((n, 1), 14)], axis=2)
    low = (towns - sizes * [[0, 0], [1, 0], [0, 1], [1, 1]]).reshape(-1, 2)
    high = low + sizes.repeat(4, axis=1).reshape(-1, 2)
    areas = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low)).clip(0).prod(axis=2)
    overlaps = [
        [(*divmod(b, 4), float(row[b])) for b in np.flatnonzero(row).tolist() if b // 4 != a // 4]
        for a, row in enumerate(areas)
    ]

    def clutter(x: list[int], i: int, weight: float = 1) -> float:
        hidden = sum([area for j, corner, area in overlaps[4 * i + x[i]] if x[j] == corner])
        return weight * hidden + 5 * x[i]  # The first corners read best.

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        new = changed(x, {i: other(x[i], 4, rng)})
        return Proposal(new, clutter(new, i) - clutter(x, i))

    return Problem([0] * n, lambda x: sum(clutter(x, i, 0.5) for i in range(n)), move, 0.5, 1000)


def stereo(n: int, rng: Generator) -> Problem:
    """Label a square of pixels with eight depths, from noisy matching costs in grey levels."""
    side = round(n**0.5)
    cells = [divmod(i, side) for i in range(side**2)]
    depths = [
        6 if math.dist(cell, (side / 2,) * 2) < side / 4 else 4 * cell[0] // side for cell in cells
    ]
    wrong = np.abs(np.subtract.outer(depths, range(8))).clip(0, 2)
    costs = np.abs(15 * wrong + rng.normal(0, 25, wrong.shape)).round()
    near = [[j for j, there in enumerate(cells) if math.dist(cell, there) == 1] for cell in cells]
    table, jump = costs.tolist(), [0, 10] + [20] * 6
    own, shared = (lambda i, depth: table[i][depth]), (lambda a, b: jump[abs(a - b)])
    return pairwise(costs.argmin(axis=1).tolist(), own, shared, near, relabel(8), 0.2, 150)


def four_colours(n: int, rng: Generator) -> Problem:
    """Colour a nearly planar map from a random start. The new colour may be the old one."""
    close = nearest(apart(rng.random((n, 2))), 4)
    borders = {(min(i, j), max(i, j)): 1 for i in range(n) for j in close[i]}

    def recolour(x: list[int], rng: Generator) -> dict[int, int]:
        return {pick(n, rng): pick(4, rng)}

    return weighted(rng.integers(4, size=n).tolist(), borders, int.__eq__, recolour, 0.05, 3)


def registers(n: int, rng: Generator) -> Problem:
    """Give variables one of four registers, spilling any rival. A spill costs 10 ** loop depth."""
    born = rng.uniform(0, n, n)
    dies = born + rng.lognormal(1.7, 0.7, n)
    live = (born[:, None] < dies) & (born < dies[:, None]) & ~np.eye(n, dtype=bool)
    rivals = [np.flatnonzero(row).tolist() for row in live]
    spill = (rng.integers(1, 8, n) * 10 ** rng.choice(4, n, p=[0.4, 0.3, 0.2, 0.1])).tolist()

    def seize(x: list[int], rng: Generator) -> dict[int, int]:
        i, register = pick(n, rng), pick(4, rng)
        return {i: register} | {j: -1 for j in rivals[i] if x[j] == register}

    return separable([-1] * n, lambda i, register: spill[i] * (register < 0), seize, 0.3, 10_000)


def spin_glass(n: int, rng: Generator) -> Problem:
    """Flip spins on a helical cubic lattice with Gaussian couplings, for the least energy per spin."""
    side = round(n ** (1 / 3))
    bonds = {(i, (i + side**k) % n): rng.normal() / n for i in range(n) for k in range(3)}

    def flip(x: list[int], rng: Generator) -> dict[int, int]:
        return {(i := pick(n, rng)): -x[i]}

    return weighted([1] * n, bonds, lambda a, b: -a * b, flip, 0.05 / n, 6 / n)


def k_means(n: int, rng: Generator) -> Problem:
    """Label customers with segments, for the least squared spread of their spending in dollars."""
    k = max(3, round(n**0.5 / 2))
    centres = rng.uniform(500, 5000, (k + 2, 2))
    points = (centres[rng.integers(k + 2, size=n)] + rng.normal(0, 400, (n, 2))).round()
    us, vs = points.astype(int).T.tolist()
    squares = float((points**2).sum())

    def totals(x: list[int]) -> list[int]:
        sums = [0] * (3 * k)
        for i in range(n):
            sums[3 * x[i]] += 1
            sums[3 * x[i] + 1] += us[i]
            sums[3 * x[i] + 2] += vs[i]
        return sums

    def explained(sums: list[int], at: int) -> float:
        return (sums[at + 1] ** 2 + sums[at + 2] ** 2) / sums[at] if sums[at] else 0.0

    def energy(x: list[int]) -> float:
        sums = totals(x)
        return squares - sum(explained(sums, 3 * c) for c in range(k))

    # The state is the labels, followed by each segment's count and two sums.
    def move(x: list[int], rng: Generator) -> Proposal:
        i, new, delta = pick(n, rng), x[:], 0.0
        new[i] = other(x[i], k, rng)
        for sign, at in (-1, n + 3 * x[i]), (1, n + 3 * new[i]):
            new[at] += sign
            new[at + 1] += sign * us[i]
            new[at + 2] += sign * vs[i]
            delta += explained(x, at) - explained(new, at)
        return Proposal(new, delta)

    start = rng.integers(k, size=n).tolist()
    return Problem(start + totals(start), energy, move, 1000, 1e7)


def duplicates(n: int, rng: Generator) -> Problem:
    """Group records by person, from noisy log-odds of a match. A record usually joins a lookalike."""
    person = rng.integers(max(3, n // 4), size=n)
    looks = rng.random((n, 2))[person] + rng.normal(0, 0.8 / n**0.5, (n, 2))
    close = nearest(apart(looks), 7)
    odds = {
        (min(i, j), max(i, j)): rng.normal(2 if person[i] == person[j] else -1.5, 2.5)
        for i in range(n)
        for j in close[i]
    }

    def regroup(x: list[int], rng: Generator) -> dict[int, int]:
        i = pick(n, rng)
        return {i: x[close[i][pick(7, rng)]] if rng.random() < 0.85 else pick(2 * n, rng)}

    return weighted(list(range(n)), odds, lambda a, b: -(a == b), regroup, 0.05, 15)


KINDS = [
    colouring,
    bisection,
    districts,
    satisfiability,
    sudoku,
    communities,
    place_names,
    stereo,
    four_colours,
    registers,
    spin_glass,
    k_means,
    duplicates,
]
