"""`solve_tsp`: from a user's cities and wishes to a `Route`."""

import difflib
from collections.abc import Sized
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np

from sa_course import validation as valid
from sa_course.aliases import Seed
from sa_course.data.cities import Cities, as_cities
from sa_course.progress import Progress
from sa_course.solvers.compiler import affordable, announcing
from sa_course.solvers.cycling import Search
from sa_course.solvers.kernel import Map, Tour, lengths_of, propose
from sa_course.solvers.route import Route

MAX_CITIES = 200_000
MAX_MATRIX = 5000
STEPS_A_CITY, MAX_STEPS = 6000, 50_000_000  # the default effort


def solve_tsp(
    cities: Any, *, start: int | str | None = None, end: int | str | None = None,
    closed: bool = True, steps: int | None = None, seconds: float | None = None, rng: Seed = None,
) -> Route:  # fmt: skip
    """Find a short route through `cities`: `Cities`, points, or a matrix of distances.

    `start` and `end` are a city's number or name. The route returns to its start, unless `closed`
    is false or `end` is another city. Give the effort in `steps`, which is reproducible, or in
    `seconds`, which excludes compilation. A step tries the near moves at one leg; the default is
    6,000 for each city, twice that with one-way distances, and at most 50 million. An Interrupt
    carries the route so far as `.result`. The limit is 200,000 cities, or 5,000 in a matrix.

    >>> solve_tsp([(0, 0), (1, 1), (1, 0), (0, 1), (0.5, 0)], rng=0)
    Route through 5 cities: length 4
    >>> solve_tsp([(0, 0), (3, 0), (1, 0), (7, 0)], start=2, closed=False, rng=0).path.tolist()
    [2, 0, 1, 3]
    """
    cities, rng = _checked(cities), valid.generator(rng)
    first, last = _number("start", start, cities), _number("end", end, cities)
    closed = bool(closed) if last < 0 else first == last
    usual = min(STEPS_A_CITY * len(cities) * (1 if cities.symmetric else 2), MAX_STEPS)
    effort = valid.effort("steps", steps, seconds, affordable(usual))
    _compile()
    search = Search(*effort, rng)
    paths = search.paths(cities, None if closed else (first, last))
    path = next(paths)

    def route(interrupted: bool = False) -> Route:
        turn = np.argmax(path == max(first, 0)) if closed else 0
        return Route(np.roll(path, -turn), cities, closed, search.done, interrupted)

    with Progress(1, lambda: route(interrupted=True)) as progress:
        for path in paths:  # noqa: B007 (route reads it)
            progress.show(search.part(), route().length)
        return _drivable(route())


def _drivable(route: Route) -> Route:
    for leg in np.flatnonzero(route.legs == np.inf):
        a, b = (route.cities.names[city] for city in route.stops[leg : leg + 2])
        raise ValueError(
            f"No route was found without a forbidden leg: the best goes from {a} to {b}, which is "
            "inf. Allow more legs or, if you know that a route exists, give more steps or seconds."
        )
    return route


def _compile() -> None:
    """Call the kernel with no cities, so that compiling is over before the clock starts."""
    none = np.arange(0)
    with announcing("Compiling solve_tsp, which takes a few seconds the first time."):
        propose(Tour.along(none), Map(), np.empty((0, 4), np.int64), lengths_of(Map(), none, none))


def _checked(cities: Any) -> Cities:
    if isinstance(cities, str | PathLike):
        raise TypeError("cities is a name. Pass read_cities(path) or load_cities(name) instead.")
    square = getattr(cities, "shape", (0, 0))[-1:] > (MAX_MATRIX,)
    limit = MAX_MATRIX if square or getattr(cities, "matrix", None) is not None else MAX_CITIES
    if isinstance(cities, Sized) and len(cities) > limit:
        raise ValueError(f"There are {len(cities):,} cities, but the limit is {limit:,}.")
    return as_cities(cities)


def _number(role: str, city: int | str | None, cities: Cities) -> int:
    """Return the number of the city that is named or numbered, or -1 for None."""
    if city is None:
        return -1
    if isinstance(city, Integral) and not isinstance(city, bool) and 0 <= int(city) < len(cities):
        return int(city)
    if not isinstance(city, str):
        raise ValueError(
            f"{role} is {city!r}. Give a name, or a number from 0 to {len(cities) - 1}."
        )
    found = [k for k, name in enumerate(cities.names) if name == city]
    if len(found) > 1:
        raise ValueError(f"{role} is {city!r}, the name of the cities {found}. Give one's number.")
    if not found:
        like = difflib.get_close_matches(city.title(), cities.names)
        advice = f"Did you mean {like[0]!r}?" if like else f"Some are {cities.names[:3]}."
        raise ValueError(f"{role} is {city!r}, but no city has that name. {advice}")
    return found[0]
