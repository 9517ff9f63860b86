"""`solve_tsp`: the cooling schedule round the compiled kernel, and its result."""

import math
import time
from collections.abc import Sized
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np

from sa_course import validation as valid
from sa_course.annealing import thresholds
from sa_course.data.cities import Cities
from sa_course.progress import Progress
from sa_course.solvers.compiler import COMPILED, affordable, announcing
from sa_course.solvers.kernel import Map, Tour, sweep
from sa_course.solvers.neighbours import spacings, survey
from sa_course.tours import Energy
from sa_course.validation import Array, Seed

MAX_CITIES = 200_000
MAX_MATRIX = 5000
HOT, COLD = 1.0, 0.1  # temperatures, in typical distances to a near neighbour
BATCH = 8192 if COMPILED else 128  # steps between two looks at the clock


@dataclass(frozen=True, eq=False, repr=False)
class Route:
    """What `solve_tsp` found. `length` is `Energy(path, cities)`."""

    path: Array  #: the city numbers in the order of the visits, from city 0
    length: float
    cities: Cities
    steps: int
    interrupted: bool

    def plot(self) -> None:
        """Draw the tour."""
        from sa_course import plots

        plots.tour(plots.panels(1), self.cities, self.path)

    def __repr__(self) -> str:
        length = f"{self.length:,.0f}" if 1e4 <= self.length < 1e12 else f"{self.length:.5g}"
        note = " km" * self.cities.on_globe + " (interrupted)" * self.interrupted
        return f"Route through {len(self.path):,} cities: length {length}{note}"


def solve_tsp(
    cities: Any, *, steps: int | None = None, seconds: float | None = None, rng: Seed = None
) -> Route:
    """Find a short closed tour of `cities`: an (n, 2) array of points, or `Cities`.

    Give the effort in `steps`, which is reproducible, or in `seconds`, which excludes
    compilation. A step tries the near moves from one city; the default is 5,000 for each city,
    up to 50 million. Interrupt returns the best tour so far. The limit is 200,000 cities, or
    5,000 in a matrix.

    >>> solve_tsp([(0, 0), (1, 1), (1, 0), (0, 1), (0.5, 0)], rng=0)
    Route through 5 cities: length 4
    """
    cities, rng = _checked(cities), valid.generator(rng)
    budget, seconds = _effort(steps, seconds, len(cities))
    _compile()
    deadline = time.perf_counter() + seconds
    places, place_of = _distinct(cities)
    order, done, interrupted = np.arange(len(places)), 0, False
    if len(places) > 3:  # otherwise there is only one tour
        order, done, interrupted = _anneal(places, budget, deadline, rng)
    path = np.argsort(np.argsort(order)[place_of], kind="stable")  # duplicates side by side
    path = np.roll(path, -path.argmin())
    return Route(path, Energy(path, cities), cities, done, interrupted)


def _anneal(
    cities: Cities, steps: float, deadline: float, rng: np.random.Generator
) -> tuple[Array, int, bool]:
    """Cool until the steps or the time run out: return the best path, steps made, interrupted."""
    world, best = survey(cities)
    tour, (typical, furthest) = Tour.along(best), spacings(world)
    laps = np.arange(BATCH) % len(cities)  # cities take turns in tour order, which suits the cache
    done, change, lowest = 0, 0.0, 0.0
    start = reported = time.perf_counter()
    with Progress(1) as progress:
        while done < steps and (now := time.perf_counter()) < deadline:
            part = max(done / steps, (now - start) / (deadline - start))
            count = int(min(BATCH, 1 + steps / 100, steps - done))
            turns = tour.path.take(laps[:count] + done % len(cities), mode="wrap")
            way = 1 if rng.random() < 0.5 else -1
            T = _temperatures(typical, furthest.take(turns), part)
            change += sweep(tour, world, turns, way, thresholds(T, rng))
            done += count
            if change < lowest:
                best, lowest = tour.path.copy(), change
            if now > reported + 0.5:
                reported = now
                progress.show(part, Energy(best, cities))
    return best, done, progress.interrupted


def _temperatures(typical: float, furthest: Array, part: float) -> Array:
    """Return the temperature of some cities, when this `part` of the run is over.

    Cooling is exponential, and ends in greedy descent. A city with a far neighbour, on the edge
    of a cluster, starts hotter, so that the long legs between clusters thaw too.
    """
    own = np.clip(furthest / 3, typical, 100 * typical)
    cooling = HOT * (COLD / HOT) ** part if part < 0.98 else 0
    return cooling * (own + part * (typical - own))


def _compile() -> None:
    """Sweep over no cities, so that compiling is over before the clock starts."""
    tour, table = Tour.along(np.arange(0)), np.empty((0, 0))
    world = Map(table, table, table.astype(np.uint32), table)
    with announcing("Compiling solve_tsp, which takes a few seconds the first time."):
        sweep(tour, world, tour.path, 1, np.empty(0))


def _distinct(cities: Cities) -> tuple[Cities, Array]:
    """Merge the cities that share a place. Return the places, and each city's place."""
    if cities.matrix is not None:
        return cities, np.arange(len(cities))
    places, place_of = np.unique(cities.coordinates @ [1, 1j], return_inverse=True)
    return Cities(np.column_stack((places.real, places.imag)), metric=cities.metric), place_of


def _checked(cities: Any) -> Cities:
    if isinstance(cities, str | PathLike):
        raise TypeError("cities is a name. Pass read_cities(path) or load_cities(name) instead.")
    limit = MAX_CITIES if getattr(cities, "matrix", None) is None else MAX_MATRIX
    if isinstance(cities, Sized) and len(cities) > limit:
        raise ValueError(f"There are {len(cities):,} cities, but the limit is {limit:,}.")
    if isinstance(cities, Cities):
        return cities
    points = valid.numbers("cities", cities)
    if points.ndim == 2 and len(points) == points.shape[1] > 2:
        raise ValueError("cities is square. For a matrix of distances, pass Cities(matrix=...).")
    return Cities(points)


def _effort(steps: int | None, seconds: float | None, n: int) -> tuple[float, float]:
    """Return the limits on steps and on seconds, one of which is infinite."""
    if steps is not None and seconds is not None:
        raise ValueError("Give steps or seconds, not both.")
    if seconds is not None:
        return math.inf, valid.positive("seconds", seconds)
    if steps is None:
        steps = affordable(min(5000 * n, 50_000_000))
    return valid.count("steps", steps, math.inf), math.inf
