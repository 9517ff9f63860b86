"""Standard test functions, each with a minimum of 0, taking a point or a (d, chains) array."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sa_course.validation import Array

Function = Callable[[Array], Any]


def rastrigin(x: Array) -> Any:
    return (x * x + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=0)


def ackley(x: Array) -> Any:
    radius, ripple = np.sqrt((x * x).sum(axis=0) / len(x)), np.cos(2 * np.pi * x).sum(axis=0)
    return 20 + np.e - 20 * np.exp(-0.2 * radius) - np.exp(ripple / len(x))


def rosenbrock(x: Array) -> Any:
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum(axis=0)


def griewank(x: Array) -> Any:
    waves = np.cos(x.T / np.sqrt(np.arange(1, len(x) + 1))).prod(axis=-1)
    return 1 + (x * x).sum(axis=0) / 4000 - waves


def schwefel(x: Array) -> Any:
    return (418.9828872724338 - x * np.sin(np.sqrt(abs(x)))).sum(axis=0)


def levy(x: Array) -> Any:
    w = (x - 1) / 4
    middle = (w[:-1] ** 2 * (1 + 10 * np.sin(np.pi * (w[:-1] + 1) + 1) ** 2)).sum(axis=0)
    return np.sin(np.pi * w[0]) ** 2 + middle + w[-1] ** 2 * (1 + np.sin(2 * np.pi * w[-1]) ** 2)


def styblinski_tang(x: Array) -> Any:
    return ((x**4 - 16 * x**2 + 5 * x) / 2 + 39.16616570377142).sum(axis=0)


def ellipsoid(x: Array) -> Any:
    return np.logspace(0, 6, len(x)) @ (x * x)


def zakharov(x: Array) -> Any:
    tilt = np.arange(1, len(x) + 1) @ x / 2
    return (x * x).sum(axis=0) + tilt**2 + tilt**4


def schaffer(x: Array) -> Any:
    a, b = x * x
    return 0.5 + (np.sin(a - b) ** 2 - 0.5) / (1 + 0.001 * (a + b)) ** 2


def goldstein_price(x: Array) -> Any:
    a, b = x
    first = 1 + (a + b + 1) ** 2 * (19 - 14 * a + 3 * a * a - 14 * b + 6 * a * b + 3 * b * b)
    second = 18 - 32 * a + 12 * a * a + 48 * b - 36 * a * b + 27 * b * b
    return first * (30 + (2 * a - 3 * b) ** 2 * second) - 3


class Problem(NamedTuple):
    """A function on the cube of this half-width, in `d` dimensions, perhaps with a twist."""

    function: Function
    d: int
    half_width: float
    twist: str = ""  # "rotated", or "badly scaled": units from 0.001 to 1,000

    def __str__(self) -> str:
        name = self.function.__name__.replace("_", "-").title()
        return f"{name} {self.d}-D {self.twist}".strip()

    def instance(self, seed: int) -> tuple[Function, Array]:
        """Return f and its bounds, with a shift and a rotation that depend on `seed`."""
        rng = np.random.default_rng([seed, self.d])
        shift = self.half_width * rng.uniform(-0.3, 0.3, self.d)
        matrix, units = np.eye(self.d), np.ones(self.d)
        if self.twist == "rotated":
            matrix = np.linalg.qr(rng.normal(size=matrix.shape))[0]
        if self.twist == "badly scaled":
            units = np.logspace(-3, 3, self.d)
        # Schwefel's function is lower outside its cube, so there the bounds move with it.
        centre = shift if self.function is schwefel else np.zeros(self.d)
        bounds = (centre[:, None] + [-self.half_width, self.half_width]) * units[:, None]
        function, matrix, shift = self.function, matrix / units, shift * units
        return lambda x: function(matrix @ (x.T - shift).T), bounds


TUNING = [
    Problem(rastrigin, 8, 5.12),
    Problem(rastrigin, 3, 5.12, "rotated"),
    Problem(ackley, 6, 32.768, "rotated"),
    Problem(rosenbrock, 6, 5),
    Problem(griewank, 3, 600),
    Problem(schwefel, 4, 500),
    Problem(levy, 6, 10, "rotated"),
    Problem(ellipsoid, 5, 5, "rotated"),
]
HELD_OUT = [
    Problem(rastrigin, 10, 5.12),
    Problem(rastrigin, 5, 5.12, "badly scaled"),
    Problem(rastrigin, 2, 5.12, "rotated"),
    Problem(ackley, 10, 32.768, "rotated"),
    Problem(rosenbrock, 10, 5),
    Problem(rosenbrock, 4, 5, "badly scaled"),
    Problem(griewank, 2, 600, "rotated"),
    Problem(schwefel, 10, 500),
    Problem(levy, 10, 10),
    Problem(styblinski_tang, 10, 5),
    Problem(zakharov, 10, 10, "rotated"),
    Problem(schaffer, 2, 100),
    Problem(goldstein_price, 2, 2),
]
