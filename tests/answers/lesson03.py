import math

import numpy as np

from sa_course import Metropolis


def rule(uphill):
    return lambda new, old, T, *, k, rng: new <= old or uphill(k * (new - old), T, rng)


def rate(seed_of):
    def acceptance_rate(rise, T, n, seed):
        rng = np.random.default_rng(seed_of(seed))
        return sum(Metropolis(rise, 0, T, rng=rng) for _ in range(n)) / n

    return acceptance_rate


RIGHT = {
    "falling_error": [np.ones(3)],
    "rising_error": [[1.00, 0.996, 1.16e-19]],
    "hot_or_cold": ["A"],
    "chance": [lambda delta, T, k: math.exp(-k * max(delta, 0) / T)],
    "acceptance_rate": [rate(int)],
    "boltzmann": [lambda E, T: [1 / np.exp((e - E) / T).sum() for e in E]],
    "metropolis": [
        Metropolis,
        lambda new, old, T, rng: new - old <= -T * math.log(1 - rng.random()),
        lambda new, old, T, k, rng: rng.uniform() < min(1, np.exp(k * (old - new) / T)),
    ],
}
WRONG = {
    "falling_error": [
        ("probability above 1", [1.0101, 1.1058, 2.7335]),
        ("flipped sign", [0.99, 0.904, 0.366]),
    ],
    "rising_error": [
        ("rounded to one", [1, 1, 1.16e-19]),
        ("k left out", [1, 1, 0.00674]),
        ("rounded to zero", [1, 0.996, 0]),
    ],
    "hot_or_cold": [("chose b", "b")],
    "chance": [
        ("probability above 1", lambda delta, T, k: math.exp(-k * delta / T)),
        ("OverflowError", lambda delta, T, k: min(1, math.exp(-k * delta / T))),
        ("k misplaced", lambda delta, T, k: math.exp(-max(delta, 0) / k / T)),
    ],
    "acceptance_rate": [
        ("one draw reused", lambda rise, T, n, seed: rate(int)(rise, T, 1, seed)),
        ("seed not used", rate(lambda seed: 0)),
    ],
    "boltzmann": [
        ("overflow", lambda E, T: np.exp(-E / T) / np.exp(-E / T).sum()),
        ("not normalised", lambda E, T: np.exp((E.min() - E) / T)),
    ],
    "metropolis": [
        ("flipped sign", rule(lambda rise, T, rng: rng.random() < math.exp(rise / T))),
        ("flipped sign", lambda new, old, T, k, rng: Metropolis(old, new, T, rng=rng)),
        ("hot and cold swapped", rule(lambda rise, T, rng: rng.random() > math.exp(-rise / T))),
        ("hot and cold swapped", rule(lambda rise, T, rng: rng.random() < math.exp(-rise * T))),
        ("greedy", rule(lambda rise, T, rng: False)),
        (
            "one draw reused",
            rule(lambda r, T, _: np.random.default_rng(0).random() < math.exp(-r / T)),
        ),
        ("wrong probability", rule(lambda rise, T, rng: rng.random() < 2 ** (-rise / T))),
        ("OverflowError", lambda new, old, T, k, rng: rng.random() < math.exp(k * (old - new) / T)),
        ("k misplaced", lambda new, old, T, k, rng: Metropolis(new, old, k * T, rng=rng)),
        ("not a verdict", lambda new, old, T, k, rng: min(new, old)),
        ("generator not used", lambda new, old, T, k, rng: Metropolis(new, old, T, k=k)),
    ],
}
