"""What marking writes: the table of marks, a page for each submission and a class summary."""

import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from sa_course.checks.feedback import LOOKS, box
from sa_course.classroom.submissions import Submission, Worksheet, worksheets

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title><style>
body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }}
body {{ overflow-wrap: break-word }} pre {{ white-space: pre-wrap }}
h3, .sa-box {{ margin: 0.6em 0 }} small {{ font-weight: normal; color: #555 }}
table {{ border-collapse: collapse; width: 100% }}
th, td {{ text-align: left; padding: 0.3em 0.6em; border-bottom: 1px solid #ccc }}
</style><h1>{title}</h1>
{body}</html>
"""
Row = Sequence[object]


def write_marks(submissions: Sequence[Submission], path: Path, separator: str) -> None:
    """Write a row for each submission. The columns of other worksheets stay empty."""
    names = [question.name for sheet in _sheets(submissions) for question in sheet.questions]
    rows: list[Row] = [["submission", "worksheet", *names, "core", "total", "problem"]]
    for s in submissions:
        marks = [int(s.feedback[name].passed) if name in s.feedback else "" for name in names]
        # A spreadsheet would run a name that looks like a formula.
        name = "'" * s.name.lstrip().startswith(("=", "+", "-", "@")) + s.name
        rows.append([name, s.worksheet.name if s.worksheet else "", *marks, *_score(s), s.problem])
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)


def write_feedback(submission: Submission, path: Path) -> None:
    """Write the page that goes back to one student."""
    sheet, orange = submission.worksheet, LOOKS["crashed"][1]
    if submission.problem or not sheet:
        _write_page(path, submission.name, [box("No marks.", submission.problem, orange)])
        return
    core, total = _score(submission)
    parts = [
        f"<p>{_heading(sheet.title)}: <b>{total} of {len(sheet.questions)}</b> right, with "
        f"{core} of the {sum(q.core for q in sheet.questions)} core exercises.</p>"
    ]
    for q in sheet.questions:
        parts.append(
            f"<h3>{_heading(q.heading)} <small>{'' if q.core else 'optional'}</small></h3>"
        )
        parts.append(submission.feedback[q.name]._repr_html_())
    if submission.errors:
        parts.append("<h2>Lines that failed when the notebook was run afresh</h2>")
        parts += [box("", error, orange) for error in submission.errors]
    _write_page(path, submission.name, parts)


def _commonest(submissions: Sequence[Submission]) -> list[tuple[int, str, str]]:
    """Return how many made each mistake, its exercise and its name, the commonest first."""
    tally = Counter(
        (f.name, f.mistake) for s in submissions for f in s.feedback.values() if f.mistake
    )
    return [(count, *mistake) for mistake, count in tally.most_common()]


def write_summary(submissions: Sequence[Submission], path: Path) -> None:
    """Write the instructor's page: what to teach again."""
    example = {(f.name, f.mistake): f.message for s in submissions for f in s.feedback.values()}
    parts = ["<h2>The commonest mistakes, with an example of each</h2>"]
    for count, name, mistake in _commonest(submissions)[:15]:
        parts.append(
            box(f"{count} × {name}: {mistake}.", example[name, mistake], LOOKS["wrong"][1])
        )
    for sheet in _sheets(submissions):
        rows = []
        for q in sheet.questions:
            tally = Counter[str](
                s.feedback[q.name].outcome for s in submissions if q.name in s.feedback
            )
            rows.append([q.name, *(tally[outcome] for outcome in reversed(LOOKS))])
        parts += [f"<h2>{_heading(sheet.title)}</h2>", _table(["exercise", *reversed(LOOKS)], rows)]
    if unmarked := [[s.name, s.problem] for s in submissions if s.problem]:
        parts += ["<h2>Not marked</h2>", _table(["submission", "problem"], unmarked)]
    _write_page(path, "Class summary", parts)


def _sheets(submissions: Sequence[Submission]) -> list[Worksheet]:
    return [sheet for sheet in worksheets() if any(s.worksheet is sheet for s in submissions)]


def _score(submission: Submission) -> tuple[int, int]:
    """Return the number of core exercises that are right, and of all that are."""
    questions = submission.worksheet.questions if submission.worksheet else ()
    right = [question for question in questions if submission.feedback.get(question.name)]
    return sum(question.core for question in right), len(right)


def _heading(markdown: str) -> str:
    return escape(markdown.replace("`", "").replace("$", ""))


def _table(header: Row, rows: Iterable[Row]) -> str:
    def line(tag: str, row: Row) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in row) + "</tr>"

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"


def _write_page(path: Path, title: str, parts: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    page = PAGE.format(title=escape(title), body="\n".join(parts))
    path.write_text(page, encoding="utf-8", errors="backslashreplace")
