"""The sources of the notebooks, and the tools that build from them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
TIMING = "nbval-ignore-output"  # what the tag "timing" becomes


def lessons() -> list[Path]:
    """Return the lessons' sources, in order."""
    return sorted((ROOT / "authoring" / "lessons").glob("[0-9][0-9]_*.py"))


def title(lesson: Path) -> str:
    """Return the first heading in a lesson's source."""
    if heading := re.search(r"# # (.+)", lesson.read_text(encoding="utf-8")):
        return heading[1]
    raise ValueError(f"{lesson.name} needs a title.")
