import math
import statistics

import numpy as np
from scipy.optimize import brentq

from sa_course import estimate_k


def by_root_finding(rises, target):
    return math.exp(brentq(lambda x: np.exp(-rises / math.exp(x)).mean() - target, -30, 30))


def by_scanning(rises, target):
    return min(
        np.geomspace(0.001, 100, 2000), key=lambda T: abs(np.exp(-rises / T).mean() - target)
    )


RIGHT = {
    "k_from_walk": [
        lambda E, T, p: T * np.log(1 / p) / statistics.mean(d for d in np.diff(E) if d > 0)
    ],
    "spread": [0.0649],
    "k_formula": [lambda s, T, p: T / s * np.log(1 / p)],
    "estimate_k": [estimate_k, lambda errors, T, p: T * math.log(1 / p) / statistics.stdev(errors)],
    "k_value": [10252.82, 10_300],
    "using_k": ["B"],
    "temperature_for": [by_root_finding],
}
WRONG = {
    "k_from_walk": [
        ("spread for rise", lambda E, T, p: estimate_k(E, T, p)),
        ("level steps counted", lambda E, T, p: -T * np.log(p) / (d := np.diff(E))[d >= 0].mean()),
        ("falls counted", lambda E, T, p: -T * np.log(p) / abs(np.diff(E)).mean()),
    ],
    "spread": [("population deviation", 0.0615), ("variance for deviation", 0.00421)],
    "k_formula": [
        ("flipped sign", lambda s, T, p: T * math.log(p) / s),
        ("base 10", lambda s, T, p: -T * math.log10(p) / s),
    ],
    "estimate_k": [
        ("population deviation", lambda errors, T, p: -T * math.log(p) / np.std(errors)),
        ("probability ignored", lambda errors, T, p: estimate_k(errors, T)),
    ],
    "k_value": [
        ("per cent for share", -222 * math.log(5) / 0.06486533),
        ("temperature for k", 222 / 10252.82),
        ("population deviation", 10807.42),
    ],
    "using_k": [("chose a", "a")],
    "temperature_for": [
        ("wrong direction", lambda rises, target: 1e12),
        ("wrong value", lambda rises, target: 931),
        ("one typical rise", lambda rises, target: -rises.mean() / math.log(target)),
        ("search too coarse", by_scanning),
    ],
}
