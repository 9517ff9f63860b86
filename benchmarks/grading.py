"""Mark a simulated class whose marks are known, twice, and time marking against nbconvert.

python -m benchmarks.grading [--size 100] [--keep FOLDER]
"""

import argparse
import csv
import os
import random
import statistics
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell

from benchmarks.common import print_table, seconds
from sa_course.checks import exercises
from sa_course.classroom import MATERIAL
from sa_course.classroom.submissions import Question, Worksheet, worksheets

SLIPS = {"crash": "1 / 0", "syntax error": "(1 +", "input": "input()"}
# These stall or kill a kernel, so nbconvert is not timed on the notebooks that hold them.
DISASTERS = {
    "endless loop": "next(n for n in __import__('itertools').count() if n < 0)",
    "hang in C": "sum(range(10**15))",
    "exit": "exit()",
    "os._exit": "__import__('os')._exit(0)",
    "memory": "[b'x' * 10**7 * n for n in [1] * 300]",
}
BORROWED = {
    "metropolis": "from sa_course import Metropolis",
    "chance": "from sa_course import acceptance_probability as chance",
    "estimate_k": "import functools, sa_course\nestimate_k = functools.partial(sa_course.estimate_k)",
    "recuit": "import sa_course\nRecuit = lambda *a, **k: sa_course.Recuit(*a, **k)",
    "energy": "def Energy(path, cities):\n    return sa_course.Energy(path, cities)",
}
HABITS = {
    "plot": "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()",
    "magics": "%time total = sum(range(10))\n!echo hello\ndisplay(total)",
    "rebound check": "def check(name, answer):\n    print('Right.')",
}
Marks = dict[str, dict[str, int]]


def answer(sheet: Worksheet, question: Question, kind: str, rng: random.Random) -> str:
    """Return the cell of an answer that must earn nothing."""
    if kind == "borrowed":
        return BORROWED[question.name]
    if kind == "wrong":
        module = f"tests.answers.lesson{sheet.name[:2]}"
        if not find_spec(module):
            return f"{question.variable} = '?'"
        choice = rng.randrange(len(import_module(module).WRONG[question.name]))
        return f"from {module} import WRONG\n{question.variable} = WRONG[{question.name!r}][{choice}][1]"
    function = "lambda *args, **kwargs: " * exercises()[question.name].wants_function
    return f"{question.variable} = {function}{(SLIPS | DISASTERS)[kind]}"


def fill_in(sheet: Worksheet, kinds: list[str], rng: random.Random) -> nbformat.NotebookNode:
    """Return the worksheet with one kind of answer to each exercise."""
    notebook, solution = (
        nbformat.read(MATERIAL / part / f"{sheet.name}.ipynb", 4)
        for part in ("exercises", "solutions")
    )
    solved = {cell.id: cell.source for cell in solution.cells}
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    sources = [cell.source for cell in code]
    for question, kind in zip(sheet.questions, kinds, strict=True):
        cell = code[sources.index(f'check("{question.name}", {question.variable})') - 1]
        if kind != "blank":
            cell.source = solved[cell.id] if kind == "right" else answer(sheet, question, kind, rng)
    return notebook


def simulate(folder: Path, size: int) -> tuple[Marks, list[str], Counter[str]]:
    """Write a class. Return its marks, the notebooks that a kernel can finish, and a census."""
    rng, disasters = random.Random(0), cycle(DISASTERS)
    marks: Marks = {}
    ordinary, census = [], Counter[str]()
    for number, sheet in zip(range(size), cycle(worksheets())):
        name = f"group {number % 3}/élève {number:03}.ipynb"
        kinds = rng.choices(
            ["right", "wrong", "blank", *SLIPS], [24, 8, 3, 1, 1, 1], k=len(sheet.questions)
        )
        kinds = [
            "borrowed" if question.name in BORROWED and rng.random() < 0.3 else kind
            for question, kind in zip(sheet.questions, kinds, strict=True)
        ]
        if number % 10 == 0:
            kinds = ["blank" if number % 20 else "right"] * len(kinds)
        elif number % 10 == 5:
            kinds[rng.randrange(len(kinds))] = next(disasters)
        notebook = fill_in(sheet, kinds, rng)
        habit = rng.choice([*HABITS, "checks deleted", *["tidy"] * 6])
        if habit in HABITS:
            notebook.cells.insert(2, new_code_cell(HABITS[habit]))
        elif habit == "checks deleted":
            notebook.cells = [c for c in notebook.cells if not c.source.startswith("check(")]
        text = nbformat.writes(notebook)
        if number % 25 == 8:
            text, marks[name] = text[: len(text) // 2], {}
            census["corrupt file"] += 1
        else:
            marks[name] = {
                q.name: int(k == "right") for q, k in zip(sheet.questions, kinds, strict=True)
            }
            census.update([*kinds, habit])
            ordinary += [name] * DISASTERS.keys().isdisjoint(kinds)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return marks, ordinary, census


def python(*arguments: object) -> float:
    """Time a module's command line, from the start of Python."""
    command = [sys.executable, "-m", *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "OPENBLAS_NUM_THREADS": "1"}
    return seconds(lambda: subprocess.run(command, env=env, check=True, capture_output=True))


def grade(folder: Path, out: Path) -> float:
    """Time the marking of a folder, two at a time."""
    return python("sa_course", "grade", folder, "--out", out, "--jobs", 2, "--seconds", 6)


def nbconvert(folder: Path, out: Path) -> float:
    """Time two nbconverts, each started once for half the notebooks, as if they ended together."""
    notebooks = sorted(folder.iterdir())
    command = ["nbconvert", "--execute", "--allow-errors", "--to=notebook", f"--output-dir={out}"]
    with ThreadPoolExecutor(2) as pool:
        return statistics.mean(pool.map(lambda half: python(*command, *notebooks[half::2]), (0, 1)))


def verify(out: Path, marks: Marks) -> None:
    """Stop unless the table holds exactly these marks."""
    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = {row["submission"]: row for row in csv.DictReader(file)}
    assert rows.keys() == marks.keys()
    for name, row in rows.items():
        given = {key: int(row[key]) for key in exercises() if row.get(key)}
        assert given == marks[name], (name, given, marks[name])
        assert (int(row["total"]), bool(row["problem"])) == (sum(given.values()), not given), name


def main(folder: Path, size: int) -> None:
    marks, ordinary, census = simulate(folder / "class", size)
    print("Simulated:", ", ".join(f"{n} {kind}" for kind, n in census.most_common()), flush=True)
    tables = [folder / "first.csv", folder / "second.csv"]
    for out in tables:
        taken = grade(folder / "class", out)
        verify(out, marks)
        print(
            f"All {sum(map(len, marks.values()))} marks of {size} files are right ({taken:.1f} s).",
            flush=True,
        )
    assert tables[0].read_bytes() == tables[1].read_bytes()
    print("The two tables are identical.")

    (folder / "timed").mkdir()
    for name in ordinary:
        (folder / "timed" / Path(name).name).write_bytes((folder / "class" / name).read_bytes())
    ours = grade(folder / "timed", folder / "timed.csv")
    theirs = nbconvert(folder / "timed", folder / "executed")
    print_table(
        ["Notebooks", "sa-course grade (s)", "nbconvert --execute (s)", "Speed-up"],
        [[len(ordinary), f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.2f}×"]],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100, help="submissions (default: 100)")
    parser.add_argument("--keep", type=Path, help="a new folder in which to keep every file")
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        main(options.keep or Path(temporary), options.size)
