"""A user's file as text."""

import io
from os import PathLike
from pathlib import Path

MAX_BYTES = 100_000_000
NOT_TEXT = "is not UTF-8 text. Save it again as 'CSV UTF-8'."


def read_text(path: str | PathLike[str]) -> str:
    """Return the text of a UTF-8 file."""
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
    """Return `content` as text with plain line ends."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"{source} is over the limit of {MAX_BYTES // 10**6} MB.")
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise ValueError(f"{source} {NOT_TEXT}") from None
