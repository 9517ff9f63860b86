import math

import numpy as np

from sa_course.problems.transport import canneries, cycle_move, north_west, shift


def table(distance):
    return lambda depots, clients: [[distance(d, c) for c in clients] for d in depots]


def topped_up(n, m, rng):
    supply, demand = rng.integers(1, 10, n), rng.integers(1, 10, m)
    supply[0] += max(0, demand.sum() - supply.sum())
    return supply.tolist(), demand.tolist()


def corner(fault):
    def corner_plan(supply, demand):
        left, needed = (supply, demand) if fault == "in place" else (list(supply), list(demand))
        plan = np.zeros((len(left), len(needed)))
        for j in range(len(needed) - (fault == "stops early")):
            for i in range(len(left)):
                plan[i, j] = min(left[i], needed[j])
                left[i] -= 0 if fault == "supply kept" else plan[i, j]
                needed[j] -= 0 if fault == "demand kept" else plan[i, j]
        return plan

    return corner_plan


def move(amount=min, cells=np.argwhere):
    def exchange(plan, rng):
        first, second = map(tuple, rng.choice(cells(plan), 2, replace=False))
        return shift(plan, first, second, amount(plan[first], plan[second]))

    return exchange


def in_place(plan, rng):
    plan[:] = cycle_move(plan, rng)
    return plan


def overwriting(plan, rng):
    (i, j), (p, q) = rng.choice(np.argwhere(plan), 2)
    new, amount = plan.copy(), min(plan[i, j], plan[p, q])
    new[i, j], new[p, q] = plan[i, j] - amount, plan[p, q] - amount
    new[i, q], new[p, j] = plan[i, q] + amount, plan[p, j] + amount
    return new


def rotation(amount=min, turn=-1):
    def rotate(plan, cells):
        (rows, columns), new = np.transpose(cells), plan.copy()
        new[rows, columns] -= amount(plan[rows, columns])
        new[rows, np.roll(columns, turn)] += amount(plan[rows, columns])
        return new.tolist()

    return rotate


def limited_by(*corners):
    def most_to_shift(plan, first, second, capacity):
        (i, j), (p, q) = first, second
        limits = plan[i, j], plan[p, q], capacity - plan[i, q], capacity - plan[p, j]
        return min(limits[k] for k in corners)

    return most_to_shift


RIGHT = {
    "most_to_shift": [lambda x, a, b, c: min(x[a], x[b], c - max(x[a[0], b[1]], x[b[0], a[1]]))],
    "route_lengths": [table(math.dist), lambda d, c: np.hypot(*(d - c[:, None]).T)],
    "draw_quantities": [topped_up],
    "at_most": ["B"],
    "corner_plan": [north_west, corner(None)],
    "exchange": [cycle_move, move(), move(cells=lambda plan: np.argwhere(plan >= 0))],
    "cannery_plan": [[[50, 300, 0], [275, 0, 275]], np.array([[0, 300, 0, 50], [325, 0, 275, 0]])],
    "rotate": [rotation()],
}
WRONG = {
    "most_to_shift": [
        ("capacity ignored", lambda x, a, b, c: min(x[a], x[b])),
        ("losing cells ignored", limited_by(2, 3)),
        *(("one corner forgotten", limited_by(*{0, 1, 2, 3} - {k})) for k in range(4)),
    ],
    "route_lengths": [
        ("transposed", lambda d, c: table(math.dist)(c, d)),
        ("square root missing", table(lambda d, c: sum((d - c) ** 2))),
        ("city-block distance", table(lambda d, c: sum(abs(d - c)))),
        ("rounded", table(lambda d, c: int(math.dist(d, c)))),
    ],
    "draw_quantities": [
        ("supply falls short", lambda n, m, rng: (rng.integers(30, 90, n), rng.integers(1, 20, m))),
        ("supply and demand swapped", lambda n, m, rng: topped_up(n, m, rng)[::-1]),
        ("fractions", lambda n, m, rng: (1000 + rng.random(n), rng.integers(1, 9, m))),
        ("empty place", lambda n, m, rng: ([1000] * n, rng.integers(9, size=m))),
        ("generator not used", lambda n, m, rng: ([1000] * n, [5] * m)),
    ],
    "at_most": [("chose a", "a")],
    "corner_plan": [
        ("input changed", corner("in place")),
        ("supply exceeded", corner("supply kept")),
        ("demand exceeded", corner("demand kept")),
        ("demand not met", corner("stops early")),
        ("another corner", lambda supply, demand: north_west(supply[::-1], demand)[::-1]),
    ],
    "exchange": [
        ("input changed", in_place),
        ("totals changed", overwriting),
        ("negative cell", move(max)),
        ("one unit", move(lambda a, b: 1)),
        ("not the largest amount", move(lambda a, b: min(a, b) // 2)),
        ("cycles left out", move(cells=lambda plan: np.argwhere(plan[:, :-1]))),
        ("nothing moves", lambda plan, rng: plan.copy()),
    ],
    "cannery_plan": [
        ("not the cheapest", canneries().start()),
        ("demand not met", np.zeros((2, 3))),
        ("supply exceeded", [[325, 300, 0], [0, 0, 275]]),
        ("cost for plan", 153.675),
        ("run for plan", canneries().anneal(10, rng=0)),
    ],
    "rotate": [
        ("wrong way round", rotation(turn=1)),
        ("one unit", rotation(lambda cells: 1)),
        ("negative cell", rotation(max)),
    ],
}
