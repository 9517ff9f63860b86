"""Problems of very few variables. Each has a size of its own, and ignores `n`."""

import math
import operator
from collections.abc import Callable

from numpy.random import Generator

from benchmarks.kinds.parts import Problem, changed, pick
from sa_course import Proposal
from sa_course.problems import landscapes

Step = Callable[[Generator], float]


def uniform(size: float) -> Step:
    return lambda rng: size * (2 * rng.random() - 1)


def gaussian(size: float) -> Step:
    return lambda rng: rng.normal(0, size)


def walk(
    height: Callable[[list[float]], float], start: list[float], step: Step, *temperatures: float
) -> Problem:
    """A function of real numbers. A move takes a step in every coordinate at once."""

    def energy(x: list[float]) -> float:
        return float(height(x))

    def move(x: list[float], rng: Generator) -> Proposal:
        new = [value + step(rng) for value in x]
        return Proposal(new, energy(new) - energy(x))

    return Problem([float(value) for value in start], energy, move, *temperatures)


def partition(count: int, rng: Generator) -> Problem:
    """Balance whole weights on a pair of scales. A move takes one to the other pan."""
    weights = rng.integers(1, 1000, count).tolist()

    def energy(x: list[int]) -> float:
        return float(abs(sum(map(operator.mul, weights, x))))

    def move(x: list[int], rng: Generator) -> Proposal:
        new = changed(x, {(i := pick(count, rng)): -x[i]})
        return Proposal(new, energy(new) - energy(x))

    return Problem([1] * count, energy, move, 1, 2000)


def bumpy(n: int, rng: Generator) -> Problem:
    """A curve of seven dips, from an outermost one."""
    return walk(lambda x: landscapes.bumpy(x[0]), [9], uniform(1), 0.01, 10)


def bumpy_short_steps(n: int, rng: Generator) -> Problem:
    """The same curve, from the bottom of a nearer dip, by shorter steps."""
    return walk(lambda x: landscapes.bumpy(x[0]), [6.2], uniform(0.6), 0.01, 10)


def double_well(n: int, rng: Generator) -> Problem:
    """Two dips, from the shallower."""
    return walk(lambda x: landscapes.double_well(x[0]), [1], uniform(0.3), 0.001, 3)


def quartic(n: int, rng: Generator) -> Problem:
    """Two valleys, from the side of the trap."""
    return walk(landscapes.quartic, [3, 2], uniform(0.5), 0.01, 30)


def rastrigin_2d(n: int, rng: Generator) -> Problem:
    """Rastrigin's function of two variables."""
    return walk(landscapes.rastrigin, [4, -3.3], gaussian(0.3), 0.01, 30)


def rastrigin_5d(n: int, rng: Generator) -> Problem:
    """Rastrigin's function of five variables."""
    return walk(landscapes.rastrigin, [4, -3.3, 2, 1, -5], gaussian(0.3), 0.01, 30)


def sphere(n: int, rng: Generator) -> Problem:
    """One bowl in five variables, with no trap."""
    return walk(landscapes.sphere, [3, -4, 5, 1, 2], gaussian(0.2), 1e-5, 3)


def rosenbrock_2d(n: int, rng: Generator) -> Problem:
    """Rosenbrock's valley, from the classic start."""
    return walk(landscapes.rosenbrock, [-1.2, 1], gaussian(0.1), 1e-5, 10)


def eggholder(n: int, rng: Generator) -> Problem:
    """The eggholder function of two variables, which is infinite outside its box."""

    def height(point: list[float]) -> float:
        if max(map(abs, point)) >= 512:
            return math.inf
        x, y = point[0], point[1] + 47
        return -y * math.sin(abs(x / 2 + y) ** 0.5) - x * math.sin(abs(x - y) ** 0.5)

    return walk(height, [0, 0], gaussian(40), 0.3, 1000)


def ackley_3d(n: int, rng: Generator) -> Problem:
    """Ackley's function of three variables, less its constant, from far out on the plain."""

    def height(x: list[float]) -> float:
        radius = (landscapes.sphere(x) / 3) ** 0.5
        waves = sum(math.cos(6.2832 * value) for value in x) / 3
        return -20 * math.exp(-0.2 * radius) - math.exp(waves)

    return walk(height, [12, -7, 20], uniform(0.5), 0.003, 3)


def partition_12(n: int, rng: Generator) -> Problem:
    """Twelve weights to balance."""
    return partition(12, rng)


def partition_30(n: int, rng: Generator) -> Problem:
    """Thirty weights to balance."""
    return partition(30, rng)


KINDS = [
    bumpy,
    bumpy_short_steps,
    double_well,
    quartic,
    rastrigin_2d,
    rastrigin_5d,
    sphere,
    rosenbrock_2d,
    eggholder,
    ackley_3d,
    partition_12,
    partition_30,
]
