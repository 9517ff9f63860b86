"""The tables that marking writes, and how one differs from an earlier run's."""

from collections.abc import Sequence
from pathlib import Path

from sa_course.checks import worksheets
from sa_course.checks.record import Worksheet
from sa_course.classroom.students import Student
from sa_course.classroom.submissions import Submission
from sa_course.data.table import parse_table
from sa_course.data.text import inert, read_text

Row = Sequence[object]


def marks(files: Sequence[Submission]) -> list[Row]:
    """Return a row for each submission. The columns of exercises that it lacks stay empty."""
    sheets = {file.worksheet for file in files}
    names = [e.name for sheet in worksheets() if sheet in sheets for e in sheet.exercises]
    rows: list[Row] = [["submission", "worksheet", *names, "core", "total", "problem"]]
    for f in files:
        given = [int(f.feedback[name].passed) if name in f.feedback else "" for name in names]
        sheet = f.worksheet.name if f.worksheet else ""
        rows.append([f.name, sheet, *given, f.core, f.total, f.problem])
    return rows


def gradebook(students: Sequence[Student], sheets: Sequence[Worksheet]) -> list[Row]:
    """Return a row for each student, with their best file for each worksheet."""
    rows: list[Row] = [["student", "id", *(sheet.name for sheet in sheets), "total", "problem"]]
    for student in students:
        files = [student.best(sheet) for sheet in sheets]
        totals = [file.total if file else "" for file in files]
        total = sum(file.total for file in files if file)
        rows.append([student.name, student.id, *totals, total, " ".join(student.problems)])
    return rows


def changes(earlier: Path, files: Sequence[Submission]) -> list[str]:
    """Return a line for each file whose marks are not those in the `earlier` table."""
    try:
        table = parse_table(read_text(earlier), earlier.name, lambda c: "total" in c, "total")
    except (OSError, ValueError) as error:
        return [f"The earlier marks cannot be compared: {error}"]
    before = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    left = {(row.get("submission"), row.get("worksheet")): row for row in before}
    header, *rows = marks(files)
    lines = []
    for file, row in zip(files, rows, strict=True):
        # A name has its archive's in front only if several were marked together.
        names = [file.name, file.path, f"{file.source}/{file.path}"]
        key = next((k for name in names if (k := (inert(name), row[1])) in left), None)
        old = left.pop(key, None)  # type: ignore[arg-type]
        if old is None:
            lines.append(f"{file.name}: new, with {file.total}.")
        elif changed := [
            f"{name} {old.get(str(name)) or 'empty'} -> {'empty' if now == '' else now}"
            for name, now in zip(header[2:-1], row[2:-1], strict=True)
            if old.get(str(name), "") != str(now)
        ]:
            lines.append(f"{file.name}: {', '.join(changed)}.")
    if left:
        lines.append(
            f"{len(left)} earlier row(s) are not in this run, such as {next(iter(left))[0]}. "
            "For one table of everything, name the earlier folders or archives too."
        )
    return lines or ["No mark has changed."]
