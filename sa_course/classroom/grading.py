"""`sa-course grade`: its steps in order."""

import re
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from sa_course import validation as valid
from sa_course.checks import worksheets
from sa_course.checks.record import Worksheet
from sa_course.classroom import marking, pages, roster, students, submissions, tables
from sa_course.classroom.outputs import Outputs
from sa_course.classroom.submissions import Submission
from sa_course.data.text import write_table


def grade(options: Namespace) -> int:
    """Mark a class. Whatever can be refused is refused before any notebook runs."""
    out, only = _outputs(options), _set_work(options.only)
    write = partial(write_table, separator=";" if options.semicolons else ",", quote_text=True)
    enrolled: list[students.Student] = []
    rosters = [roster.read_roster(Path(path), enrolled) for path in options.roster]
    files = _files(options, out, only)
    journal, unfinished = out.named("unfinished.jsonl"), out.named("unfinished.csv")
    try:
        marking.mark(files, journal, options.jobs, options.seconds, options.megabytes)
    except KeyboardInterrupt:
        write(tables.marks(files), unfinished)
        print(f"The marks so far are in {unfinished}. The same command will go on from there.")
        raise

    sheets = only or [s for s in worksheets() if any(file.worksheet == s for file in files)]
    everyone = students.gather(files, enrolled)
    due = only or students.expected(everyone, sheets)
    students.review(everyone, sheets, due)
    notes = {}
    if earlier := out.set_aside():
        changes = tables.changes(earlier / out.table.name, files)
        notes[f"Since the earlier marks, now in {earlier}"] = changes
    write(tables.marks(files), out.table)
    write(tables.gradebook(everyone, sheets), out.named("students.csv"))
    unsent = list(sheets) if rosters else []
    for number, listed in enumerate(rosters, 1):
        upload = out.named("upload.csv" if number == 1 else f"upload-{number}.csv")
        rows, notes[f"To upload: {upload}"], taken = roster.filled_in(listed, sheets, due)
        write_table(rows, upload, ",")
        unsent = [sheet for sheet in unsent if sheet not in taken]
    if unsent:
        notes["In the gradebook, but in no upload file"] = [sheet.heading for sheet in unsent]
    pages.write_feedback(everyone, out.named("feedback"))
    pages.write_summary(everyone, sheets, notes, out.named("summary.html"))

    marked, noted = sum(bool(f.feedback) for f in files), sum(bool(s.problems) for s in everyone)
    print(f"Marked {marked} of {len(files)} submissions, for {len(everyone)} student(s).")
    if noted:
        print(f'Read the gradebook\'s column "problem" for {noted} of them.')
    if any(file.ids for file in files) and not rosters:
        print("With no --roster, the IDs that students typed were compared only with each other.")
    for title, lines in notes.items():
        print(title, *lines[:20], *["... and more in the summary."] * (len(lines) > 20), sep="\n  ")
    print(f"Marks:     {out.table}\nGradebook: {out.named('students.csv')}")
    print(f"Feedback:  {out.named('feedback')}\nSummary:   {out.named('summary.html')}")
    journal.unlink()
    unfinished.unlink(missing_ok=True)
    return 0


def _outputs(options: Namespace) -> Outputs:
    for limit in ("jobs", "seconds", "megabytes"):
        valid.positive(f"--{limit}", getattr(options, limit))
    out = Outputs(options.out.expanduser())
    if out.table.suffix.lower() != ".csv" or out.table.is_dir():
        raise ValueError(f"--out is {out.table}. Name a file that ends in .csv.")
    if any(out.includes(Path(path).expanduser()) for path in options.roster):
        raise ValueError(
            f"--out is {out.table}, which would replace a roster. Choose another name."
        )
    if out.existing() and not options.overwrite:
        raise ValueError(
            f"{out.existing()[-1]} exists. Choose another --out, or add --overwrite, "
            f"which keeps the earlier marks in {out.named('earlier')}."
        )
    out.require_writable()
    return out


def _set_work(wishes: list[str]) -> list[Worksheet]:
    """Return the worksheets that `--only` names, each with the exercises that were set."""
    known, numbers = {sheet.number: sheet for sheet in worksheets()}, dict[Worksheet, set[int]]()
    for wish in wishes:
        found = re.fullmatch(r"0?(\d+)(b?)(?::(\d+(?:,\d+)*))?", wish.replace(" ", ""))
        if not found or not (sheet := known.get(found[1].zfill(2) + found[2])):
            raise ValueError(
                f"--only {wish}: give one of {', '.join(known)}, alone or as in 03:1,2,5."
            )
        every = {exercise.number for exercise in sheet.exercises}
        numbers.setdefault(sheet, set()).update(
            map(int, found[3].split(",")) if found[3] else every
        )
        if numbers[sheet] - every:
            raise ValueError(f"--only {wish}: its exercises go from 1 to {len(every)}.")
    return [
        replace(sheet, exercises=[e for e in sheet.exercises if e.number in numbers[sheet]])
        for sheet in worksheets()
        if sheet in numbers
    ]


def _files(options: Namespace, out: Outputs, only: list[Worksheet]) -> list[Submission]:
    sources = list({p.expanduser().resolve(): p.expanduser() for p in options.sources}.values())
    for source in sources:
        if not source.exists():
            raise ValueError(f"{source} is not a folder or an archive. Check its name.")
    rosters = {Path(path).expanduser().resolve() for path in options.roster}
    files = submissions.collect(sources, lambda p: out.includes(p) or p.resolve() in rosters)
    if not any(file.worksheet or file.path.lower().endswith(".ipynb") for file in files):
        why = f" {files[0].name}: {files[0].problem}" if files else ""
        raise ValueError(f"{', '.join(map(str, sources))} holds no notebooks.{why}")
    wanted = [exercise for sheet in only for exercise in sheet.exercises]
    for file in files if only else []:
        if file.worksheet and (kept := [e for e in file.exercises if e in wanted]):
            file.worksheet = replace(file.worksheet, exercises=kept)
        elif file.worksheet:
            file.problem = f"Not set: --only names nothing of worksheet {file.worksheet.number}."
            file.worksheet = None
    return files
