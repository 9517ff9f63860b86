"""Users' text: read from their files, and kept as text in a spreadsheet."""

import csv
import re
import unicodedata
import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from bs4 import UnicodeDammit

MAX_BYTES = 100_000_000
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # the last takes any bytes, so nothing is guessed
NEGATIVE = re.compile(r"-|-[\d.,]+(e[+-]\d+)?")  # Moodle writes a lone dash for no grade
CURE = "save it again as 'CSV UTF-8'."


def read_text(path: str | PathLike[str]) -> str:
    """Return the text of a file in UTF-8, or as Excel saves it on Windows."""
    if not isinstance(path, str | PathLike):
        raise TypeError(f"path must be a file's name in quotes, not a {type(path).__name__}.")
    file = Path(path).expanduser()
    if not file.exists():
        raise FileNotFoundError(
            f"There is no file {file.absolute()}. Check its name and ending, and put it in the "
            "notebook's own folder."
        )
    with file.open("rb") as stream:
        return decode(stream.read(MAX_BYTES + 1), file.name)


def decode(content: bytes, source: str) -> str:
    """Return `content` as text with plain line ends, and each accent joined to its letter."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"{source} is over the limit of {MAX_BYTES // 10**6} MB.")
    decoded = UnicodeDammit(content or b"\n", user_encodings=ENCODINGS)
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.original_encoding == "latin-1":
        raise ValueError(f"{source} is not text in a known encoding. Open it, and {CURE}")
    if decoded.original_encoding == "windows-1252":
        note = f"{source} was read as Western European text (Windows-1252). If names look wrong,"
        warnings.warn(f"{note} {CURE}", stacklevel=4)
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))


def write_table(
    rows: Iterable[Iterable[object]], path: Path, separator: str, quote_text: bool = False
) -> None:
    """Write a table that Excel opens, in which text stays text."""
    quoting = csv.QUOTE_NONNUMERIC if quote_text else csv.QUOTE_MINIMAL
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=separator, quoting=quoting)  # type: ignore[arg-type]
        writer.writerows(map(inert, row) for row in rows)


def inert(cell: object) -> object:
    """Return `cell`, with an apostrophe before what a spreadsheet would run as a formula."""
    runs = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs and not NEGATIVE.fullmatch(str(cell)) else cell
