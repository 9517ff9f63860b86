"""Problems in real numbers."""

import itertools
import math
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.kinds.parts import (
    Problem,
    changed,
    free,
    graph,
    holders,
    nudge,
    other,
    pairwise,
    pick,
    separable,
    some,
    summed,
    two,
)
from sa_course import Proposal


def rastrigin(n: int, rng: Generator) -> Problem:
    """Real numbers, with a dip at every whole one."""

    def own(i: int, x: float) -> float:
        return x * x + 10 - 10 * math.cos(2 * math.pi * x)

    return separable(rng.uniform(-5, 5, n).tolist(), own, nudge(0.7), 0.03, 30)


def rotors(n: int, rng: Generator) -> Problem:
    """Real angles, each of which would like to point away from its neighbours."""
    angles = rng.uniform(0, 2 * math.pi, n).tolist()
    return pairwise(
        angles, free, lambda a, b: math.cos(a - b), graph(n, 6, rng), nudge(1), 0.003, 2
    )


def wells(n: int, rng: Generator) -> Problem:
    """Real numbers, each in a tilted double well, and joined by weak springs."""
    tilts = rng.normal(0, 0.5, n).tolist()
    own, shared = (
        (lambda i, x: 2 * (x * x - 1) ** 2 + tilts[i] * x),
        (lambda a, b: (a - b) ** 2 / 9),
    )
    return pairwise(
        rng.normal(size=n).tolist(), own, shared, graph(n, 2, rng), nudge(0.6), 0.005, 5
    )


def deblurring(n: int, rng: Generator) -> Problem:
    """Real volts: recover a stepped signal from blurred, noisy readings, by a robust chi-squared."""
    levels = np.repeat(rng.uniform(0, 0.005, n // 8 + 1), 8)[:n]
    blurred = np.convolve(levels, [0.25, 0.5, 0.25], "valid")
    readings = (blurred + 1e-4 * rng.standard_t(3, n - 2)).tolist()

    def misfit(x: list[float], k: int) -> float:
        error = ((x[k] + 2 * x[k + 1] + x[k + 2]) / 4 - readings[k]) / 1e-4
        return 4 * math.log1p(error * error / 3) + min(abs(x[k + 1] - x[k]) / 1e-4, 6)

    touched = [list(range(max(0, i - 2), min(i + 1, n - 2))) for i in range(n)]
    return summed([sum(readings) / (n - 2)] * n, misfit, touched, nudge(5e-4), 0.003, 30)


def atoms(n: int, rng: Generator) -> Problem:
    """Real positions, in angstroms, of n / 2 argon atoms on a square: Lennard-Jones, in joules."""
    count = n // 2
    across = math.ceil(count**0.5)
    side = 5.0 * across

    def bonds(others: Any, at: Any) -> Any:
        gaps = others - at
        close = 3.4**2 / (gaps * gaps.conj()).real
        close *= close * close
        return 4 * 1.65e-21 * (close * (close - 1)).sum(axis=-1)

    def energy(x: list[complex]) -> float:
        return float(sum(bonds(np.array(x[:i]), x[i]) for i in range(1, count)))

    def move(x: list[complex], rng: Generator) -> Proposal:
        i = pick(count, rng)
        to = x[i] + complex(rng.random() - 0.5, rng.random() - 0.5)
        if not (0 <= to.real <= side and 0 <= to.imag <= side):
            return Proposal(changed(x, {i: to}), math.inf)
        before, after = bonds(np.array(x[:i] + x[i + 1 :], complex), np.array([[x[i]], [to]]))
        return Proposal(changed(x, {i: to}), float(after - before))

    grid = [5 * complex(*divmod(i, across)) + 2.5 + 2.5j for i in range(count)]
    return Problem(grid, energy, move, 3e-24, 1e-20)


def portfolio(n: int, rng: Generator) -> Problem:
    """Real shares of a fund, moved from asset to asset: risk less return, and a fee on each holding."""
    factors = rng.normal([0.15, 0, 0], 0.06, (n, 3))
    loadings, own = factors.tolist(), (rng.uniform(0.1, 0.4, n) ** 2).tolist()
    returns = (0.4 * factors[:, 0] + rng.normal(0, 0.01, n)).tolist()

    def holding(i: int, share: float) -> float:
        return 2 * own[i] * share**2 - returns[i] * share + 0.005 / n * (share > 0)

    # The state is the shares, followed by the fund's exposure to each of three factors.
    def energy(x: list[float]) -> float:
        return sum(map(holding, range(n), x)) + 2 * float(np.sum((x[:n] @ factors) ** 2))

    def move(x: list[float], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        j, sold = other(i, n, rng), min(x[i], rng.random() / n)
        new[i], new[j] = x[i] - sold, x[j] + sold
        delta = holding(i, new[i]) - holding(i, x[i]) + holding(j, new[j]) - holding(j, x[j])
        for k in range(3):
            new[n + k] += sold * (loadings[j][k] - loadings[i][k])
            delta += 2 * (new[n + k] ** 2 - x[n + k] ** 2)
        return Proposal(new, delta)

    return Problem([1 / n] * n + factors.mean(axis=0).tolist(), energy, move, 3e-6 / n, 0.1 / n)


def survey(n: int, rng: Generator) -> Problem:
    """Real positions of n / 2 sensors, in metres, from noisy ranges to neighbours and a few GPS fixes."""
    count = n // 2
    side = 30 * count**0.5
    truth = rng.uniform(0, side, count) + 1j * rng.uniform(0, side, count)
    metres = abs(truth[:, None] - truth)
    near = metres.argsort().argsort() <= 5
    near = (near | near.T) & (metres > 0)
    noise = np.triu(rng.normal(0, 1, (count, count)))
    ranges, fixes = (metres + noise + noise.T).tolist(), truth[: 3 + count // 10].tolist()
    neighbours = [np.flatnonzero(row).tolist() for row in near]

    def misfit(x: list[complex], i: int, weight: float = 1) -> float:
        error = sum([(abs(x[i] - x[j]) - ranges[i][j]) ** 2 for j in neighbours[i]])
        return weight * error + (abs(x[i] - fixes[i]) ** 2 if i < len(fixes) else 0)

    def move(x: list[complex], rng: Generator) -> Proposal:
        i = pick(count, rng)
        new = changed(x, {i: x[i] + complex(rng.normal(0, 5), rng.normal(0, 5))})
        return Proposal(new, misfit(new, i) - misfit(x, i))

    start = (rng.uniform(0, side, count) + 1j * rng.uniform(0, side, count)).tolist()
    return Problem(start, lambda x: sum(misfit(x, i, 0.5) for i in range(count)), move, 0.1, 30_000)


def dispatch(n: int, rng: Generator) -> Problem:
    """Real megawatts, passed between generators with rippled fuel curves, in dollars an hour."""
    low = rng.uniform(30, 120, n).tolist()
    high = (low * rng.uniform(2.5, 5, n)).tolist()
    curves = rng.uniform([7, 0.0005, 100, 0.035], [11, 0.008, 300, 0.085], (n, 4)).tolist()

    def fuel(i: int, power: float) -> float:
        price, bend, ripple, pitch = curves[i]
        return (price + bend * power) * power + ripple * abs(math.sin(pitch * (power - low[i])))

    def move(x: list[float], rng: Generator) -> Proposal:
        i, j = two(n, rng)
        step = min(60 * rng.random(), x[i] - low[i], high[j] - x[j])
        new = changed(x, {i: x[i] - step, j: x[j] + step})
        return Proposal(new, fuel(i, new[i]) - fuel(i, x[i]) + fuel(j, new[j]) - fuel(j, x[j]))

    start = [0.4 * a + 0.6 * b for a, b in zip(low, high, strict=True)]
    return Problem(start, lambda x: sum(map(fuel, range(n), x)), move, 0.2, 1000)


def spectrum(n: int, rng: Generator) -> Problem:
    """Real heights, centres and widths of n / 3 peaks, three to a band, by least squares."""
    bands, channels = round(n / 9), np.arange(30.0)
    steps = [0.05, 1.0, 0.3]

    def peak(height: float, centre: float, width: float) -> Any:
        gaps = channels - centre
        return height * width**2 / (gaps * gaps + width**2)

    def curve(x: list[Any], band: int) -> Any:
        return sum(peak(*x[k : k + 3]) for k in range(9 * band, 9 * band + 9, 3))

    truth = rng.uniform([0.1, 3, 0.8], [0.8, 27, 2.5], (3 * bands, 3)).ravel().tolist()
    readings = [curve(truth, band) + rng.normal(0, 0.01, 30) for band in range(bands)]

    def energy(x: list[Any]) -> float:
        return sum(float(np.sum((curve(x, k) - readings[k]) ** 2)) for k in range(bands))

    # The state is the parameters, followed by each peak's shape and each band's residuals.
    def move(x: list[Any], rng: Generator) -> Proposal:
        i, new = pick(9 * bands, rng), x[:]
        new[i] += steps[i % 3] * (2 * rng.random() - 1)
        if not 0 < new[i] < (1.5, 30, 6)[i % 3]:
            return Proposal(x, 0)
        first, shape, band = i - i % 3, 9 * bands + i // 3, 12 * bands + i // 9
        new[shape] = peak(*new[first : first + 3])
        new[band] = errors = x[band] + new[shape] - x[shape]
        return Proposal(new, float(errors.dot(errors) - x[band].dot(x[band])))

    guess = [0.3, 7.5, 1.5, 0.3, 15, 1.5, 0.3, 22.5, 1.5] * bands
    shapes = [peak(*guess[k : k + 3]) for k in range(0, 9 * bands, 3)]
    residuals = [curve(guess, band) - readings[band] for band in range(bands)]
    return Problem(guess + shapes + residuals, energy, move, 3e-7, 2)


def ackley(n: int, rng: Generator) -> Problem:
    """Ackley's function, shifted, with a Gaussian step in one coordinate, wrapped round the box."""
    best = rng.uniform(-5, 5, n).tolist()

    def sums(x: list[float]) -> list[float]:
        gaps = [x[i] - best[i] for i in range(n)]
        return [sum(gap * gap for gap in gaps), sum(math.cos(math.tau * gap) for gap in gaps)]

    def height(squares: float, waves: float) -> float:
        radius = math.sqrt(max(squares, 0) / n)
        return 20 + math.e - 20 * math.exp(-0.2 * radius) - math.exp(waves / n)

    # The state is the point, followed by its sums of squares and of cosines.
    def move(x: list[float], rng: Generator) -> Proposal:
        i, new = pick(n, rng), x[:]
        new[i] = (x[i] + rng.normal(0, 1) + 32.768) % 65.536 - 32.768
        before, after = x[i] - best[i], new[i] - best[i]
        new[n] += after * after - before * before
        new[n + 1] += math.cos(math.tau * after) - math.cos(math.tau * before)
        return Proposal(new, height(new[n], new[n + 1]) - height(x[n], x[n + 1]))

    start = rng.uniform(-32.768, 32.768, n).tolist()
    return Problem(start + sums(start), lambda x: height(*sums(x)), move, 0.003 / n, 10 / n)


def schwefel(n: int, rng: Generator) -> Problem:
    """Schwefel's function, with steps of size 3, 30 or 300 in one coordinate, clipped to the box."""

    def own(i: int, x: float) -> float:
        return 418.9829 - x * math.sin(math.sqrt(abs(x)))

    def step(x: list[float], rng: Generator) -> dict[int, float]:
        i, size = pick(n, rng), (3, 30, 300)[pick(3, rng)]
        return {i: min(500.0, max(-500.0, x[i] + rng.normal(0, size)))}

    return separable(rng.uniform(-500, 500, n).tolist(), own, step, 0.05, 1000)


def styblinski_tang(n: int, rng: Generator) -> Problem:
    """The Styblinski-Tang function, with a Gaussian step in every coordinate at once."""

    def own(i: int, x: float) -> float:
        return 0.5 * x * (x * (x * x - 16) + 5)

    def step(x: list[float], rng: Generator) -> dict[int, float]:
        return dict(enumerate((x + rng.normal(0, 1 / n**0.5, n)).tolist()))

    return separable(rng.uniform(-5, 5, n).tolist(), own, step, 0.1, 200)


def rosenbrock(n: int, rng: Generator) -> Problem:
    """Rosenbrock's valley from the classic start, with a Gaussian step in one coordinate."""

    def term(x: list[float], k: int) -> float:
        bend, gap = x[k + 1] - x[k] * x[k], 1 - x[k]
        return 100 * bend * bend + gap * gap

    def step(x: list[float], rng: Generator) -> dict[int, float]:
        return {(i := pick(n, rng)): x[i] + rng.normal(0, 0.1)}

    start = [1.0 if i % 2 else -1.2 for i in range(n)]
    return summed(start, term, holders(n, itertools.pairwise(range(n))), step, 0.001, 300)


def regression(n: int, rng: Generator) -> Problem:
    """Mean squared error of a sparse linear fit with unscaled columns, by steps from 0.001 to 10."""
    rows, scales = 3 * n, rng.lognormal(0, 1, n).tolist()
    columns = [
        [(row, scale * rng.normal(1, 0.6)) for row in some(rows, 12, rng)] for scale in scales
    ]

    def fitted(x: list[float]) -> list[float]:
        values = [0.0] * rows
        for i in range(n):
            for row, entry in columns[i]:
                values[row] += entry * x[i]
        return values

    seen = (np.array(fitted(rng.normal(0, 3, n).tolist())) + rng.normal(0, 0.5, rows)).tolist()

    def energy(x: list[float]) -> float:
        return sum((value - y) ** 2 for value, y in zip(fitted(x), seen, strict=True)) / rows

    # The state is the coefficients, followed by the residuals.
    def move(x: list[float], rng: Generator) -> Proposal:
        i, new, delta = pick(n, rng), x[:], 0.0
        step = rng.normal(0, 10 ** (4 * rng.random() - 3))
        new[i] += step
        for row, entry in columns[i]:
            new[n + row] += step * entry
            delta += step * entry * (new[n + row] + x[n + row])
        return Proposal(new, delta / rows)

    return Problem([0.0] * n + [-y for y in seen], energy, move, 1e-5 / n, 100 / n)


KINDS = [
    rastrigin,
    rotors,
    wells,
    deblurring,
    atoms,
    portfolio,
    survey,
    dispatch,
    spectrum,
    ackley,
    schwefel,
    styblinski_tang,
    rosenbrock,
    regression,
]
