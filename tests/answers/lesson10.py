import math

import numpy as np
from scipy.stats import norm

from sa_course import Recuit, fit_hemlock, minimize
from sa_course.problems.hemlock import curve, log_energy, log_likelihood


def terms(data, a, s, sigma):
    return norm.logpdf(data.growth, curve(data.light, a, s), sigma)


def squares(data, a, s, sigma):
    return np.sum((data.growth - curve(data.light, a, s)) ** 2) / sigma**2


def toll(sigma):
    return math.log(sigma * math.sqrt(2 * math.pi))


def fitter(start=None, step=0.1, back=np.exp):
    def fit_curve(data, *, rng):
        top = max(data.growth)
        guess = start or [top, top / max(data.light), top / 10]
        Z = Recuit(
            np.log(guess), 5, 0.005, step, 20, 100, J=lambda Z: log_energy(Z, data), rng=rng
        )[0]
        return tuple(back(Z))

    return fit_curve


def from_the_peak(score):
    return lambda x, data=None, rng=None: score(x, fit_hemlock(x if data is None else data, rng=0))


def profile(K, data, sigmas=(1, 200)):
    def J(X):
        return -log_likelihood(data, X[0] * K, X[0], X[1])

    return -minimize(J, [(1 / K, 1000 / K), sigmas], max_evaluations=600, rng=3).fun


def searching(sign=-1, slope=lambda a, K: a / K, back=-1):
    def bend_profile(K, data):
        def J(X):
            return sign * log_likelihood(data, X[0], slope(X[0], K), X[1])

        return back * minimize(J, [(1, 1000), (1, 200)], max_evaluations=600, rng=0).fun

    return bend_profile


RIGHT = {
    "fan_likelihood": [lambda d, a, s, cv: terms(d, a, s, cv * curve(d.light, a, s)).sum()],
    "light_needed": [lambda q, a, s: a / (s * (1 / q - 1))],
    "tree_likelihood": [log_likelihood, lambda *args: sum(terms(*args))],
    "log_energy": [log_energy, lambda Z, d: -terms(d, *(math.e**z for z in Z)).sum()],
    "fit_curve": [fitter()],
    "two_aics": [(707.4, 708.6)],
    "next_season": ["C"],
    "bend_profile": [profile],
}
WRONG = {
    "fan_likelihood": [
        ("growth for curve", lambda d, a, s, cv: terms(d, a, s, cv * d.growth).sum())
    ],
    "light_needed": [
        ("straight line", lambda q, a, s: q * a / s),
        ("growth for light", lambda q, a, s: q * a),
        ("ratio upside down", lambda q, a, s: a / s * (1 - q) / q),
        ("bend upside down", lambda q, a, s: s / a * q / (1 - q)),
    ],
    "tree_likelihood": [
        ("not summed", terms),
        ("product underflows", lambda *args: np.log(np.prod(np.exp(terms(*args))))),
        ("flipped sign", lambda *args: -log_likelihood(*args)),
        ("sigma term missing", lambda *args: -squares(*args) / 2),
        ("sigma term once", lambda *args: -squares(*args) / 2 - toll(args[3])),
        ("constant missing", lambda *args: -squares(*args) / 2 - len(args[0]) * math.log(args[3])),
        ("half missing", lambda *args: -squares(*args) - len(args[0]) * toll(args[3])),
        (
            "sigma not squared",
            lambda *args: -squares(*args) * args[3] / 2 - len(args[0]) * toll(args[3]),
        ),
        ("mean for sum", lambda *args: terms(*args).mean()),
    ],
    "log_energy": [
        ("flipped sign", lambda Z, d: -log_energy(Z, d)),
        ("logarithms not undone", lambda Z, d: -log_likelihood(d, *Z)),
        ("log for exp", lambda Z, d: -log_likelihood(d, *np.log(Z))),
        ("not a number", lambda Z, d: np.log(-log_energy(Z, d))),
        ("base ten", lambda Z, d: -log_likelihood(d, *10**Z)),
        ("walls kept", lambda Z, d: log_energy(Z, d) if min(Z) > 0 else math.inf),
    ],
    "fit_curve": [
        ("logarithms returned", fitter(back=list)),
        ("tied to one unit", fitter(start=[100, 1, 50])),
        ("far from the peak", fitter(step=0.001)),
        ("not precise", from_the_peak(lambda _, fit: (1.1 * fit.a, fit.s, fit.sigma))),
    ],
    "two_aics": [
        ("rounded too far", [707, 709]),
        ("sigma not counted", [705.4, 706.6]),
        ("flipped sign", [-695.4, -692.6]),
        ("factor missing", [356.7, 358.3]),
        ("reversed order", [708.6, 707.4]),
    ],
    "next_season": [("chose a", "a"), ("chose d", "d")],
    "bend_profile": [
        ("always the same", lambda K, data: -1e7),
        ("flipped sign", lambda K, d: -profile(K, d)),
        ("lowest for highest", searching(sign=1)),
        ("lowest for highest", searching(sign=1, back=1)),
        ("bend for slope", searching(slope=lambda a, K: K)),
        ("bend upside down", searching(slope=lambda a, K: K / a)),
        ("bend upside down", searching(slope=lambda a, K: K * a)),
        ("bend not fixed", from_the_peak(lambda _, fit: fit.log_likelihood)),
        (
            "sigma not refitted",
            from_the_peak(lambda K, fit: profile(K, fit.data, (fit.sigma, fit.sigma))),
        ),
        (
            "slice for profile",
            from_the_peak(lambda K, fit: log_likelihood(fit.data, fit.a, fit.a / K, fit.sigma)),
        ),
    ],
}
