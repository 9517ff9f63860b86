"""Fifteen more kinds of simulated problem, nearer to life, on which `anneal` was tuned."""

import itertools
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.kinds import Problem, changed, graph, nudge, pick, relabel, swap
from sa_course import Proposal


def summed(
    start: list[Any],
    term: Callable[[list[Any], int], float],
    touched: list[list[int]],
    changes: Callable[[list[Any], Generator], dict[int, Any]],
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


def dealt(items: Iterable[int], hands: int) -> list[list[int]]:
    pack = list(items)
    return [pack[k::hands] for k in range(hands)]


def swap_among(sets: list[list[int]]) -> Callable[[list[Any], Generator], dict[int, Any]]:
    def changes(x: list[Any], rng: Generator) -> dict[int, Any]:
        places = sets[pick(len(sets), rng)]
        a, b = divmod(pick(len(places) * (len(places) - 1), rng), len(places) - 1)
        i, j = places[a], places[b + (b >= a)]
        return {i: x[j], j: x[i]}

    return changes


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
        label = (x[i] + 1 + pick(5, rng)) % 6
        ties = np.bincount(np.frombuffer(bytes(x), np.uint8), gains[i], 6)
        return Proposal(changed(x, {i: label}), 2 * float(ties[x[i]] - ties[label]))

    start = rng.integers(6, size=n).tolist()
    return Problem(
        start, lambda x: -float(gains[np.equal.outer(x, x)].sum()), move, 0.002 / n, 2 / n
    )


def roster(n: int, rng: Generator) -> Problem:
    """Nurses' week: off, early, late or night. A gap costs 10,000, a broken rule 1,000, a wish 1-5."""
    nurses = round(n / 7)
    need, dislike = round(nurses / 5), rng.choice([0, 0, 0, 1, 2, 5], (nurses, 7, 4)).tolist()

    def cost(x: list[int], k: int) -> int:
        if k < 7:
            day = x[k::7]
            return 10_000 * sum(max(0, need - day.count(shift)) for shift in (1, 2, 3))
        week = x[7 * (k - 7) : 7 * (k - 6)]
        unrested = sum(0 < b < a for a, b in itertools.pairwise(week))
        wishes = sum(map(list.__getitem__, dislike[k - 7], week))
        return 1000 * (unrested + max(0, 2 - week.count(0))) + wishes

    touched = [[i % 7, 7 + i // 7] for i in range(7 * nurses)]
    return summed([0] * 7 * nurses, cost, touched, relabel(4), 0.1, 30_000)


def school(n: int, rng: Generator) -> Problem:
    """Swap a class's lessons. A teacher in two rooms costs 1e6, twice in a day 10, a bad hour 0-3."""
    classes = max(2, round(n / 25))
    hours = min(5, round(n / classes / 5))
    week, teachers = 5 * hours, classes + 4
    dislike = rng.integers(4, size=(teachers, week)).tolist()
    # Deal out a week without clashes, so that there is one, and start from it sorted by teacher.
    solution = np.array([rng.permutation(teachers)[:classes] for _ in range(week)])
    start = np.sort(solution.T).ravel().tolist()

    def cost(x: list[int], k: int) -> int:
        if k < week:
            busy = x[k::week]
            return 1_000_000 * (classes - len(set(busy))) + sum([dislike[t][k] for t in busy])
        first = (k - week) * hours
        return 10 * (hours - len(set(x[first : first + hours])))

    touched = [[i % week, week + i // hours] for i in range(len(start))]
    weeks = [list(range(c * week, (c + 1) * week)) for c in range(classes)]
    return summed(start, cost, touched, swap_among(weeks), 0.1, 3e6)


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
    nearest, distance = km.argsort()[:, :8].tolist(), km.tolist()

    def cost(x: list[int], k: int) -> float:
        if k >= n:
            return rents[k - n] * x[k - n]
        for site in nearest[k]:
            if x[site]:
                return tonnes[k] * distance[k][site]
        return tonnes[k] * 300

    touched = [[n + i] + [k for k in range(n) if i in nearest[k]] for i in range(n)]
    return summed([1] * n, cost, touched, relabel(2), 300, 300_000)


def levelling(n: int, rng: Generator) -> Problem:
    """Start each task of a project within its window, for the least sum of squared daily crews."""
    days = 20 + n // 2
    lengths, crews = rng.integers(2, 11, n).tolist(), rng.integers(1, 9, n).tolist()
    earliest = rng.integers(days - 19, size=n).tolist()

    def shifted(load: list[int], task: int, day: int, sign: int) -> int:
        """Add a task to the load or take it off, and say how the sum of squares changes."""
        span, crew = slice(day, day + lengths[task]), sign * crews[task]
        before = load[span]
        load[span] = [people + crew for people in before]
        return crew * (2 * sum(before) + crew * lengths[task])

    # The state is the tasks' first days, followed by the crew on each day.
    def move(x: list[int], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        new[i] = earliest[i] + pick(11, rng)
        return Proposal(new, shifted(new, i, n + x[i], -1) + shifted(new, i, n + new[i], 1))

    start = earliest + [0] * days
    for task, day in enumerate(earliest):
        shifted(start, task, n + day, 1)
    return Problem(start, lambda x: sum(people**2 for people in x[n:]), move, 0.2, 2000)


def printers(n: int, rng: Generator) -> Problem:
    """Queue jobs on several presses, with a wash between inks, for the least mean wait in hours."""
    hours, inks = rng.lognormal(0, 0.7, n).tolist(), rng.integers(6, size=n).tolist()
    wash = (rng.uniform(0.25, 1.5, (6, 6)) * (1 - np.eye(6))).tolist()

    def wait(queue: list[int]) -> float:
        clock, total, ink = 0.0, 0.0, 0
        for job in queue:
            clock += wash[ink][inks[job]] + hours[job]
            total, ink = total + clock, inks[job]
        return total / n

    return grouped(dealt(range(n), max(2, n // 10)), wait, 0.005 / n, 50 / n)


def vans(n: int, rng: Generator) -> Problem:
    """Delivery rounds from one depot, in metres. Each parcel over a van's capacity adds 5 km."""
    places, fleet = np.vstack([rng.uniform(-1e4, 1e4, (n, 2)), [0, 0]]), max(3, n // 12)
    metres = np.linalg.norm(places[:, None] - places, axis=2).tolist()
    parcels = rng.integers(1, 10, n).tolist()
    capacity = math.ceil(1.15 * sum(parcels) / fleet)

    def length(stops: list[int]) -> float:
        total, load, here = 0.0, 0, n
        for stop in stops:
            total, load, here = total + metres[here][stop], load + parcels[stop], stop
        return total + metres[here][n] + 5000 * max(0, load - capacity)

    return grouped(dealt(range(n), fleet), length, 10, 50_000)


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

    def energy(x: list[int]) -> float:
        return sum(seconds[x[i - 1]][x[i]] for i in range(n))

    return Problem(list(range(n)), energy, move, 0.002, 3)


def deblurring(n: int, rng: Generator) -> Problem:
    """Real volts: recover a stepped signal from blurred, noisy readings, by a robust chi-squared."""
    levels = np.repeat(rng.uniform(0, 0.005, n // 8 + 1), 8)[:n]
    blurred = np.convolve(levels, [0.25, 0.5, 0.25], "valid")
    readings = (blurred + 1e-4 * rng.standard_t(3, n - 2)).tolist()

    def misfit(x: list[float], k: int) -> float:
        error = ((x[k] + 2 * x[k + 1] + x[k + 2]) / 4 - readings[k]) / 1e-4
        return 4 * math.log1p(error * error / 3) + min(abs(x[k + 1] - x[k]) / 1e-4, 6)

    touched = [list(range(max(0, i - 2), min(i + 1, n - 2))) for i in range(n)]
    return summed([sum(readings) / (n - 2)] * n, misfit, touched, nudge(5e-4), 0.003, 30)


def atoms(n: int, rng: Generator) -> Problem:
    """Real positions, in angstroms, of n / 2 argon atoms on a square: Lennard-Jones, in joules."""
    count = n // 2
    across = math.ceil(count**0.5)
    side = 5.0 * across

    def bonds(others: Any, at: Any) -> Any:
        gaps = others - at
        close = 3.4**2 / (gaps * gaps.conj()).real
        close *= close * close
        return 4 * 1.65e-21 * (close * (close - 1)).sum(axis=-1)

    def energy(x: list[complex]) -> float:
        return float(sum(bonds(np.array(x[:i]), x[i]) for i in range(1, count)))

    def move(x: list[complex], rng: Generator) -> Proposal:
        i = pick(count, rng)
        to = x[i] + complex(rng.random() - 0.5, rng.random() - 0.5)
        if not (0 <= to.real <= side and 0 <= to.imag <= side):
            return Proposal(changed(x, {i: to}), math.inf)
        before, after = bonds(np.array(x[:i] + x[i + 1 :], complex), np.array([[x[i]], [to]]))
        return Proposal(changed(x, {i: to}), float(after - before))

    grid = [5 * complex(*divmod(i, across)) + 2.5 + 2.5j for i in range(count)]
    return Problem(grid, energy, move, 3e-24, 1e-20)


def portfolio(n: int, rng: Generator) -> Problem:
    """Real shares of a fund, moved from asset to asset: risk less return, and a fee on each holding."""
    factors = rng.normal([0.15, 0, 0], 0.06, (n, 3))
    loadings, own = factors.tolist(), (rng.uniform(0.1, 0.4, n) ** 2).tolist()
    returns = (0.4 * factors[:, 0] + rng.normal(0, 0.01, n)).tolist()

    def holding(i: int, share: float) -> float:
        return 2 * own[i] * share**2 - returns[i] * share + 0.005 / n * (share > 0)

    # The state is the shares, followed by the fund's exposure to each of three factors.
    def energy(x: list[float]) -> float:
        return sum(map(holding, range(n), x)) + 2 * float(np.sum((x[:n] @ factors) ** 2))

    def move(x: list[float], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        j, sold = (i + 1 + pick(n - 1, rng)) % n, min(x[i], rng.random() / n)
        new[i], new[j] = x[i] - sold, x[j] + sold
        delta = holding(i, new[i]) - holding(i, x[i]) + holding(j, new[j]) - holding(j, x[j])
        for k in range(3):
            new[n + k] += sold * (loadings[j][k] - loadings[i][k])
            delta += 2 * (new[n + k] ** 2 - x[n + k] ** 2)
        return Proposal(new, delta)

    return Problem([1 / n] * n + factors.mean(axis=0).tolist(), energy, move, 3e-6 / n, 0.1 / n)


def survey(n: int, rng: Generator) -> Problem:
    """Real positions of n / 2 sensors, in metres, from noisy ranges to neighbours and a few GPS fixes."""
    count = n // 2
    side = 30 * count**0.5
    truth = rng.uniform(0, side, count) + 1j * rng.uniform(0, side, count)
    apart = abs(truth[:, None] - truth)
    near = apart.argsort().argsort() <= 5
    near = (near | near.T) & (apart > 0)
    noise = np.triu(rng.normal(0, 1, (count, count)))
    ranges, fixes = (apart + noise + noise.T).tolist(), truth[: 3 + count // 10].tolist()
    neighbours = [np.flatnonzero(row).tolist() for row in near]

    def misfit(x: list[complex], i: int, weight: float = 1) -> float:
        error = sum([(abs(x[i] - x[j]) - ranges[i][j]) ** 2 for j in neighbours[i]])
        return weight * error + (abs(x[i] - fixes[i]) ** 2 if i < len(fixes) else 0)

    def move(x: list[complex], rng: Generator) -> Proposal:
        i = pick(count, rng)
        new = changed(x, {i: x[i] + complex(rng.normal(0, 5), rng.normal(0, 5))})
        return Proposal(new, misfit(new, i) - misfit(x, i))

    start = (rng.uniform(0, side, count) + 1j * rng.uniform(0, side, count)).tolist()
    return Problem(start, lambda x: sum(misfit(x, i, 0.5) for i in range(count)), move, 0.1, 30_000)


MORE = [
    sudoku,
    communities,
    roster,
    school,
    wedding,
    lorries,
    warehouses,
    levelling,
    printers,
    vans,
    plotter,
    deblurring,
    atoms,
    portfolio,
    survey,
]
