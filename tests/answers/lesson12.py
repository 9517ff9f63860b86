import math
import statistics

import numpy as np

from sa_course import Metropolis


def seeds(p, eaten, sown):
    return -eaten * math.log(p) - (sown - eaten) * math.log(1 - p)


def adding(step, short=0):
    return lambda stock, rng: (
        stock + step(rng) * (np.arange(len(stock)) == rng.integers(len(stock) - short))
    )


def either_way(rng):
    return 1 if rng.random() < 0.5 else -1


def in_place(stock, rng):
    stock[rng.integers(4)] += either_way(rng)
    return stock


def walk(T=1, percentile=95, candidates=False, start=0.5, repeats=True):
    def upper_limit(energy, rng):
        p, states = start, []
        for step in rng.uniform(-0.2, 0.2, 10_000).tolist():
            candidate = p + step
            if Metropolis(energy(candidate), energy(p), T, rng=rng):
                p = candidate
            elif not repeats:
                continue
            states.append(candidate if candidates else p)
        return np.percentile(states[500:], percentile)

    return upper_limit


def by_hand(energy, rng):
    p, states = 0.5, []
    for step, luck in zip(rng.uniform(-0.2, 0.2, 10_000), rng.random(10_000), strict=True):
        if luck < math.exp(energy(p) - energy(p + step)):
            p += step
        states.append(p)
    return np.percentile(states[500:], 95)


RIGHT = {
    "read_traces": ["C"],
    "safe_energy": [lambda p, e, s: -np.log([p, 1 - p]) @ [e, s - e] if 0 < p < 1 else np.inf],
    "stock_move": [adding(either_way)],
    "cure": [(20_000, 50, 60), np.array([5000, 100, 70])],
    "fair_score": [lambda logs, n: statistics.median(sorted(log[:n])[0] for log in logs)],
    "pick_method": ["b"],
    "upper_limit": [walk(), walk(start=np.array([0.5])), by_hand],
}
WRONG = {
    "read_traces": [("chose a", "a")],
    "safe_energy": [
        ("ValueError", seeds),
        ("flipped sign", lambda *args: -seeds(*args)),
        ("flipped sign", lambda p, e, s: -e * math.log(p) + (s - e) * math.log(1 - p)),
        ("flipped sign", lambda p, e, s: e * math.log(p) - (s - e) * math.log(1 - p)),
        ("base 10", lambda p, e, s: -e * math.log10(p) - (s - e) * math.log10(1 - p)),
        ("wall upside down", lambda p, e, s: seeds(p, e, s) if 0 < p < 1 else -math.inf),
        ("sown for spared", lambda p, e, s: seeds(p, e, s + e)),
        ("ValueError", lambda p, e, s: seeds(p, e, s) if 0 <= p <= 1 else math.inf),
        ("no wall", lambda p, e, s: seeds(p, e, s) if 0 < p < 1 else 0),
    ],
    "stock_move": [
        ("input changed", in_place),
        ("move changes nothing", adding(lambda rng: rng.integers(-1, 2))),
        ("several entries", lambda stock, rng: stock + rng.choice([-1, 1], 4)),
        ("wrong step", adding(lambda rng: rng.normal())),
        ("one-sided step", adding(lambda rng: 1)),
        ("entry left out", adding(either_way, 1)),
    ],
    "cure": [
        ("impossible settings", [1, 10, 60]),
        ("started too cold", [1, 0.5, 60]),
        ("never froze", [30_000, 10_000, 60]),
        ("trapped", [10_000, 100, 0.1]),
        ("trapped", [1000, 100, 8]),
        ("wrong dip", [10_000, 100, 10]),
    ],
    "fair_score": [
        ("no middle one", lambda logs, n: sorted(min(log[:n]) for log in logs)[len(logs) // 2]),
        ("rounded", lambda logs, n: int(np.median([min(log[:n]) for log in logs]))),
        ("budget ignored", lambda logs, n: np.median([min(log) for log in logs])),
        ("mean for median", lambda logs, n: np.mean([min(log[:n]) for log in logs])),
        ("luckiest seed", lambda logs, n: min(min(log[:n]) for log in logs)),
        ("last for best", lambda logs, n: np.median([log[:n][-1] for log in logs])),
        ("one too few", lambda logs, n: np.median([min(log[: n - 1]) for log in logs])),
        ("one too many", lambda logs, n: np.median([min(log[: n + 1]) for log in logs])),
    ],
    "pick_method": [("chose a", "a")],
    "upper_limit": [
        ("share for percentile", walk(percentile=0.95)),
        ("too narrow", walk(T=0.1)),
        ("wrong percentile", walk(percentile=97.5)),
        ("repeats left out", walk(repeats=False)),
        ("too wide", walk(candidates=True)),
    ],
}
