import math

import numpy as np

from sa_course import Metropolis


def rule(uphill):
    return lambda new, old, T, *, k, rng: new <= old or uphill(k * (new - old), T, rng)


RIGHT = {
    "metropolis": [
        Metropolis,
        lambda new, old, T, rng: new - old <= -T * math.log(1 - rng.random()),
        lambda new, old, T, k, rng: rng.uniform() < min(1, np.exp(k * (old - new) / T)),
    ],
}
WRONG = {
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
