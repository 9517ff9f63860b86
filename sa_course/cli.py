"""The `sa-course` command."""

import argparse
import io
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe cannot spell every folder's name
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    split = arguments.index("--") if "--" in arguments else len(arguments)
    options = _parser().parse_args(arguments[:split])
    options.passed_on = arguments[split + 1 :]
    try:
        return options.command(options)
    except (OSError, ValueError) as error:
        print(f"sa-course: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("sa-course: interrupted.", file=sys.stderr)
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sa-course", description="The simulated annealing course."
    )
    commands = parser.add_subparsers(required=True)

    start = commands.add_parser(
        "start",
        help="copy the course into a work folder and open it",
        description="Copy the course into a work folder and open it in JupyterLab. "
        "Files that you changed are never overwritten.",
        epilog="Options after -- go to JupyterLab: sa-course start -- --port 9000",
    )
    start.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, default="~/annealing-course",
        help="the work folder (default: %(default)s)",
    )  # fmt: skip
    start.add_argument("--no-launch", action="store_true", help="do not open JupyterLab")
    start.add_argument("--no-solutions", action="store_true", help="leave out the solutions")
    start.set_defaults(command=_start)

    grade = commands.add_parser(
        "grade",
        help="mark a folder of worksheets",
        description="Mark every notebook under a folder. Write a table of marks and, beside it, "
        "a feedback page for each notebook and a summary of the class's mistakes.",
        epilog="This runs the students' code with your rights. It is no sandbox.",
    )
    grade.add_argument("folder", metavar="FOLDER", type=Path, help="the submitted notebooks")
    grade.add_argument("--overwrite", action="store_true", help="replace earlier marks")
    for flag, kind, default, text in (
        ("--out", Path, "marks.csv", "the table of marks"),
        ("--jobs", int, min(os.cpu_count() or 1, 4), "notebooks to run at once"),
        ("--seconds", float, 20, "processor time for each statement"),
        ("--megabytes", float, 2000, "memory for each notebook"),
    ):
        grade.add_argument(flag, type=kind, default=default, help=f"{text} (default: {default})")
    grade.add_argument(
        "--semicolons", action="store_true", help="for a spreadsheet that writes 0,5 for a half"
    )
    grade.set_defaults(command=_grade)
    return parser


def _start(options: argparse.Namespace) -> int:
    from sa_course.classroom.workfolder import launch, lay_out

    folder = options.folder.expanduser().resolve()
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder for the course.")
    report = lay_out(folder, solutions=not options.no_solutions)
    tally = ", ".join(f"{n} {fate}" for fate, n in Counter(report.values()).items())
    print(f"Your course is in {folder} (notebooks: {tally}).", flush=True)
    if "kept" in report.values():
        print("Those kept hold your changes. For a fresh copy of one, rename it and start again.")
    if not options.no_launch:
        launch(folder, options.passed_on)
    return 0


def _grade(options: argparse.Namespace) -> int:
    from sa_course import validation as valid
    from sa_course.classroom import marking, reports, submissions

    folder, out = options.folder.expanduser(), options.out.expanduser()
    for limit in ("jobs", "seconds", "megabytes"):
        valid.positive(f"--{limit}", getattr(options, limit))
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Name the one that holds the notebooks.")
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise ValueError(f"--out is {out}. Name a file that ends in .csv.")
    pages, summary = (out.with_name(f"{out.stem}-{end}") for end in ("feedback", "summary.html"))
    for path in (out, pages, summary):
        if path.exists() and not options.overwrite:
            raise ValueError(f"{path} exists. Choose another --out, or add --overwrite.")
    found, others = submissions.collect(folder)
    if others:
        print(f"Left out {len(others)} file(s) that are not notebooks, such as {others[0]!a}.")
    if not found:
        raise ValueError(f"{folder} holds no notebooks. If they are in an archive, unpack it.")
    out.parent.mkdir(parents=True, exist_ok=True)

    marking.mark(found, options.jobs, options.seconds, options.megabytes)
    reports.write_marks(found, out, ";" if options.semicolons else ",")
    reports.write_summary(found, summary)
    for submission in found:
        reports.write_feedback(submission, pages / f"{submission.name}.html")
    unmarked = sum(bool(submission.problem) for submission in found)
    print(f"Marked {len(found) - unmarked} of {len(found)} notebooks.")
    if unmarked:
        print('The column "problem" says what is wrong with the rest.')
    print(f"Marks:    {out}\nFeedback: {pages}\nSummary:  {summary}")
    return 0
