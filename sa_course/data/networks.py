"""A user's interaction matrix."""

import math
from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from sa_course.data.table import DECIMAL, TOTALS, heading, numbers_per_row, parse_table
from sa_course.data.text import read_text
from sa_course.validation import Array

CORNERS = ("", "id", "name", "plant", "plants", "species", "host", "site")


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """The names of the rows and of the columns, and the matrix of links between them."""

    plants: list[str]
    pollinators: list[str]
    links: Array

    def __repr__(self) -> str:
        return (
            f"{len(self.plants):,} plants, {len(self.pollinators):,} pollinators "
            f"and {(self.links > 0).sum():,} links"
        )


def read_network(path: str | PathLike[str]) -> Network:
    """Read a table with pollinators' names along the top, and plants' down the first column.

    Each cell holds a count or a weight, and 0 for no link. Species with no links are kept.
    """
    text, source = read_text(path), Path(path).name
    width = max(numbers_per_row(text), 2)
    wanted = "a name for each pollinator, above one row for each plant"
    table = parse_table(text, source, lambda cells: any(cells[width - 1 :]), wanted)
    used = [c for c, name in enumerate(table.header) if name or any(row[c] for row in table.rows)]
    first, *columns = used  # a wholly blank column is only a spacer
    plants, pollinators = [row[first] for row in table.rows], [table.header[c] for c in columns]
    if heading(table.header[first]) not in CORNERS:
        _refuse_data_as_names(source, pollinators, "row")
        _refuse_data_as_names(source, plants, "column")
    _check_names(source, pollinators, [f"column {c + 1}" for c in columns])
    _check_names(source, plants, [f"line {n}" for n in table.lines])
    if not columns:
        raise ValueError(f"{source} has only one column. It needs {wanted}.")
    links = table.numbers(
        columns, dict.fromkeys(columns, (0, math.inf)), "such as 1 for a link and 0 for none"
    )
    return Network(plants, pollinators, links)


def _refuse_data_as_names(source: str, names: list[str], kind: str) -> None:
    """Numbers taken for names would silently cost the matrix its first row or column."""
    if any(map(DECIMAL.fullmatch, names)):
        raise ValueError(
            f"{source}: the first {kind} holds numbers. Put a {kind} of names before it or, if "
            "these are names, write 'plant' in the top left cell."
        )


def _check_names(source: str, names: list[str], places: list[str]) -> None:
    counts = Counter(names)
    for name, place in zip(names, places, strict=True):
        if not name:
            raise ValueError(f"{source}, {place}: the species has no name. Give it one.")
        if heading(name) in TOTALS:
            raise ValueError(f"{source}, {place}: {name!r} would count as a species. Delete it.")
        if counts[name] > 1:
            raise ValueError(
                f"{source}, {place}: {name!r} comes twice. Give each plant one row, and each "
                "pollinator one column."
            )
