"""The one reader of tables, as spreadsheets, R and people save them."""

import csv
import math
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sa_course.data.text import NOT_TEXT
from sa_course.validation import Array

DELIMITERS = "\t;,| "
TITLE_LINES = 50  # how far down the header may be
DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
MINUS = "\N{MINUS SIGN}"
TOTALS = ("total", "totals", "grandtotal", "sum")


@dataclass(frozen=True)
class Table:
    """The rows under a header, each with its line number for messages."""

    source: str
    delimiter: str
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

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
        cells = [[row[c].replace(MINUS, "-") for c in columns] for row in self.rows]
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
        mark = "." if self.delimiter == ";" else ","  # where it usually groups thousands
        marked = [index for index, cell in enumerate(flat) if mark in cell]
        if marked and high.min() > 1000 and all(GROUPED.fullmatch(flat[i]) for i in marked):
            other = "comma" if mark == "." else "point"
            advice = (
                f"Its {mark!r} could mark decimals or thousands. Use a decimal {other}, or none."
            )
            raise fault(marked[0], advice)
        values = np.array([float(cell.replace(",", ".")) for cell in flat]).reshape(
            -1, len(columns)
        )
        for index in np.flatnonzero(
            ~np.isfinite(values) | (values < low) | (values > high)
        ).tolist():
            place = index % len(columns)
            raise fault(index, f"It must lie between {low[place]:g} and {high[place]:g}.")
        return values


def heading(cell: str) -> str:
    """Return a column's name without its case, unit or punctuation: 'Lat. (°N)' is 'lat'."""
    return re.sub(r"[\W_]+", "", re.sub(r"[(\[（].*", "", cell)).casefold()


def parse_table(
    text: str, source: str, is_header: Callable[[list[str]], bool], wanted: str
) -> Table:
    """Split `text` into the rows under the first line that `is_header` accepts.

    `wanted` describes such a header, for the message when there is none.
    """
    lines = text.split("\n")
    top, delimiter = _find_header(lines, source, is_header, wanted)
    rows, numbers = _split(lines, top, delimiter, source)
    header, *rows = rows
    if not rows:
        raise ValueError(f"{source} has no rows under its header.")
    for line, title in enumerate(lines[:top], 1):  # sorting a sheet can bury its header
        if len(_numeric(_cells(title, delimiter)) & _numeric(rows[0])) > 1:
            raise ValueError(
                f"{source}, line {line}: this looks like data, but the header is on line {top + 1}. "
                "Move the header above it, or delete the line."
            )
    if (
        delimiter == " "
        and lines[top].startswith('"')
        and all(len(r) == len(header) + 1 for r in rows)
    ):
        header = ["", *header]  # R writes no heading over its row names
    width = max(place for place, cell in enumerate(header, 1) if cell)
    for row, line in zip(rows, numbers[1:], strict=True):
        if any(row[width:]):
            raise ValueError(
                f"{source}, line {line}: more values than the header's {width} columns. "
                f"Put quotes round any value that holds {delimiter!r}, or name the extra column."
            )
        if heading(label := next(filter(None, row))) in TOTALS:
            raise ValueError(f"{source}, line {line}: {label!r} would count as data. Delete it.")
        row[:] = (row + [""] * width)[:width]
    return Table(source, delimiter, header[:width], rows, numbers[1:])


def numbers_per_row(text: str) -> int:
    """Return how many numbers a usual row holds, to tell a header of unknown names from a title."""
    lines = text.split("\n")[: 2 * TITLE_LINES]
    counts = [max(len(_numeric(_cells(line, mark))) for mark in DELIMITERS) for line in lines]
    return statistics.median_high([n for n in counts if n] or [0])


def _split(
    lines: list[str], top: int, delimiter: str, source: str
) -> tuple[list[list[str]], list[int]]:
    """Return the rows that hold anything, from the line `top` down, and their line numbers."""
    reader = _reader([line + "\n" for line in lines[top:]], delimiter)
    rows, numbers, line = [], [], top + 1
    try:
        for row in reader:
            if any("\n" in cell and delimiter in cell for cell in row):  # it swallowed rows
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


def _numeric(cells: list[str]) -> set[int]:
    return {
        place for place, cell in enumerate(cells) if DECIMAL.fullmatch(cell.replace(MINUS, "-"))
    }


def _reader(lines: list[str], delimiter: str) -> Any:
    if delimiter == " ":
        lines = [line.strip() + "\n" for line in lines]
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _find_header(
    lines: list[str], source: str, is_header: Callable[[list[str]], bool], wanted: str
) -> tuple[int, str]:
    # Spaces come last, since a title such as "Latitude and longitude" splits on them too.
    for delimiters in (DELIMITERS[:-1], " "):
        for top, line in enumerate(lines[:TITLE_LINES]):
            for delimiter in delimiters:
                if len(cells := _cells(line, delimiter)) > 1 and is_header(cells):
                    return top, delimiter
    first = next((line.strip() for line in lines if line.strip()), "")
    if "\0" in first:
        raise ValueError(f"{source} {NOT_TEXT}")
    found = f"It starts with {first[:80]!r}." if first else "It is empty."
    raise ValueError(f"{source} needs a header line with {wanted}. {found}")
