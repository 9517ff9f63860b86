"""Timetables, where a broken rule costs far more than any preference."""

import itertools
import math
from collections import Counter

import numpy as np
from numpy.random import Generator

from benchmarks.kinds.parts import (
    Problem,
    changed,
    free,
    graph,
    holders,
    linked,
    other,
    pairwise,
    pick,
    relabel,
    some,
    summed,
    swap,
    swap_among,
    two,
    weighted,
)
from sa_course import Proposal


def timetable(n: int, rng: Generator) -> Problem:
    """Exams in six slots. A clash costs 100,000, successive slots 2, and an unloved slot up to 5."""
    dislike, cost = (5 * rng.random((n, 6))).tolist(), [100_000, 2, 0, 0, 0, 0]
    own, shared = (lambda i, slot: dislike[i][slot]), (lambda a, b: cost[abs(a - b)])
    return pairwise([0] * n, own, shared, graph(n, 8, rng), relabel(6), 0.1, 30_000)


def frequencies(n: int, rng: Generator) -> Problem:
    """Eight channels for masts. Neighbours on one cost 10,000, and on close ones a little."""
    cost = [10_000, 9, 3, 1, 0, 0, 0, 0]
    shared = lambda a, b: cost[abs(a - b)]  # noqa: E731
    return pairwise([0] * n, free, shared, graph(n, 7, rng), relabel(8), 0.1, 3000)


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
        new = changed(x, {i: other(x[i], 8, rng)})
        count = bytes(x).count
        return Proposal(new, night(new, i) - night(x, i) + 4 * (count(new[i]) - count(x[i]) + 1))

    return Problem([i % 8 for i in range(n)], energy, move, 0.2, 1e7)


def exams(n: int, rng: Generator) -> Problem:
    """Carter's proximity cost per student, and 1,000 for each student's clash, from a greedy start."""
    students, slots, shared = 6 * n, min(12, 9 + n // 10), Counter()
    for _ in range(students):
        first = int(rng.integers(n))
        taken = sorted({(first + int(step)) % n for step in rng.normal(0, 3, 3).round()})
        shared.update(itertools.combinations(taken, 2))
    cost = [1000.0] + [c / students for c in (16, 8, 4, 2, 1)] + [0.0] * slots
    start, near = [-1] * n, linked(n, shared)
    for i in sorted(range(n), key=lambda i: -len(near[i])):
        start[i] = min(range(slots), key=lambda s: sum(c for j, c in near[i] if start[j] == s))
    return weighted(start, shared, lambda a, b: cost[abs(a - b)], relabel(slots), 0.05 / n, 3000)


def lectures(n: int, rng: Generator) -> Problem:
    """Swap cells of a room-by-period grid, a fifth of them empty. Clashes cost 5,000, comfort 1-100."""
    periods = 5 if n < 20 else 10 if n < 80 else 20
    rooms = math.ceil(1.25 * n / periods)
    seats = np.sort(rng.lognormal(4.2, 0.5, rooms)).round()
    standing = (rng.lognormal(3.9, 0.5, (n, 1)).round() - seats).clip(0, 100)
    barred = 5000 * (rng.random((n, periods)) < 0.15) + 2 * (np.arange(periods) % 5 == 4)
    standing, barred = standing.astype(int).tolist(), barred.tolist()
    cohort = rng.permutation(n) // (periods * 3 // 5)
    teacher = rng.permutation(n) // 3
    clash = (cohort[:, None] == cohort) | (teacher[:, None] == teacher)
    clash = (5000 * (clash & ~np.eye(n, dtype=bool))).tolist()

    def cost(x: list[int], cell: int, weight: int = 2) -> int:
        """Twice the cost of a cell, with its clashes counted in full or by half."""
        lecture, period = x[cell], cell // rooms
        if lecture < 0:
            return 0
        total, row = 2 * (standing[lecture][cell % rooms] + barred[lecture][period]), clash[lecture]
        for k in range(period * rooms, (period + 1) * rooms):
            if x[k] >= 0:
                total += weight * row[x[k]]
        return total

    def move(x: list[int], rng: Generator) -> Proposal:
        a, b = two(len(x), rng)
        new = changed(x, {a: x[b], b: x[a]})
        return Proposal(new, (cost(new, a) + cost(new, b) - cost(x, a) - cost(x, b)) // 2)

    def energy(x: list[int]) -> int:
        return sum(cost(x, cell, 1) for cell in range(len(x))) // 2

    start = list(range(n)) + [-1] * (rooms * periods - n)
    return Problem(start, energy, move, 0.2, 20_000)


def league(n: int, rng: Generator) -> Problem:
    """Give a round robin's games a week and a host. Two games in a week cost 10,000, a break 1."""
    teams = round(0.5 + (2 * n) ** 0.5)
    games = [(a, b) for a in range(teams) for b in range(a)]
    count, weeks = len(games), teams + 1 + teams // 8
    unwanted = rng.choice([0, 0, 0, 3], (teams, weeks)).tolist()

    def cell(team: int, week: int) -> int:
        return count + 2 * (team * (weeks + 1) + week)

    def book(x: list[int], game: int, choice: int, sign: int) -> int:
        """Add a game to the diaries or take it out, and return the change of cost."""
        week, host = divmod(choice, 2)
        cost = unwanted[games[game][host]][week]
        for away in 0, 1:
            at = cell(games[game][host ^ away], week)
            others = x[at] + x[at + 1] - (sign < 0)
            cost += 10_000 * others + x[at + away + 2] + (x[at + away - 2] if week else 0)
            x[at + away] += sign
        return sign * cost

    def booked(x: list[int]) -> tuple[list[int], int]:
        state = x[:count] + [0] * (2 * teams * (weeks + 1))
        return state, sum(book(state, game, x[game], 1) for game in range(count))

    # The state is 2 * week + host for each game, followed by each team's weekly home and away counts.
    def move(x: list[int], rng: Generator) -> Proposal:
        game, new = pick(count, rng), x[:]
        new[game] = x[game] ^ 1 if rng.random() < 0.3 else pick(2 * weeks, rng)
        return Proposal(new, book(new, game, x[game], -1) + book(new, game, new[game], 1))

    start = booked(rng.integers(2 * weeks, size=count).tolist())[0]
    return Problem(start, lambda x: booked(x)[1], move, 0.1, 30_000)


def railway(n: int, rng: Generator) -> Problem:
    """Minutes past the hour for trains: passenger minutes of waiting, and 1e6 a minute of lost headway."""
    hidden, rules = rng.integers(60, size=n).tolist(), []
    for i in range(n):
        for step in some(8, 4, rng):
            j = (i + 1 + step) % n
            if 4 <= (hidden[j] - hidden[i]) % 60 <= 56:
                rules.append((i, j, 0, 0))
        for step in some(min(n - 1, 25), 2, rng):
            change, riders = int(rng.integers(60)), 1 + int(rng.lognormal(3.5, 1))
            rules.append((i, (i + 1 + step) % n, change, riders))

    def cost(x: list[int], k: int) -> int:
        i, j, change, riders = rules[k]
        gap = (x[j] - x[i] - change) % 60
        return riders * gap if riders else 1_000_000 * max(0, 4 - min(gap, 60 - gap))

    def retime(x: list[int], rng: Generator) -> dict[int, int]:
        i = pick(n, rng)
        step = 1 + pick(59, rng) if rng.random() < 0.3 else (-2, -1, 1, 2)[pick(4, rng)]
        return {i: (x[i] + step) % 60}

    return summed([0] * n, cost, holders(n, [rule[:2] for rule in rules]), retime, 2, 5e6)


def parents_evening(n: int, rng: Generator) -> Problem:
    """Ten-minute meetings in ten slots. A double booking costs 1e9, and each minute on site 1."""
    families = [list(range(i, min(n, i + 4))) for i in range(0, n, 4)]
    meetings = some(n, n, rng)
    diaries = families + [meetings[k : k + 7] for k in range(0, n, 7)]
    held = holders(n, diaries)
    arrives = rng.choice([0, 0, 2, 4], len(families)).tolist() + [0] * len(diaries)

    def cost(x: list[int], k: int) -> int:
        seen, faults, first, last = 0, 0, 10, 0
        for meeting in diaries[k]:
            slot = x[meeting]
            faults += (seen >> slot & 1) + (slot < arrives[k])
            seen, first, last = seen | 1 << slot, min(first, slot), max(last, slot)
        return 10**9 * faults + (10 if k < len(families) else 3) * (last - first + 1)

    def rebook(x: list[int], rng: Generator) -> dict[int, int]:
        i = pick(n, rng)
        if rng.random() < 0.5:
            return {i: other(x[i], 10, rng)}
        teacher = diaries[held[i][1]]
        j = teacher[pick(len(teacher), rng)]
        return {i: x[j], j: x[i]}

    return summed(rng.integers(10, size=n).tolist(), cost, held, rebook, 0.5, 1e9)


KINDS = [
    timetable,
    frequencies,
    roster,
    school,
    conference,
    on_call,
    exams,
    lectures,
    league,
    railway,
    parents_evening,
]
