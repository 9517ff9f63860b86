"""What a table of cities holds: coordinates under any headings or none, or distances."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from sa_course.data.table import Table, heading, numeric, parse_table

Columns = Mapping[str, int | str]

NAME = ("name", "city", "cityname", "town", "place", "label", "nom", "ville", "ciudad", "id")
SPELLINGS = {
    "longitude": ("longitude", "lon", "lng", "long", "decimallongitude", "longitud", "längengrad"),
    "latitude": ("latitude", "lat", "decimallatitude", "latitud", "breitengrad"),
    "x": ("x", "xcoord", "easting"),
    "y": ("y", "ycoord", "northing"),
}
AXES = {("longitude", "latitude"): "great-circle", ("x", "y"): "euclidean"}
WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")  # geo_lat, POINT_X, cityLat
ZERO, NO_WAY = re.compile(r"[-0.,]*"), re.compile(r"inf(inity)?|∞", re.I)


def parse_places(text: str, source: str, columns: Columns, headed: bool) -> dict[str, Any]:
    """Return the arguments of `Cities` for a table, which may be known to be `headed`."""
    if not isinstance(columns, Mapping) or {*columns} - {"name"} not in [set(), *map(set, AXES)]:
        raise ValueError(f"columns is {columns!r}. {_advice(0, 1, 2)}")
    given = {heading(column) for column in columns.values() if isinstance(column, str)}

    def is_header(cells: list[str]) -> bool:
        return headed or (given <= {*map(heading, cells)} if given else names_axes(cells))

    wanted = "the columns x and y, or latitude and longitude"
    table = parse_table(text, source, is_header, wanted, or_first=True)
    bare = not is_header(table.header) and _starts_with_data(table)
    table = table.headless() if bare else table
    chosen = {key: _place(table, key, column) for key, column in columns.items()}
    if chosen.keys() <= {"name"}:
        if distances := _distances(table, bare):
            return distances
        chosen = (_by_heading(table) or _by_content(table, bare)) | chosen
    axes = next(axes for axes in AXES if axes[0] in chosen)
    (x, y), metric = (chosen[axis] for axis in axes), AXES[axes]
    if x == y:
        raise ValueError(f"columns is {columns!r}, which names one column twice.")
    ranges = {x: (-180, 360), y: (-90, 90)} if metric == "great-circle" else None
    if (name := chosen["name"] if "name" in chosen else table.column(NAME)) is None:
        name = _first_text(table)
    names = None if name is None else [row[name] for row in table.rows]
    return {"coordinates": table.numbers([x, y], ranges), "names": names, "metric": metric}


def names_axes(header: list[str]) -> bool:
    """Whether these headings include x and y, or latitude and longitude."""
    headings = set(map(heading, header))
    return any(all(headings & {*SPELLINGS[axis]} for axis in axes) for axes in AXES)


def _starts_with_data(table: Table) -> bool:
    """Whether the first line has numbers as the next has, other than the labels of the rows."""
    numbers, labels = numeric(table.header), {row[0] for row in table.rows}
    if 0 not in numbers and len(numbers) > 1 and {*table.header[1:]} <= labels:
        return False
    return len(numbers) >= max(len(numeric(table.rows[0])) - 1, 1)


def _place(table: Table, key: str, column: int | str) -> int:
    place = table.column([heading(column)]) if isinstance(column, str) else column
    if place is None or place not in range(len(table.header)):
        raise ValueError(
            f"{table.source} has no column {column!r} for the {key}. Give a position from 0 to "
            f"{len(table.header) - 1}, or a heading: {', '.join(table.header[:20])}."
        )
    return int(place)


def _first_text(table: Table) -> int | None:
    return next((c for c, cell in enumerate(table.rows[0]) if cell[:1].isalpha()), None)


def _by_heading(table: Table) -> dict[str, int] | None:
    """Find the axes by whole headings or, failing that, by one of their words."""
    known = {spelling for axis in SPELLINGS.values() for spelling in axis}
    words = [min(known & {*map(heading, WORD.findall(cell))}, default="") for cell in table.header]
    for version, axes in product((table, replace(table, header=words)), AXES):
        found = {axis: c for axis in axes if (c := version.column(SPELLINGS[axis])) is not None}
        if len(found) == 2:
            return found
    return None


def _by_content(table: Table, bare: bool) -> dict[str, int]:
    """Take a list with no header for points in the plane, unless it may be towns on the globe."""
    places, name = sorted(numeric(table.rows[0])), _first_text(table)
    numbered = len(places) > 2 and (np.diff(table.numbers(places[:1]), axis=0) == 1).all()
    numbering = {"name": places.pop(0)} if numbered else {}
    if bare and len(places) == 2:
        sizes = abs(table.numbers(places)).max(axis=0)
        if name is None or sizes.min() > 90 or sizes.max() > 360:
            return {"x": places[0], "y": places[1]} | (numbering if name is None else {})
    fault = f"line {table.lines[0]} has no two numbers. Give each coordinate a column of its own."
    if len(places) > 1:
        fault = f"the numbers on line {table.lines[0]} could be degrees or not. "
        fault += _advice(name, *places[:2])
    raise ValueError(
        f"{table.source} needs a header line with x and y, or latitude and longitude: {fault}"
    )


def _advice(name: int | None, first: int, second: int) -> str:
    named = {} if name is None else {"name": name}
    return (
        f"Say which column is which: columns={named | {'latitude': first, 'longitude': second}} "
        f"for degrees, in that order or the other, or columns={named | {'x': first, 'y': second}}."
    )


def _distances(table: Table, bare: bool) -> dict[str, Any] | None:
    """Read a square table from each row's place to each column's, if that is what it is."""
    n, labels, across = len(table.rows), [row[0] for row in table.rows], table.header[1:]
    side = len(table.header) - n  # 1 if there are names down the side
    order = list(range(side, side + n))
    zeros = (ZERO.fullmatch(row[side + i]) for i, row in enumerate(table.rows))  # the diagonal
    if 2 * len({*labels} & {*across}) > max(n, len(across)):
        for name in [*labels, *across] if labels != across else []:
            if not labels.count(name) == across.count(name) == 1:
                raise ValueError(f"{table.source}: {name!r} needs one row and one column.")
        order = order if labels == across else [across.index(name) + 1 for name in labels]
    elif n < 3 or side not in (0, 1) or names_axes(table.header) or not all(zeros):
        return None
    cells = np.array(table.rows, dtype=object)[:, order]
    for half in (np.tri(n, k=-1, dtype=bool), ~np.tri(n, dtype=bool)):
        if not any(cells[half]):  # a road atlas prints each distance once
            cells[half] = cells.T[half]
        elif n > 2 and all(map(ZERO.fullmatch, cells[half])):
            raise ValueError(
                f"{table.source}: half of the table is 0, which would make those legs free. "
                "Leave them empty if each distance holds both ways."
            )
    forbidden = np.vectorize(lambda cell: bool(NO_WAY.fullmatch(cell)))(cells)
    cells[forbidden | np.eye(n, dtype=bool)] = "0"
    table = replace(table, header=[table.header[c] for c in order], rows=cells.tolist())
    ranges = dict.fromkeys(range(n), (0, math.inf))
    matrix = table.numbers(range(n), ranges, "or inf to forbid the leg")
    names = labels if side else None if bare else table.header
    return {"matrix": np.where(forbidden, math.inf, matrix), "names": names}
