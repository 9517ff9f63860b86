import itertools
import math

import numpy as np

from sa_course import Energy, Fluctuation, Metropolis, anneal
from sa_course.problems.salesman import decay, quick_reversal


def reverse_in_place(path, i, j):
    path[i : j + 1] = path[i : j + 1][::-1]
    return path


def through_anneal(cities, T0, Tmin, tau, *, rng):
    start, schedule = list(range(len(cities))), decay(T0, Tmin, tau)
    run = anneal(
        start, lambda path: Energy(path, cities), quick_reversal(cities), schedule, rng=rng
    )
    return np.array(run.best), run.energies


def loop(fault):
    def salesman(cities, T0, Tmin, tau, *, rng):
        best = path = list(range(len(cities)))
        E, energies = Energy(path, cities), []
        for T in decay(T0, Tmin, tau / 2 if fault == "too quick" else tau):
            candidate = Fluctuation(path, *rng.integers(len(path), size=2))
            E_new = Energy(candidate, cities)
            pair = (E, E_new) if fault == "flipped" else (E_new, E)
            if Metropolis(*pair, {"greedy": 0, "T0": T0}.get(fault, T), rng=rng):
                path, E = path if fault == "stays" else candidate, E_new
                best = min(best, candidate, key=lambda path: Energy(path, cities))
            energies.append(E_new if fault == "records the candidate" else E)
        return path if fault == "last" else best, energies

    return salesman


RIGHT = {
    "tours_with_road": [lambda n: math.prod(range(1, n - 1))],
    "count_tours": [lambda n: math.prod(range(3, n)) * 1.0],
    "energy": [Energy, lambda p, c: np.linalg.norm(c[p] - np.roll(c[p], 1, axis=0), axis=1).sum()],
    "fluctuation": [Fluctuation, lambda p, i, j: reverse_in_place(np.array(p), *sorted((i, j)))],
    "salesman": [through_anneal, loop(None)],
    "start_temperature": ["C", "(c)"],
    "shortest_tour": [
        lambda c: min(
            itertools.permutations(range(len(c))),
            key=lambda p: Energy(p, c) if p[0] == 1 else math.inf,
        )
    ],
}
WRONG = {
    "tours_with_road": [
        ("direction counted", lambda n: math.factorial(n - 2) // 2),
        ("one city fixed", lambda n: math.factorial(n - 1)),
    ],
    "count_tours": [
        ("orders for tours", math.factorial),
        ("start counted", lambda n: math.factorial(n) / 2),
        ("direction counted", lambda n: math.factorial(n - 1)),
    ],
    "energy": [
        ("closing edge missing", lambda p, c: sum(map(math.dist, c[p], c[p][1:]))),
        ("path ignored", lambda p, c: Energy(range(len(p)), c)),
        ("square root missing", lambda p, c: ((c[p] - np.roll(c[p], 1, axis=0)) ** 2).sum()),
        ("one root for all", lambda p, c: np.linalg.norm(c[p] - np.roll(c[p], 1, axis=0))),
        ("input changed", lambda p, c: p.append(p[0]) or 0),
    ],
    "fluctuation": [
        ("nothing reversed", lambda path, i, j: list(path)),
        ("input changed", reverse_in_place),
        ("i above j", lambda p, i, j: reverse_in_place(list(p), i, j)),
        ("end of the slice left out", lambda p, i, j: reverse_in_place(list(p), i, j - 1)),
        ("swap for reversal", lambda p, i, j: [p[{i: j, j: i}.get(k, k)] for k in range(len(p))]),
        ("slice from 0", lambda p, i, j: p[:i] + p[j : i - 1 : -1] + p[j + 1 :]),
    ],
    "salesman": [
        ("loop counts", loop("too quick")),
        ("flipped sign", loop("flipped")),
        ("greedy", loop("greedy")),
        ("cooling missing", loop("T0")),
        ("path not updated", loop("stays")),
        ("rises when frozen", loop("records the candidate")),
        ("last returned for best", loop("last")),
    ],
    "start_temperature": [("chose a", "a"), ("not an option", 3)],
    "shortest_tour": [
        ("first for best", lambda c: list(range(len(c)))),
        ("length for path", lambda c: 2.0),
    ],
}
