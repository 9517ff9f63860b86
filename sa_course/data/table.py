"""The one reader of tables, as spreadsheets, R and people save them."""

import csv
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_high
from typing import Any

import numpy as np

from sa_course.aliases import Array

DELIMITERS = "\t;,| "
TITLE_LINES = 50  # how far down the header may be
DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
SPACED = re.compile(r"(?<=\d)[\xa0\u202f](?=\d{3}\b)")  # as French spreadsheets group thousands
TOTALS = ("total", "totals", "grandtotal", "sum")
CORNERS = ("", "id", "name", "plant", "plants", "species", "host", "site")


@dataclass(frozen=True)
class Table:
    """The rows under a header, each with its line number for messages."""

    source: str
    delimiter: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    top: int  # the header's line
    titles: list[list[str]]  # the cells of each line above it

    def headless(self) -> "Table":
        """Return the table with its header as the first row. A count of the rows may precede it."""
        count = [str(len(self.rows) + 1)]
        for line, cells in enumerate(self.titles, 1):
            if numeric(cells) and not cells[0].startswith("#") and [*filter(None, cells)] != count:
                raise ValueError(
                    f"{self.source}, line {line}: this is neither a whole row nor the number of "
                    f"rows below it, {count[0]}. Correct it or delete it."
                )
        header = [f"value {place}" for place in range(1, len(self.header) + 1)]
        rows, lines = [self.header, *self.rows], [self.top, *self.lines]
        return replace(self, header=header, rows=rows, lines=lines)

    def column(self, spellings: Sequence[str]) -> int | None:
        """Return the place of the column that has the earliest of these spellings, if any."""
        headings = [heading(cell) for cell in self.header]
        for spelling in spellings:
            if headings.count(spelling) > 1:
                raise ValueError(f"{self.source} has two columns named {spelling!r}. Rename one.")
            if spelling in headings:
                return headings.index(spelling)
        return None

    def numbers(
        self,
        columns: Sequence[int],
        ranges: Mapping[int, tuple[float, float]] | None = None,
        cure: str = "or delete the row",
    ) -> Array:
        """Return these columns as a (rows, columns) array, each within its range if it has one."""
        cells = [[_typed(row[c]) for c in columns] for row in self.rows]
        flat = [cell for row in cells for cell in row]

        def fault(index: int, advice: str) -> ValueError:
            row, place = divmod(index, len(columns))
            value = repr(flat[index]) if flat[index] else "missing"
            where = f"{self.source}, line {self.lines[row]} (row {row + 1})"
            return ValueError(f"{where}: {self.header[columns[place]]} is {value}. {advice}")

        for index, cell in enumerate(flat):
            if not DECIMAL.fullmatch(cell):
                raise fault(index, f"Write a plain number there, {cure}.")
        commas = [index for index, cell in enumerate(flat) if "," in cell]
        if commas and any("." in cell for cell in flat):
            raise fault(
                commas[0], "Other numbers have a point. Use one decimal mark, and no grouping."
            )
        low, high = np.transpose([(ranges or {}).get(c, (-math.inf, math.inf)) for c in columns])
        values = np.array([float(cell.replace(",", ".")) for cell in flat])
        values = values.reshape(-1, len(columns))
        mark = "," if commas else "."
        marked = [index for index, cell in enumerate(flat) if mark in cell]
        if marked and high.min() > 1000 and all(GROUPED.fullmatch(flat[i]) for i in marked):
            # A point groups thousands where semicolons part the columns, and a comma elsewhere.
            usual = (mark == ".") == (self.delimiter == ";")
            if usual or (self.delimiter != "," and _dwarfed(values, marked)):
                advice = "Write thousands with no mark, or decimals with a fourth digit."
                raise fault(marked[0], f"Its {mark!r} could mark decimals or thousands. {advice}")
        for index in np.flatnonzero(
            ~np.isfinite(values) | (values < low) | (values > high)
        ).tolist():
            place = index % len(columns)
            raise fault(index, f"It must lie between {low[place]:g} and {high[place]:g}.")
        return values


def heading(cell: str) -> str:
    """Return a column's name without its case, unit or punctuation: 'Lat. (°N)' is 'lat'."""
    return re.sub(r"[\W_]+", "", re.sub(r"[(\[（].*", "", cell)).casefold()


def numeric(cells: list[str]) -> set[int]:
    """Return the places of the cells that hold a number."""
    return {c for c, cell in enumerate(cells) if DECIMAL.fullmatch(_typed(cell))}


def _typed(cell: str) -> str:
    """Return a typeset number as one would type it."""
    return cell if cell.isascii() else SPACED.sub("", cell).replace("\N{MINUS SIGN}", "-")


def parse_table(
    text: str,
    source: str,
    is_header: Callable[[list[str]], bool],
    wanted: str,
    *,
    or_first: bool = False,
) -> Table:
    """Split `text` into the rows under the first line that `is_header` accepts.

    `wanted` describes such a header, for the message when there is none. With `or_first`, the
    first line that is as wide as the numbers will do in its place.
    """
    lines = text.split("\n")
    named = _find_header(lines, is_header)
    if not (found := named or (_first_row(lines) if or_first else None)):
        first = next((line.strip() for line in lines if line.strip()), "")
        start = f"It starts with {first[:80]!r}." if first else "It is empty."
        raise ValueError(f"{source} needs a header line with {wanted}. {start}")
    top, delimiter = found
    (header, *rows), numbers = _split(lines, top, delimiter, source)
    if not rows:
        raise ValueError(f"{source} has no rows under its header.")
    titles = [_cells(line, delimiter) for line in lines[:top]]
    for line, title in enumerate(titles, 1):  # sorting a sheet can bury its header
        if len(numeric(title) & numeric(rows[0])) > 1:
            raise ValueError(
                f"{source}, line {line}: this looks like data, but the header is on line {top + 1}. "
                "Move the header above it, or delete the line."
            )
    quoted = lines[top].startswith('"')
    unquoted = not named and delimiter in "\t " and heading(header[0]) not in CORNERS
    if all(len(row) == len(header) + 1 and row[-1] for row in rows) and (quoted or unquoted):
        header = ["", *header]  # R writes no heading over its row names
    elif header[0] == "#" and all(len(row) == len(header) - 1 for row in rows):
        header = header[1:]  # NumPy writes its header as a comment
    width = max(place for place, cell in enumerate(header, 1) if cell)
    for row, line in zip(rows, numbers[1:], strict=True):
        if any(row[width:]):
            raise ValueError(
                f"{source}, line {line}: more values than the {width} columns of line {top + 1}. "
                f"Put quotes round any value that holds {delimiter!r}, or name the extra column."
            )
        if heading(label := next(filter(None, row))) in TOTALS:
            raise ValueError(f"{source}, line {line}: {label!r} would count as data. Delete it.")
        row[:] = (row + [""] * width)[:width]
    return Table(source, delimiter, header[:width], rows, numbers[1:], top + 1, titles)


def _dwarfed(values: Array, marked: list[int]) -> bool:
    """Whether numbers such as 1.350 share a column with whole ones such as 980."""
    values = values.reshape(-1, 1) if values.shape[1] > 2 else values  # a matrix has one unit
    whole, others = abs(values), np.full(values.shape, math.inf)
    others.flat[marked], whole.flat[marked] = whole.flat[marked], 0
    largest, least = whole.max(axis=0), others.min(axis=0)
    return any((least < math.inf) & (np.minimum(10 * least, 100) <= largest) & (largest < 1000))


def _split(
    lines: list[str], top: int, delimiter: str, source: str
) -> tuple[list[list[str]], list[int]]:
    """Return the rows that hold anything, from the line `top` down, and their line numbers."""
    reader = _reader([line + "\n" for line in lines[top:]], delimiter)
    rows: list[list[str]] = []
    numbers, line = [], top + 1
    try:
        for row in reader:
            for cell in (cell for cell in row if "\n" in cell and delimiter in cell):
                # A remark may have several lines, but a stray quote swallows whole rows.
                whole = cell.count(delimiter) % max(len(row) - 1, 1) == 0
                endless = cell.endswith("\n") and top + reader.line_num == len(lines)
                if whole or endless or not rows or len(row) != len(rows[0]):
                    raise csv.Error
            if any(cells := [cell.strip() for cell in row]):
                rows.append(cells)
                numbers.append(line)
            line = top + reader.line_num + 1
    except csv.Error:
        raise ValueError(f"{source}, line {line}: a quote is not closed. Close it.") from None
    return rows, numbers


def _cells(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(_reader([line[:100_000]], delimiter), [])]


def _reader(lines: list[str], delimiter: str) -> Any:
    if delimiter == " ":
        lines = [line.strip().replace("\t", " ") + "\n" for line in lines]
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _find_header(lines: list[str], is_header: Callable[..., bool]) -> tuple[int, str] | None:
    # Spaces come last, since a title such as "Latitude and longitude" splits on them too.
    for delimiters in (DELIMITERS[:-1], " "):
        for top, line in enumerate(lines[:TITLE_LINES]):
            for delimiter in delimiters:
                if len(cells := _cells(line, delimiter)) > 1 and is_header(cells):
                    return top, delimiter
    return None


def _first_row(lines: list[str]) -> tuple[int, str] | None:
    """Find a table by its numbers: return its first line, header or not, and its delimiter."""
    splits = {
        mark: [_cells(line, mark) for line in lines[: 2 * TITLE_LINES]] for mark in DELIMITERS
    }

    def usual(mark: str, measure: Callable[[set[int]], int]) -> int:
        return median_high([measure(found) for found in map(numeric, splits[mark]) if found] or [0])

    def fit(mark: str) -> tuple[int, bool, bool]:
        only_numbers = [len(numeric(cells)) == len(cells) for cells in splits[mark] if cells]
        return (
            min(usual(mark, len), 2),
            median_high(only_numbers or [False]),
            max(map(len, splits[mark])) > 1,
        )

    mark = max(DELIMITERS, key=fit)
    rows = [(top, cells) for top, cells in enumerate(splits[mark]) if any(cells)]
    last = max(usual(mark, max), 1)
    widest = max((len(cells) for _, cells in rows if last in numeric(cells)), default=math.inf)
    for (top, cells), (_, below) in pairwise([*rows, (0, [])]):
        prose = lines[top].startswith("# ") or (mark == " " and len(cells) > widest)
        names = lines[top].startswith('"') or not numeric(cells)
        short = names and len(cells) == last > 1 and last in numeric(below)  # R's header
        if (any(cells[last:]) or short) and not prose:
            return top, mark
    return None
