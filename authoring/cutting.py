"""Cutting a worksheet's source into its blank and its solved form."""

import re

MARKER = re.compile(r"(?P<indent> *)(# )?(?P<word>BEGIN|END) SOLUTION( -> (?P<stub>.+))?")
LIKE_A_MARKER = re.compile(
    r"\b(BEGIN|END)[ _-]*[A-Z]{3}|^\W*(?i:(begin|end)\W*solution)|\bSOLUTION\b"
)
TO_DO = "raise NotImplementedError  # your code replaces this line"


def cut(source: str, solved: bool) -> str:
    """Return a cell's text without its markers and, unless `solved`, without what they enclose.

    A blanked block leaves the text after `->`, if any, or a `raise` if it is indented.
    """
    kept, inside = [], False
    for line in source.split("\n"):
        if marker := MARKER.fullmatch(line.rstrip()):
            if inside == (marker["word"] == "BEGIN"):
                raise ValueError(f"unbalanced marker: {line.strip()}")
            inside = not inside
            if inside and not solved and (marker["stub"] or marker["indent"]):
                kept.append(marker["indent"] + (marker["stub"] or TO_DO))
        elif LIKE_A_MARKER.search(line):
            raise ValueError(f"unknown marker: {line.strip()}")
        elif solved or not inside:
            kept.append(line)
    if inside:
        raise ValueError("unbalanced marker: BEGIN SOLUTION has no END SOLUTION in its cell")
    return "\n".join(kept).strip("\n")
