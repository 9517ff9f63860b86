"""Fourteen further kinds of problem, written without sight of `anneal`'s automatic temperatures."""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.kinds import Problem, changed, pairwise, pick, relabel, swap
from benchmarks.more_kinds import summed
from sa_course import Proposal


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
        new[i] = (x[i] + 1 + pick(len(uses[i]) - 1, rng)) % len(uses[i])
        delta = own(i, new[i]) - own(i, x[i])
        for sign, choice in (-1, x[i]), (1, new[i]):
            for k, amount in uses[i][choice]:
                before = new[n + k]
                new[n + k] = after = before + sign * amount
                delta += cost(k, after) - cost(k, before)
        return Proposal(new, delta)

    return Problem([*start, *loads(start)], energy, move, *temperatures)


# Colouring or labelling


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
        new = changed(x, {i: (x[i] + 1 + pick(3, rng)) % 4})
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
    near = [[j for j, other in enumerate(cells) if math.dist(cell, other) == 1] for cell in cells]
    table, jump = costs.tolist(), [0, 10] + [20] * 6
    own, shared = (lambda i, depth: table[i][depth]), (lambda a, b: jump[abs(a - b)])
    return pairwise(costs.argmin(axis=1).tolist(), own, shared, near, relabel(8), 0.2, 150)


# Timetabling


def conference(n: int, rng: Generator) -> Problem:
    """Swap talks in five rooms. A speaker in two costs 50,000, a fan torn 1, a fan standing 0.2."""
    speakers, topics = rng.integers(2 * n // 3, size=n), rng.integers(6, size=n)
    torn = np.triu(rng.poisson(np.where(topics[:, None] == topics, 12, 2)), 1)
    clash = (torn + torn.T + 50_000 * (speakers[:, None] == speakers)).tolist()
    crowds = rng.lognormal(4, 0.6, (n, 1))
    standing = (0.2 * (crowds - [200, 120, 80, 50, 30]).clip(0)).tolist()

    def cost(x: list[int], slot: int) -> float:
        talks, total = x[5 * slot : 5 * slot + 5], 0.0
        for a, b in itertools.combinations(talks, 2):
            total += clash[a][b]
        return total + sum([standing[talk][room] for room, talk in enumerate(talks)])

    start = speakers.argsort(kind="stable").tolist()
    return summed(start, cost, [[i // 5] for i in range(n)], swap, 0.05, 100_000)


def on_call(n: int, rng: Generator) -> Problem:
    """One of eight doctors a night. Leave costs 1e7, two nights running 1e5, unfairness a little."""
    leave = (rng.random((n // 7 + 1, 8)) < 0.2).repeat(7, axis=0)[:n]
    leave[:, 0] &= ~leave.all(axis=1)
    dislike = (10**7 * leave + rng.choice([0, 0, 3, 10], (n, 8))).tolist()
    rest = {1: 10**5, 2: 20, 3: 5}
    near = [[(j, rest[abs(i - j)]) for j in range(n) if abs(i - j) in rest] for i in range(n)]

    def night(x: list[int], i: int, weight: float = 1) -> float:
        return dislike[i][x[i]] + weight * sum([cost for j, cost in near[i] if x[j] == x[i]])

    def energy(x: list[int]) -> float:
        unfair = sum((x.count(doctor) - n / 8) ** 2 for doctor in range(8))
        return 2 * unfair + sum(night(x, i, 0.5) for i in range(n))

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        new = changed(x, {i: (x[i] + 1 + pick(7, rng)) % 8})
        count = bytes(x).count
        return Proposal(new, night(new, i) - night(x, i) + 4 * (count(new[i]) - count(x[i]) + 1))

    return Problem([i % 8 for i in range(n)], energy, move, 0.2, 1e7)


# Assignment


def dissertations(n: int, rng: Generator) -> Problem:
    """Give students one of five ranked supervisors: rank squared, and 30 for each one over four."""
    staff = math.ceil(n / 3.6)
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
        i = pick(n, rng)
        j = (i + 1 + pick(n - 1, rng)) % n
        after = x[n] + (kilos[x[j]] - kilos[x[i]]) * (arms[i] - arms[j])
        return Proposal(changed(x, {i: x[j], j: x[i], n: after}), abs(after) - abs(x[n]))

    blades = list(range(n))
    return Problem([*blades, moment(blades)], lambda x: abs(moment(x)), move, 1e-4 / n, 0.05)


# Knapsack or covering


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


# Scheduling


def render_farm(n: int, rng: Generator) -> Problem:
    """Send jobs to unlike machines, so that the last one finishes in the fewest milliseconds."""
    machines = max(4, n // 16)
    work = rng.lognormal(11, 0.7, (n, 1)) * rng.uniform(0.7, 1.3, (n, machines))
    times = (work / rng.uniform(1, 2.5, machines)).astype(int).tolist()

    def finishes(x: list[int]) -> list[int]:
        return [sum(times[i][k] for i in range(n) if x[i] == k) for k in range(machines)]

    # The state is each job's machine, followed by each machine's finishing time.
    def move(x: list[int], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        new[i] = (x[i] + 1 + pick(machines - 1, rng)) % machines
        new[n + x[i]] -= times[i][x[i]]
        new[n + new[i]] += times[i][new[i]]
        return Proposal(new, max(new[n:]) - max(x[n:]))

    start = [i % machines for i in range(n)]
    return Problem(start + finishes(start), lambda x: max(finishes(x)), move, 50, 200_000)


def car_line(n: int, rng: Generator) -> Problem:
    """Order cars on a line, so that no station sees its option too often in a few cars running."""
    rules = [(1, 2), (2, 3), (1, 3), (2, 5)]  # At most p in any q.
    has = np.array([rng.permutation(n) < int(0.9 * n * p / q) for p, q in rules])
    options = (2 ** np.arange(4) @ has).tolist()
    # A car is four bits, one for each option. Tabulate the excess that ends each run of five cars.
    runs, excess = np.arange(16**5), np.zeros(16**5, int)
    for k, (p, q) in enumerate(rules):
        excess += np.maximum(0, sum(runs >> (4 * back + k) & 1 for back in range(q)) - p)
    table = excess.astype(np.uint8).tobytes()

    def overwork(cars: list[int]) -> int:
        run = total = 0
        for car in cars:
            run = (run << 4 | car) & 0xFFFFF
            total += table[run]
        return total

    def move(x: list[int], rng: Generator) -> Proposal:
        new, delta = x[:], 0
        for i, car in swap(x, rng).items():
            around = slice(max(0, i - 4), i + 5)
            delta -= overwork(new[around])
            new[i] = car
            delta += overwork(new[around])
        return Proposal(new, delta)

    return Problem(sorted(options), overwork, move, 0.05, 8)


# Tours or routing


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
    return loaded([0] * n, uses, 100, strain, lambda i, path: 0, 0.003 / n, 300 / n)


# Real numbers


def dispatch(n: int, rng: Generator) -> Problem:
    """Real megawatts, passed between generators with rippled fuel curves, in dollars an hour."""
    low = rng.uniform(30, 120, n).tolist()
    high = (low * rng.uniform(2.5, 5, n)).tolist()
    curves = rng.uniform([7, 0.0005, 100, 0.035], [11, 0.008, 300, 0.085], (n, 4)).tolist()

    def fuel(i: int, power: float) -> float:
        price, bend, ripple, pitch = curves[i]
        return (price + bend * power) * power + ripple * abs(math.sin(pitch * (power - low[i])))

    def move(x: list[float], rng: Generator) -> Proposal:
        i = pick(n, rng)
        j = (i + 1 + pick(n - 1, rng)) % n
        step = min(60 * rng.random(), x[i] - low[i], high[j] - x[j])
        new = changed(x, {i: x[i] - step, j: x[j] + step})
        return Proposal(new, fuel(i, new[i]) - fuel(i, x[i]) + fuel(j, new[j]) - fuel(j, x[j]))

    start = [0.4 * a + 0.6 * b for a, b in zip(low, high, strict=True)]
    return Problem(start, lambda x: sum(map(fuel, range(n), x)), move, 0.2, 1000)


def spectrum(n: int, rng: Generator) -> Problem:
    """Real heights, centres and widths of n / 3 peaks, three to a band, by least squares."""
    bands, channels = round(n / 9), np.arange(30.0)
    steps = [0.05, 1.0, 0.3]

    def peak(height: float, centre: float, width: float) -> Any:
        gaps = channels - centre
        return height * width**2 / (gaps * gaps + width**2)

    def curve(x: list[Any], band: int) -> Any:
        return sum(peak(*x[k : k + 3]) for k in range(9 * band, 9 * band + 9, 3))

    truth = rng.uniform([0.1, 3, 0.8], [0.8, 27, 2.5], (3 * bands, 3)).ravel().tolist()
    readings = [curve(truth, band) + rng.normal(0, 0.01, 30) for band in range(bands)]

    def energy(x: list[Any]) -> float:
        return sum(float(np.sum((curve(x, k) - readings[k]) ** 2)) for k in range(bands))

    # The state is the parameters, followed by each peak's shape and each band's residuals.
    def move(x: list[Any], rng: Generator) -> Proposal:
        i, new = pick(9 * bands, rng), x[:]
        new[i] += steps[i % 3] * (2 * rng.random() - 1)
        if not 0 < new[i] < (1.5, 30, 6)[i % 3]:
            return Proposal(x, 0)
        first, shape, band = i - i % 3, 9 * bands + i // 3, 12 * bands + i // 9
        new[shape] = peak(*new[first : first + 3])
        new[band] = errors = x[band] + new[shape] - x[shape]
        return Proposal(new, float(errors.dot(errors) - x[band].dot(x[band])))

    guess = [0.3, 7.5, 1.5, 0.3, 15, 1.5, 0.3, 22.5, 1.5] * bands
    shapes = [peak(*guess[k : k + 3]) for k in range(0, 9 * bands, 3)]
    residuals = [curve(guess, band) - readings[band] for band in range(bands)]
    return Problem(guess + shapes + residuals, energy, move, 3e-7, 2)


HELD_OUT = [
    place_names,
    stereo,
    conference,
    on_call,
    dissertations,
    turbine,
    budget,
    smoke_tests,
    render_farm,
    car_line,
    picker,
    backbone,
    dispatch,
    spectrum,
]
