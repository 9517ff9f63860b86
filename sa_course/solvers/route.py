"""The answer of `solve_tsp`, in the forms that a person can use."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from sa_course.aliases import Array
from sa_course.data.cities import Cities
from sa_course.data.text import write_table


@dataclass(frozen=True, eq=False, repr=False)
class Route:
    """What `solve_tsp` found. If it is `closed`, its `length` is `Energy(path, cities)`."""

    path: Array  #: the city numbers in the order of the visits, each once
    cities: Cities
    closed: bool  #: whether the last leg is the way home
    steps: int
    interrupted: bool = False

    @property
    def names(self) -> list[str]:
        """The cities' names, in the order of the visits."""
        return [self.cities.names[city] for city in self.path]

    @property
    def stops(self) -> Array:
        """The `path`, and on a closed route its first city once more."""
        return np.append(self.path, self.path[: int(self.closed)])

    @property
    def legs(self) -> Array:
        """The length of each leg: `legs[k]` leaves from `names[k]`."""
        return self.cities.distance(self.stops[:-1], self.stops[1:])

    @property
    def length(self) -> float:
        """The sum of the legs."""
        return float(self.legs.sum())

    def to_csv(self, path: str | PathLike[str], *, semicolons: bool = False) -> None:
        """Write a row for each stop, with the leg that leads to it and the total so far.

        `semicolons` is for a spreadsheet that writes 0,5 for a half.
        """
        cities, stops, legs = self.cities, self.stops, np.append(0, self.legs)
        numbers = {}
        if cities.coordinates is not None:
            x, y = cities.coordinates[stops].T
            numbers = {"latitude": y, "longitude": x} if cities.on_globe else {"x": x, "y": y}
        numbers |= {"leg": legs, "total": legs.cumsum()}
        rows: list[list[object]] = [["stop", "name", *numbers]]
        separator, point = (";", ",") if semicolons else (",", ".")
        for k, city in enumerate(stops):
            figures = (f"{column[k]:.12g}".replace(".", point) for column in numbers.values())
            rows.append([k + 1, cities.names[city], *figures])
        write_table(rows, Path(path), separator)

    def plot(self) -> None:
        """Draw the route, with its start, its direction and, if they are few, the names."""
        from sa_course import plots
        from sa_course.plots.tours import itinerary

        itinerary(plots.panels(width=9, height=7), self)

    def __repr__(self) -> str:
        length = f"{self.length:,.0f}" if 1e4 <= self.length < 1e12 else f"{self.length:.5g}"
        kind = "Route" if self.closed else "Open route"
        note = " km" * self.cities.on_globe + " (interrupted)" * self.interrupted
        return f"{kind} through {len(self.path):,} cities: length {length}{note}"
