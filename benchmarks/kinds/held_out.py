"""Fourteen further kinds of problem, written without sight of `anneal`'s automatic temperatures."""

import itertools
import math
import operator
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.kinds.parts import Problem, changed, pick, swap
from sa_course import Proposal

# Colouring or labelling


def map_labels(n: int, rng: Generator) -> Problem:
    """Put each town's name at one of four corners, for the least overlap in square pixels."""
    towns, widths = rng.uniform(0, 42 * n**0.5, (n, 2)), 7 * rng.integers(4, 13, n)
    # Box 4 * i + c is name i at corner c. Map makers like the first corner best.
    left = (towns[:, :1] - np.outer(widths, [0, 1, 0, 1])).ravel()
    bottom = (towns[:, 1:] - [0, 0, 14, 14]).ravel()
    right, ugliness = left + widths.repeat(4), [0, 10, 20, 30]
    across = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    areas = across.clip(0) * (14 - abs(bottom[:, None] - bottom)).clip(0)
    overlaps = [
        [(*divmod(b, 4), float(row[b])) for b in np.flatnonzero(row).tolist() if b // 4 != a // 4]
        for a, row in enumerate(areas)
    ]

    def hidden(x: list[int], i: int) -> float:
        return sum([area for j, corner, area in overlaps[4 * i + x[i]] if x[j] == corner])

    def energy(x: list[int]) -> float:
        return sum(hidden(x, i) / 2 + ugliness[x[i]] for i in range(n))

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        new = changed(x, {i: (x[i] + 1 + pick(3, rng)) % 4})
        return Proposal(new, hidden(new, i) - hidden(x, i) + ugliness[new[i]] - ugliness[x[i]])

    return Problem([0] * n, energy, move, 1, 500)


def radio_cells(n: int, rng: Generator) -> Problem:
    """Give Wi-Fi points one of four channels, for the least interference in milliwatts."""
    points = rng.uniform(0, 12 * n**0.5, (n, 2))
    metres = np.linalg.norm(points[:, None] - points, axis=2)
    walls = np.triu(rng.normal(0, 4, (n, n)))
    dbm = -25 - 30 * np.log10(np.hypot(metres, 5)) + walls + walls.T
    heard = [
        [(j, 10 ** (level / 10)) for j, level in enumerate(row) if level > -72 and j != i]
        for i, row in enumerate(dbm.tolist())
    ]

    def noise(x: list[int], i: int, channel: int) -> float:
        return sum([power for j, power in heard[i] if x[j] == channel])

    def energy(x: list[int]) -> float:
        return sum(noise(x, i, x[i]) for i in range(n))

    def move(x: list[int], rng: Generator) -> Proposal:
        i, channel = divmod(pick(4 * n, rng), 4)
        return Proposal(changed(x, {i: channel}), 2 * (noise(x, i, channel) - noise(x, i, x[i])))

    return Problem(rng.integers(4, size=n).tolist(), energy, move, 1e-8, 2e-5)


# Timetabling with huge penalties


def conference(n: int, rng: Generator) -> Problem:
    """Swap talks in parallel tracks. An absent speaker costs 1e6, a fan who must choose 1."""
    tracks = 3 if n < 100 else 8
    slots = round(n / tracks)
    talks = slots * tracks
    speakers, topics = rng.integers(2 * talks // 3, size=talks), rng.integers(tracks, size=talks)
    tastes = rng.integers(tracks, size=(300, 1))
    appeal = np.where(tastes == topics, 0.3, 0.04) * rng.lognormal(0, 0.5, talks)
    stars = rng.random((300, talks)) < appeal
    clashes = stars.T.astype(int) @ stars + 1_000_000 * np.equal.outer(speakers, speakers)
    np.fill_diagonal(clashes, 0)
    clash, away = clashes.tolist(), (rng.random((talks, slots)) < 0.15)[speakers].tolist()

    def cost(x: list[int], place: int, weight: float = 1) -> float:
        talk, slot = x[place], place // tracks
        rivals = x[slot * tracks : (slot + 1) * tracks]
        return weight * sum(map(clash[talk].__getitem__, rivals)) + 1e6 * away[talk][slot]

    def move(x: list[int], rng: Generator) -> Proposal:
        new = changed(x, places := swap(x, rng))
        return Proposal(new, sum(cost(new, place) - cost(x, place) for place in places))

    start = np.argsort(topics, kind="stable").tolist()
    return Problem(start, lambda x: sum(cost(x, p, 0.5) for p in range(talks)), move, 0.3, 1e6)


def lectures(n: int, rng: Generator) -> Problem:
    """A period and room for each lecture. A clash costs 50,000; gaps, crowds, bad hours less."""
    periods, rooms, cohorts = 20, math.ceil(n / 15), max(2, round(n / 12))
    cohort, teacher = (rng.permutation(n) % cohorts).tolist(), rng.permutation(n) % (n // 4)
    sizes, seats = rng.lognormal(3.7, 0.5, n).astype(int), np.linspace(120, 35, rooms).astype(int)
    standing, dislike = (sizes[:, None] - seats).clip(0), rng.integers(6, size=(n // 4, periods))
    own = (dislike[teacher][:, :, None] + standing[:, None]).reshape(n, -1).tolist()
    classmates = [[j for j in range(n) if j != i and cohort[j] == cohort[i]] for i in range(n)]
    taught = [[j for j in range(n) if j != i and teacher[j] == teacher[i]] for i in range(n)]
    # What a cohort pays for two of its lectures, in a week of five days with four periods each.
    pair = [
        [
            50_000 if a == b else 4 * (abs(a - b) - 1) * (a // 4 == b // 4)
            for b in range(periods)
            for _ in range(rooms)
        ]
        for a in range(periods)
    ]

    def shared(x: list[int], i: int) -> int:
        period = x[i] // rooms
        double = x.count(x[i]) - 1 + sum([x[j] // rooms == period for j in taught[i]])
        costs = pair[period]
        return 50_000 * double + sum([costs[x[j]] for j in classmates[i]])

    def energy(x: list[int]) -> float:
        return sum(shared(x, i) / 2 + own[i][x[i]] for i in range(n))

    def move(x: list[int], rng: Generator) -> Proposal:
        i, booking = divmod(pick(n * periods * rooms, rng), periods * rooms)
        new = changed(x, {i: booking})
        return Proposal(new, shared(new, i) - shared(x, i) + own[i][booking] - own[i][x[i]])

    return Problem(rng.integers(periods * rooms, size=n).tolist(), energy, move, 0.3, 50_000)


# Assignment


def projects(n: int, rng: Generator) -> Problem:
    """Give students one of their six choices: rank squared, and 50 for each place over a quota."""
    offered = round(n / 2.5)
    fame = rng.lognormal(0, 0.7, offered)
    choices = [rng.choice(offered, 6, replace=False, p=fame / fame.sum()) for _ in range(n)]
    ranks = [{int(project): k + 1 for k, project in enumerate(row)} for row in choices]
    lists, quotas = [list(row) for row in ranks], (2 + rng.permutation(offered) % 3).tolist()

    def energy(x: list[int]) -> float:
        over = sum(max(0, x.count(project) - quota) for project, quota in enumerate(quotas))
        return 50 * over + sum(ranks[i][project] ** 2 for i, project in enumerate(x))

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(n, rng)
        old = x[i]
        to = lists[i][(ranks[i][old] + pick(5, rng)) % 6]
        over = (x.count(to) >= quotas[to]) - (x.count(old) > quotas[old])
        return Proposal(changed(x, {i: to}), 50 * over + ranks[i][to] ** 2 - ranks[i][old] ** 2)

    return Problem([row[0] for row in lists], energy, move, 0.3, 60)


def slotting(n: int, rng: Generator) -> Problem:
    """Swap goods between a store's shelves, for the fewest kilometres that pickers walk a year."""
    aisle, depth = np.divmod(np.arange(n), round(1.5 * n**0.5))
    ends = np.minimum(depth[:, None] + depth + 2, 2 * depth.max() + 2 - depth[:, None] - depth)
    along = np.where(aisle[:, None] == aisle, abs(depth[:, None] - depth), ends)
    km = ((3 * abs(aisle[:, None] - aisle) + 1.2 * along) / 1000).tolist()
    to_desk = ((3 * aisle + 1.2 * (depth + 1)) / 1000).tolist()
    sales = rng.lognormal(6, 1, n)
    together = np.zeros((n, n))
    for i in range(n):
        partners = rng.choice(n, 3, replace=False)
        together[i, partners] = rng.uniform(0.2, 1, 3) * np.minimum(sales[i], sales[partners])
    np.fill_diagonal(together, 0)
    trips = [[(j, t) for j, t in enumerate(row) if t] for row in (together + together.T).tolist()]
    orders = sales.tolist()

    def walk(x: list[int], i: int, weight: float = 1) -> float:
        row = km[x[i]]
        return orders[i] * to_desk[x[i]] + weight * sum([t * row[x[j]] for j, t in trips[i]])

    def move(x: list[int], rng: Generator) -> Proposal:
        new = changed(x, goods := swap(x, rng))
        return Proposal(new, sum(walk(new, i) - walk(x, i) for i in goods))

    start = rng.permutation(n).tolist()
    return Problem(start, lambda x: sum(walk(x, i, 0.5) for i in range(n)), move, 0.05, 50)


# Knapsack or covering


def reserves(n: int, rng: Generator) -> Problem:
    """Buy land to hold 30% of each species' habitat: dollars for plots, boundary and shortfall."""
    side, species = round(n**0.5), 6 + n // 15
    plots = side * side
    cells = np.array([divmod(i, side) for i in range(plots)])
    prices = rng.lognormal(math.log(40_000), 0.5, plots).tolist()
    apart = np.linalg.norm(cells[:, None] - rng.uniform(0, side - 1, (species, 2)), axis=2)
    ranges = side * rng.uniform(0.2, 0.45, species)
    habitat = rng.integers(5, 100, (plots, species)) * (apart < ranges)
    targets = (0.3 * habitat.sum(axis=0)).tolist()
    homes = [[(s, area) for s, area in enumerate(row) if area] for row in habitat.tolist()]
    beside = [np.flatnonzero(abs(cells - cell).sum(axis=1) == 1).tolist() for cell in cells]

    def fine(s: int, hectares: int) -> float:
        return 3000 * max(0, targets[s] - hectares)

    # The state is whether each plot is bought, followed by the hectares held for each species.
    def energy(x: list[int]) -> float:
        bought = [i for i in range(plots) if x[i]]
        land = sum(prices[i] + 8000 * (4 - sum(x[j] for j in beside[i])) for i in bought)
        return land + sum(map(fine, range(species), (x[:plots] @ habitat).tolist()))

    def move(x: list[int], rng: Generator) -> Proposal:
        i = pick(plots, rng)
        new, sign = changed(x, {i: 1 - x[i]}), 1 - 2 * x[i]
        delta = sign * (prices[i] + 8000 * (4 - 2 * sum([x[j] for j in beside[i]])))
        for s, area in homes[i]:
            new[plots + s] += sign * area
            delta += fine(s, new[plots + s]) - fine(s, x[plots + s])
        return Proposal(new, delta)

    start = (rng.random(plots) < 0.3).astype(int)
    return Problem(start.tolist() + (start @ habitat).tolist(), energy, move, 500, 300_000)


def budgeting(n: int, rng: Generator) -> Problem:
    """Fund schemes within five yearly budgets, for the most value in millions. None may overrun."""
    outlays = (rng.lognormal(6, 0.6, (n, 1)) * rng.uniform(0.1, 1, (n, 5))).astype(int)
    values = (outlays.sum(axis=1) * rng.uniform(0.1, 0.4, n) / 1000).tolist()
    spending, budgets = outlays.tolist(), (0.35 * outlays.sum(axis=0)).astype(int).tolist()

    # The state is whether each scheme is funded, followed by the thousands left in each year.
    def energy(x: list[int]) -> float:
        return -sum(itertools.compress(values, x)) if min(x[n:]) >= 0 else math.inf

    def move(x: list[int], rng: Generator) -> Proposal:
        """Add or drop a scheme, or exchange two. A move that overruns leaves the plan as it was."""
        i, j = divmod(pick(n * n, rng), n)
        new, delta = x[:], 0.0
        for k in (i, j) if x[i] != x[j] else (i,):
            new[k] = 1 - x[k]
            new[n:] = map(operator.add if x[k] else operator.sub, new[n:], spending[k])
            delta += values[k] * (2 * x[k] - 1)
        return Proposal(new, delta) if min(new[n:]) >= 0 else Proposal(x[:], 0.0)

    return Problem([0] * n + budgets, energy, move, 0.002, 0.5)


# Scheduling


def car_line(n: int, rng: Generator) -> Problem:
    """Order a day's cars for the fewest overloads of five stations, each able to fit p in q."""
    limits = [(1, 2), (2, 3), (1, 3), (2, 5), (1, 5)]
    options = np.array([rng.permutation(n) < round((0.9 * n + 3) * p / q) for p, q in limits])
    cars = options.T @ 2 ** np.arange(5)
    # For each station and each run of nine cars, the overload of the windows round the middle one.
    excess = [
        [
            sum(max(0, (run >> k & 2**q - 1).bit_count() - p) for k in range(5 - q, 5))
            for run in range(512)
        ]
        for p, q in limits
    ]
    # A car's options lie nine bits apart, so that a run of cars fits in one number.
    spread = [sum((car >> s & 1) << 9 * s for s in range(5)) for car in range(32)]

    # The state is the cars' options as bits, with four empty places at each end of the line.
    def energy(x: list[int]) -> float:
        return sum(
            max(0, sum(car >> s & 1 for car in x[k : k + q]) - p)
            for s, (p, q) in enumerate(limits)
            for k in range(len(x))
        )

    def replace(x: list[int], place: int, car: int) -> int:
        """Put a car in a place, and say how the overloads change."""
        before = 0
        for other in x[place - 4 : place + 5]:
            before = 2 * before + spread[other]
        after, delta = before ^ spread[x[place] ^ car] << 4, 0
        for table in excess:
            delta += table[after & 511] - table[before & 511]
            before, after = before >> 9, after >> 9
        x[place] = car
        return delta

    def move(x: list[int], rng: Generator) -> Proposal:
        new, (i, j) = x[:], divmod(pick(n * n, rng), n)
        return Proposal(new, replace(new, i + 4, x[j + 4]) + replace(new, j + 4, x[i + 4]))

    return Problem([0] * 4 + sorted(cars.tolist()) + [0] * 4, energy, move, 0.05, 3)


def cluster(n: int, rng: Generator) -> Problem:
    """Move or swap batch jobs among unlike servers, so that the last ends in the fewest seconds."""
    servers = round(n**0.5 * 0.8)
    work, speeds = rng.lognormal(6, 0.8, (n, 1)), rng.choice([1, 1.5, 2], servers)
    seconds = np.ceil(work / speeds * rng.uniform(0.7, 1.3, (n, servers))).astype(int).tolist()

    def loads(x: list[int]) -> list[int]:
        return [sum(seconds[i][s] for i in range(n) if x[i] == s) for s in range(servers)]

    # The state is each job's server, followed by each server's load.
    def move(x: list[int], rng: Generator) -> Proposal:
        new, (i, j) = x[:], divmod(pick(n * n, rng), n)
        changes = {i: x[j], j: x[i]} if rng.random() < 0.5 else {i: pick(servers, rng)}
        for job, server in changes.items():
            new[job] = server
            new[n + x[job]] -= seconds[job][x[job]]
            new[n + server] += seconds[job][server]
        return Proposal(new, max(new[n:]) - max(x[n:]))

    start = [i % servers for i in range(n)]
    return Problem(start + loads(start), lambda x: max(loads(x)), move, 0.3, 500)


# Tours or routing


def field_trip(n: int, rng: Generator) -> Problem:
    """Shorten a nearest-neighbour round of clustered sampling sites, in minutes, by reversals."""
    valleys = rng.uniform(0, 200, (3 + n // 25, 2))
    sites = valleys[rng.integers(len(valleys), size=n)] + rng.normal(0, 9, (n, 2))
    bends = np.triu(rng.uniform(1.2, 1.5, (n, n)), 1)
    minutes = (np.linalg.norm(sites[:, None] - sites, axis=2) * (bends + bends.T)).tolist()
    start, left = [0], list(range(1, n))
    while left:
        start.append(min(left, key=minutes[start[-1]].__getitem__))
        left.remove(start[-1])

    def energy(x: list[int]) -> float:
        return sum(minutes[a][b] for a, b in itertools.pairwise(x))

    def move(x: list[int], rng: Generator) -> Proposal:
        i, j = sorted((1 + pick(n - 1, rng), 1 + pick(n - 1, rng)))
        new, before, after = x[:], minutes[x[i - 1]], minutes[x[j + 1]]
        new[i : j + 1] = x[j : i - 1 : -1]
        return Proposal(new, before[x[j]] + after[x[i]] - before[x[i]] - after[x[j]])

    return Problem([*start, 0], energy, move, 0.1, 40)


def sales_round(n: int, rng: Generator) -> Problem:
    """Add, drop or reorder calls on shops, for the most pence of profit after mileage."""
    places = np.vstack([rng.uniform(0, 6 * n**0.5, (n, 2)), [3 * n**0.5] * 2])
    fare = np.rint(45 * np.abs(places[:, None] - places).sum(axis=2)).astype(int).tolist()
    profits = rng.lognormal(5.6, 0.8, n).astype(int).tolist()

    def call(x: list[int], place: int, shop: int) -> int:
        a, b = x[place - 1], x[place]
        return fare[a][shop] + fare[shop][b] - fare[a][b] - profits[shop]

    # The state is the shops called on, in order, with the office at each end.
    def energy(x: list[int]) -> float:
        return sum(fare[a][b] for a, b in itertools.pairwise(x)) - sum(profits[s] for s in x[1:-1])

    def move(x: list[int], rng: Generator) -> Proposal:
        new, shop, place = x[:], pick(n, rng), 1 + pick(len(x) - 1, rng)
        if shop not in x:
            new.insert(place, shop)
            return Proposal(new, call(x, place, shop))
        here = x.index(shop)
        if rng.random() < 0.3:
            del new[here]
            return Proposal(new, -call(new, here, shop))
        i, j = sorted((here, min(place, len(x) - 2)))
        new[i : j + 1] = x[j : i - 1 : -1]
        before, after = fare[x[i - 1]], fare[x[j + 1]]
        return Proposal(new, before[x[j]] + after[x[i]] - before[x[i]] - after[x[j]])

    return Problem([n, *range(n), n], energy, move, 5, 1500)


# Real numbers


def spectrum(n: int, rng: Generator) -> Problem:
    """Fit the height, centre and width of n / 3 overlapping peaks to counts, by least squares."""
    peaks = n // 3
    guesses, offsets = 24 + 12 * np.arange(peaks), np.arange(-24.0, 25)
    bounds = [(0, 5000), (-10, 10), (1, 6)]
    steps = [60, 0.6, 0.3]

    def peak(height: float, shift: float, width: float) -> Any:
        return height * np.exp((offsets - shift) ** 2 * (-0.5 / width**2))

    def model(rows: list[Any]) -> Any:
        total = np.full(12 * peaks + 37, 50.0)
        for guess, row in zip(guesses, rows, strict=True):
            total[guess - 24 : guess + 25] += peak(*row[:3])
        return total

    truth = rng.uniform([100, -5, 1.5], [1500, 5, 4.5], (peaks, 3)).tolist()
    counts = rng.poisson(model(truth))

    # The state is each peak's three numbers and its curve, followed by the residuals.
    def move(x: list[Any], rng: Generator) -> Proposal:
        i, k = divmod(pick(3 * peaks, rng), 3)
        *numbers, curve = x[i]
        numbers[k] = min(max(numbers[k] + rng.normal(0, steps[k]), bounds[k][0]), bounds[k][1])
        redrawn, residuals, span = peak(*numbers), x[-1].copy(), slice(12 * i, 12 * i + 49)
        before, after = x[-1][span], residuals[span]
        after += redrawn - curve
        new = changed(x, {i: (*numbers, redrawn), peaks: residuals})
        return Proposal(new, float(after.dot(after) - before.dot(before)))

    start: list[Any] = [(500.0, 0.0, 3.0, peak(500, 0, 3))] * peaks
    start.append(model(start) - counts)
    return Problem(start, lambda x: float(((model(x[:-1]) - counts) ** 2).sum()), move, 10, 1e6)


def dispatch(n: int, rng: Generator) -> Problem:
    """Real megawatts, shifted between generators: dollars an hour for fuel, with valve ripples."""
    most = rng.choice([120, 200, 300, 500], n) * rng.uniform(0.9, 1.1, n)
    low, high = (0.3 * most).tolist(), most.tolist()
    linear, square = rng.uniform(6.5, 10, n).tolist(), (rng.uniform(0.3, 2, n) / most).tolist()
    ripple, rate = (60 + 0.5 * most).tolist(), (rng.uniform(10, 18, n) / most).tolist()

    def fuel(i: int, power: float) -> float:
        valves = abs(ripple[i] * math.sin(rate[i] * (power - low[i])))
        return 300 + linear[i] * power + square[i] * power**2 + valves

    def move(x: list[float], rng: Generator) -> Proposal:
        i = pick(n, rng)
        j = (i + 1 + pick(n - 1, rng)) % n
        shift = min(abs(rng.normal(0, 30)), high[i] - x[i], x[j] - low[j])
        new = changed(x, {i: x[i] + shift, j: x[j] - shift})
        return Proposal(new, fuel(i, new[i]) - fuel(i, x[i]) + fuel(j, new[j]) - fuel(j, x[j]))

    return Problem((0.75 * most).tolist(), lambda x: sum(map(fuel, range(n), x)), move, 0.3, 500)


KINDS = [
    map_labels,
    radio_cells,
    conference,
    lectures,
    projects,
    slotting,
    reserves,
    budgeting,
    car_line,
    cluster,
    field_trip,
    sales_round,
    spectrum,
    dispatch,
]
