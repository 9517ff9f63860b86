"""Scheduling: the order, machine or time of each job."""

import itertools
import math

import numpy as np
from numpy.random import Generator

from benchmarks.kinds.parts import Problem, changed, dealt, grouped, other, pick, some, swap, two
from sa_course import Proposal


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
        new[i] = other(x[i], machines, rng)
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


def flow_shop(n: int, rng: Generator) -> Problem:
    """The makespan of four machines in series, by moving one job. A proposal passes over all jobs."""
    ta, tb, tc, td = rng.integers(1, 100, (4, n)).tolist()

    def makespan(x: list[int]) -> int:
        a = b = c = d = 0
        for k in range(n):
            job = x[k]
            a += ta[job]
            b = max(a, b) + tb[job]
            c = max(b, c) + tc[job]
            d = max(c, d) + td[job]
        return d

    # The state is the order, followed by its makespan.
    def move(x: list[int], rng: Generator) -> Proposal:
        (i, j), new = two(n, rng), x[:]
        new.insert(j, new.pop(i))
        new[n] = makespan(new)
        return Proposal(new, new[n] - x[n])

    start = some(n, n, rng)
    return Problem(start + [makespan(start)], makespan, move, 0.2, 200)


def identical_machines(n: int, rng: Generator) -> Problem:
    """Move or swap jobs for the least variance of the machines' hours. All start on one machine."""
    machines = max(3, n // 6)
    seconds = (60 + rng.gamma(2, 2400, n)).astype(int).tolist()
    mean = sum(seconds) / machines

    def loads(x: list[int]) -> list[int]:
        totals = [0] * machines
        for i in range(n):
            totals[x[i]] += seconds[i]
        return totals

    def energy(x: list[int]) -> float:
        return sum(((load - mean) / 3600) ** 2 for load in loads(x)) / machines

    # The state is each job's machine, followed by the machines' loads.
    def move(x: list[int], rng: Generator) -> Proposal:
        (i, j), new = two(n, rng), x[:]
        a, b, amount = x[i], x[j], seconds[i]
        if a != b and rng.random() < 0.5:
            new[j], amount = a, amount - seconds[j]
        else:
            b = other(a, machines, rng)
        new[i] = b
        new[n + a] -= amount
        new[n + b] += amount
        return Proposal(new, 2 * amount * (amount + x[n + b] - x[n + a]) / 3600**2 / machines)

    start = [0] * n
    return Problem(start + loads(start), energy, move, 1e-5 / n, 50 / n)


def just_in_time(n: int, rng: Generator) -> Problem:
    """Pay for earliness and tardiness on one machine. Start by due date, and swap adjacent jobs."""
    minutes = rng.integers(5, 120, n).tolist()
    early, late = rng.uniform(0.02, 0.2, n).tolist(), rng.lognormal(-0.7, 0.9, n).tolist()
    rushes = rng.uniform(0.1, 0.9, max(2, n // 12)) * sum(minutes)
    due = (rng.choice(rushes, n) + rng.normal(0, 120, n)).astype(int).tolist()

    def fine(job: int, end: int) -> float:
        return late[job] * (end - due[job]) if end > due[job] else early[job] * (due[job] - end)

    def ends(x: list[int]) -> list[int]:
        return list(itertools.accumulate(minutes[job] for job in x[:n]))

    # The state is the order, followed by the time at which each place ends.
    def move(x: list[int], rng: Generator) -> Proposal:
        i, new = pick(n - 1, rng), x[:]
        a, b, last = x[i], x[i + 1], x[n + i + 1]
        new[i], new[i + 1], new[n + i] = b, a, last - minutes[a]
        return Proposal(
            new, fine(b, new[n + i]) + fine(a, last) - fine(a, x[n + i]) - fine(b, last)
        )

    start = sorted(range(n), key=due.__getitem__)
    return Problem(start + ends(start), lambda x: sum(map(fine, x, ends(x))), move, 0.1, 500)


def landings(n: int, rng: Generator) -> Problem:
    """A second and one of two runways for each plane: fuel for delay, and 50 a second of lost spacing."""
    target = np.cumsum(rng.exponential(60, n)).astype(int).tolist()
    weight = rng.choice(3, n, p=[0.2, 0.55, 0.25]).tolist()
    burn = [float((0.3, 0.8, 2)[w] * rng.uniform(0.8, 1.2)) for w in weight]
    wake = [[70, 70, 70], [130, 80, 70], [190, 150, 95]]
    near = [[j for j in range(n) if j != i and abs(target[i] - target[j]) < 910] for i in range(n)]

    def cost(x: list[int], i: int, share: float = 1.0) -> float:
        lost = 0
        for j in near[i]:
            if x[n + j] == x[n + i]:
                a, b = (i, j) if x[i] < x[j] or (x[i] == x[j] and i < j) else (j, i)
                lost += max(0, wake[weight[a]][weight[b]] - x[b] + x[a])
        delay = x[i] - target[i]
        return 50 * share * lost + burn[i] * (delay if delay > 0 else -0.6 * delay)

    # The state is the landing times, followed by the runways.
    def move(x: list[int], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        if rng.random() < 0.2:
            new[n + i] = 1 - x[n + i]
        else:
            new[i] = min(max(x[i] + int(rng.normal(0, 60)), target[i] - 120), target[i] + 600)
        return Proposal(new, cost(new, i) - cost(x, i))

    start = target + [0] * n
    return Problem(start, lambda x: sum(cost(x, i, 0.5) for i in range(n)), move, 1, 20_000)


def oven_batches(n: int, rng: Generator) -> Problem:
    """Batch parts for an oven, where each batch takes its slowest part's hours. Overfilling is inf."""
    hours, sizes = rng.uniform(1, 12, n).round(1).tolist(), rng.integers(1, 9, n).tolist()

    def bake(batch: list[int]) -> float:
        longest, filled = 0.0, 0
        for part in batch:
            longest, filled = max(longest, hours[part]), filled + sizes[part]
        return math.inf if filled > 20 else longest + 0.5 if batch else 0.0

    def move(x: list[list[int]], rng: Generator) -> Proposal:
        (a, b), new = two(len(x), rng), x[:]
        if not x[a]:
            return Proposal(x, 0)
        new[a], new[b] = x[a][:], x[b][:]
        part = new[a].pop(pick(len(x[a]), rng))
        if x[b] and rng.random() < 0.6:
            new[a].append(new[b].pop(pick(len(x[b]), rng)))
        new[b].append(part)
        return Proposal(new, bake(new[a]) + bake(new[b]) - bake(x[a]) - bake(x[b]))

    start = [[]]
    for part in range(n):
        if bake(start[-1] + [part]) == math.inf:
            start.append([])
        start[-1].append(part)
    return Problem(start + [[]], lambda x: sum(map(bake, x)), move, 0.01, 10)


KINDS = [
    scheduling,
    levelling,
    printers,
    render_farm,
    car_line,
    flow_shop,
    identical_machines,
    just_in_time,
    landings,
    oven_batches,
]
