"""Growth that levels off with light: the curve, its likelihood, and the best fit to some trees."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sa_course import validation as valid
from sa_course.aliases import Array, Seed
from sa_course.data.hemlock import Trees
from sa_course.progress import converting
from sa_course.solvers.continuous import minimize

PUBLISHED = 260.6, 7.56  # a and s for western hemlock, from Coates and Burton (1999)
DROP = 1.920729  # of the log-likelihood at the ends of a 95% interval: half of chi-squared's 3.84
REACH = 1e4  # how far beyond the lights measured the curve's bend is sought, as a factor
EVALUATIONS = 300


def curve(light: Any, a: Any, s: Any) -> Any:
    """Return the mean growth, which rises from 0 with the slope `s` and levels off at `a`."""
    return a * light / (a / s + light)


def log_likelihood(data: Trees, a: float, s: float, sigma: float) -> float:
    """Return the log-likelihood of `data`, under normal noise of deviation `sigma`."""
    z = (data.growth - curve(data.light, a, s)) / sigma
    return float(-0.5 * (z @ z) - len(z) * math.log(sigma * math.sqrt(2 * math.pi)))


def log_energy(Z: Array, data: Trees) -> float:
    """Return minus the log-likelihood, at the logarithms `Z` of a, s and sigma."""
    return -log_likelihood(data, *np.exp(Z))


def best_log_likelihood(residuals: Array) -> Any:
    """Return the log-likelihood at the best sigma, which is the residuals' root mean square.

    The last axis runs over the trees.
    """
    with np.errstate(divide="ignore"):  # a perfect fit is infinitely likely
        per_tree = np.log(_root_mean_square(residuals)) + math.log(2 * math.pi * math.e) / 2
    return -residuals.shape[-1] * per_tree


def simulate(
    n: int, a: float, s: float, sigma: float, *, brightest: float = 100, rng: Seed = None
) -> Trees:
    """Return `n` simulated trees, in light drawn evenly from 0 to `brightest` per cent."""
    rng = valid.generator(rng)
    light = rng.uniform(0, brightest, n)
    growth = rng.normal(curve(light, a, s), sigma)
    return Trees(light, growth, ("Light (%)", "Growth (simulated)"), "a simulation")


class NoBestFit(ValueError):
    """The likelihood has no peak: it keeps rising as a parameter goes to zero or infinity."""


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The maximum-likelihood estimates for `data`, in its own units."""

    a: float
    s: float
    sigma: float
    log_likelihood: float
    data: Trees

    @property
    def residuals(self) -> Array:
        """Each tree's growth, minus the curve's."""
        return self.data.growth - curve(self.data.light, self.a, self.s)

    def interval(self, name: str) -> tuple[float, float]:
        """Return the 95% profile interval of "a" or "s". An open end is 0 or inf."""
        from scipy.optimize import brentq

        if name not in ("a", "s"):
            raise ValueError(f'name is {name!r}. Choose "a" or "s".')
        data, estimate = self.data, getattr(self, name)
        widest = self.sigma * math.exp(DROP / len(data))  # the sigma that costs DROP

        def excess(log_factor: float) -> float:
            value = estimate * math.exp(log_factor)

            def misfit(K: float) -> float:
                a = value if name == "a" else value * K
                return _root_mean_square(data.growth - curve(data.light, a, a / K))

            return misfit(_best_bend(misfit, _bends(data, REACH**2), 0)) - widest

        def end(far: float) -> float:
            if excess(far) <= 0:
                return math.inf if far > 0 else 0.0
            if excess(0) >= 0:  # data with no noise leave no room
                return estimate
            return estimate * math.exp(brentq(excess, 0, far, xtol=1e-7))

        return end(-math.log(REACH)), end(math.log(REACH))

    def plot(self) -> None:
        """Draw the data with the curve, and the residuals."""
        from sa_course import plots

        (left, right), data = plots.panels(2), self.data
        x = np.linspace(0, data.light.max(), 200)
        mean, spread = curve(x, self.a, self.s), 2 * self.sigma
        left.fill_between(x, mean - spread, mean + spread, alpha=0.2, label="± 2σ")
        left.plot(
            x, mean, zorder=3, label=f"a = {plots.plain(self.a, 4)}, s = {plots.plain(self.s, 4)}"
        )
        right.axhline(0, color=plots.BLUE, zorder=3)
        for ax, y, name in (
            (left, data.growth, data.labels[1]),
            (right, self.residuals, "Residual"),
        ):
            ax.plot(data.light, y, "o", color=plots.BLACK, markersize=3.5 if len(y) < 500 else 1)
            ax.set_xlabel(data.labels[0], parse_math=False)  # a $ in a heading is no formula
            ax.set_ylabel(name, parse_math=False)
        plots.legend(left)

    def __repr__(self) -> str:
        return (
            f"Fit to {len(self.data):,} rows: a = {self.a:.4g}, s = {self.s:.4g}, "
            f"σ = {self.sigma:.4g}, log-likelihood = {self.log_likelihood:.2f}"
        )


def fit_hemlock(data: Any, *, rng: Seed = None) -> Fit:
    """Fit the curve by maximum likelihood to `data`: anything with a `.light` and a `.growth`.

    `minimize` seeks the bend K = a / s, within bounds set from the lights. For each K, the best
    a and sigma have formulas. Data that leave a or s without a finite estimate raise `NoBestFit`,
    a kind of `ValueError`.

    >>> fit = fit_hemlock(Trees([0, 10, 30, 70], [0, 50, 75, 87.5]), rng=0)
    >>> round(fit.a, 2), round(fit.s, 2)
    (100.0, 10.0)
    """
    data = _checked(data)

    def fit_at(K: float) -> tuple[float, Array]:
        shape = data.light / (K + data.light)
        a = max(float(shape @ data.growth / (shape @ shape)), 0.0)
        return a, data.growth - a * shape

    def misfit(K: float) -> float:
        return _root_mean_square(fit_at(K)[1])

    def fit(K: float) -> Fit:
        a, residuals = fit_at(K)
        return Fit(a, a / K, float(misfit(K)), float(best_log_likelihood(residuals)), data)

    low, high = _bends(data, REACH)
    with converting(lambda K: K and fit(K)):
        K = _best_bend(misfit, (low, high), rng)
    x, y = data.labels
    # The search can stall on the plateau short of a bound, so compare values, not positions.
    beaten = misfit(K) * (1 + 1e-10)
    if fit_at(K)[0] == 0:
        raise NoBestFit(f"{y} is mostly zero or negative, so no rising curve fits. Check its sign.")
    if misfit(low) <= beaten:
        raise NoBestFit(
            f"{y} does not rise with {x}, so the slope s has no finite estimate. "
            f"Fit a constant, or add rows with lower {x}."
        )
    if misfit(high) <= beaten:
        raise NoBestFit(
            f"{y} does not level off, so the ceiling a has no finite estimate. "
            f"Fit a straight line, or add rows with higher {x}."
        )
    return fit(K)


def _root_mean_square(values: Array) -> Any:
    size = abs(values).max() or 1.0  # so that no square overflows or vanishes, in any unit
    return size * np.sqrt(np.square(values / size).sum(axis=-1) / values.shape[-1])


def _bends(data: Trees, reach: float) -> tuple[float, float]:
    return data.light[data.light > 0].min() / reach, data.light.max() * reach


def _best_bend(misfit: Callable[[float], float], bounds: tuple[float, float], rng: Seed) -> float:
    """Search on a logarithmic scale, where a change of unit is only a shift."""
    low, high = bounds
    unit = misfit(high) or 1.0
    box = [(0, math.log(high / low))]

    def bend(x: Array) -> float:
        return float(low * math.exp(x[0]))

    with converting(lambda found: found and bend(found.x)):
        found = minimize(
            lambda x: misfit(bend(x)) / unit, box, max_evaluations=EVALUATIONS, rng=rng
        )
    return bend(found.x)


def _checked(data: Any) -> Trees:
    if not (hasattr(data, "light") and hasattr(data, "growth")):
        raise TypeError(
            "data needs a .light and a .growth. Pass load_hemlock(path), or "
            "sa_course.data.hemlock.Trees(light, growth)."
        )
    names = (data.labels, data.source) if isinstance(data, Trees) else ()
    trees = Trees(data.light, data.growth, *names)  # a copy, checked again in case it was edited
    if len(np.unique(trees.light[trees.light > 0])) < 2:
        raise ValueError(f"{trees.labels[0]} needs two different values above zero to show a bend.")
    return trees
