"""The table of lessons in lesson 00, made from the sources so that it cannot go stale."""

import re
from pathlib import Path

from authoring import title
from sa_course.classroom.submissions import HEADING

PLACEHOLDER = "COURSE MAP"


def course_map(lessons: list[Path]) -> str:
    """Return a Markdown table with each lesson's links and minutes."""
    rows = ["| Lesson | Minutes | Worksheet | Minutes |", "|---|---|---|---|"]
    for lesson in lessons:
        text = lesson.read_text(encoding="utf-8")
        worksheet = (lesson.parents[1] / "worksheets" / lesson.name).read_text(encoding="utf-8")
        reading = re.findall(r"lesson \((\d+) minutes", text)
        if not reading:
            raise ValueError(f"{lesson.name} needs the words 'In this lesson (N minutes'.")
        solving = sum(
            int(minutes) for _, level, minutes in HEADING.findall(worksheet) if level == "Core"
        )
        name = f"{lesson.stem}.ipynb"
        links = f"[{title(lesson)}]({name})", f"[worksheet {name[:2]}](../exercises/{name})"
        rows.append(f"| {links[0]} | {reading[0]} | {links[1]} | {solving} |")
    return "\n".join(rows)
