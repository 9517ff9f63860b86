import math

import numpy as np

RIGHT = {
    "linear_five": [(222, 167, 111, 55.6, 0.1)],
    "linear_temperature": [lambda i, T1, TN, N: ((N - i) * T1 + (i - 1) * TN) / (N - 1)],
    "cooling_factor": [lambda T1, TN, N: math.exp(math.log(TN / T1) / (N - 1))],
    "exponential_five": [333 * 0.0416 ** np.arange(5)],
    "hot_shares": [[0.5, 0.09]],
    "which_schedule": ["B"],
    "endless_run": ["c."],
    "time_to_cool": [lambda T0, Tmin, tau: math.ceil(-tau * math.log(Tmin / T0))],
}
WRONG = {
    "linear_five": [
        ("one level late", [222 - 55.475 * i for i in range(1, 6)]),
        ("N steps", [222, 177.6, 133.2, 88.9, 44.5]),
        ("ends left out", [166.5, 111, 55.6]),
    ],
    "linear_temperature": [
        ("N steps", lambda i, T1, TN, N: T1 - (i - 1) * (T1 - TN) / N),
        ("counted from 0", lambda i, T1, TN, N: T1 - i * (T1 - TN) / (N - 1)),
    ],
    "cooling_factor": [
        ("rounded", lambda T1, TN, N: round((TN / T1) ** (1 / (N - 1)), 4)),
        ("brackets missing", lambda T1, TN, N: (TN / T1) ** (1 / N - 1)),
        ("N steps", lambda T1, TN, N: (TN / T1) ** (1 / N)),
        ("upside down", lambda T1, TN, N: (T1 / TN) ** (1 / (N - 1))),
        ("divided for root", lambda T1, TN, N: (TN / T1) ** 1 / (N - 1)),
    ],
    "exponential_five": [
        ("one level late", [333 * 0.04162833**i for i in range(1, 6)]),
        ("linear for exponential", np.linspace(333, 0.001, 5)),
    ],
    "hot_shares": [
        ("per cent for share", [50, 8.99]),
        ("wrong midway", [0.5, 0.5]),
        ("too few levels", [0.4, 0.2]),
    ],
    "which_schedule": [("chose d", "d")],
    "endless_run": [("chose a", "a")],
    "time_to_cool": [("base 10", lambda T0, Tmin, tau: tau * math.log10(T0 / Tmin))],
}
