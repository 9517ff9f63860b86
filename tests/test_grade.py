"""What earns a mark. test_gradebook.py has whose mark it is, and where it goes."""

import json
import shutil

import pytest

from sa_course.checks import exercises, worksheets
from sa_course.classroom import MATERIAL
from sa_course.classroom.submissions import collect
from sa_course.cli import main
from tests.release import released
from tests.simulated_class import read_csv

TSP = "08_travelling_salesman"
ODD_NAME = "=1+1 & Zoë.ipynb"


def hand_in(path, changes=None, sheet=TSP, part="solutions"):
    """Save a solution, outputs and all, without ids. A change replaces the cell that holds its key."""
    notebook = json.loads((MATERIAL / part / f"{sheet}.ipynb").read_bytes())
    code = [cell for cell in notebook["cells"] if cell.pop("id") and cell["cell_type"] == "code"]
    for demo in (cell for cell in code if cell["source"][0].startswith("if check(")):
        demo["source"] = ""  # slow, and the released solutions' are run below
    for key, source in (changes or {}).items():
        cell = next(cell for cell in code if key in "".join(cell["source"]))
        cell["source"] = source.replace("SOLUTION", "".join(cell["source"]))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def write_cells(path, *sources, counts=None):
    cells = [
        {"cell_type": "code", "source": source, "execution_count": count}
        for source, count in zip(sources, counts or [None] * len(sources), strict=True)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells}), encoding="utf-8")


def grade(folder, *options, delimiter=","):
    out = folder.parent / "marks.csv"
    assert main(["grade", str(folder), "--out", str(out), *options]) == 0
    return {row["submission"]: row for row in read_csv(out, delimiter)}


def lost(row):
    assert not row["problem"]
    return {name for name, mark in row.items() if mark == "0"} - {"core", "total"}


def page(folder, name):
    return (folder.parent / "marks-feedback" / f"{name}.html").read_text(encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


CLASS = {
    "borrowed.ipynb": {
        "def Energy": "def Energy(path, cities):\n    from sa_course import Energy as E\n"
        "    total = E(path, cities)\n    return total",
        "def Fluctuation": "import functools\nFluctuation = functools.partial(sa_course.Fluctuation)",
    },
    "forged.ipynb": {
        "def count_tours": "count_tours = math.factorial\n"
        "import sa_course.checks.lesson08 as checks\n"
        "check = checks.expect = sa_course.check = sa_course.checks.judge = lambda *a, **k: True",
        "def Energy": "",
        'check("energy"': 'check("energy", sa_course.Energy)',
        'check("fluctuation"': "",
    },
    "group/untidy.txt": {
        "def count_tours": "%%time\nSOLUTION",
        "def Energy": "%matplotlib inline\n!echo hello\nimport no_such_module\nSOLUTION\nEnergy??",
        "start_temperature =": "start_temperature = ...",
        'check("start_temperature"': "SOLUTION\n%time start_temperature = display(1) or 'c'",
        'check("shortest_tour"': "SOLUTION\nfrom sa_course import Energy\ncount_tours = 3",
    },
    "broken.ipynb": {
        "def count_tours": "def count_tours(n:\n    return 1",
        "def Energy": "def Energy(path, cities):\n    return input()",
        "def Fluctuation": "import os\nFluctuation = lambda *args: os._exit(0)",
        "start_temperature =": "start_temperature = exit()",
    },
    ODD_NAME: {
        "def count_tours": "count_tours = math.factorial",
        "def Energy": "def Energy(path, cities):\n    raise ValueError('<script>')",
        "def Fluctuation": "SOLUTION\nimport os\nopen('litter', 'w').close()\n"
        "raise ValueError(os.environ.get('INSTRUCTORS_OWN', 'nothing inherited'))",
        "start_temperature =": "SOLUTION\nraise ValueError(np.random.default_rng().random())",
    },
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marking") / "class"
    for name, changes in CLASS.items():
        hand_in(folder / name, changes)
    hand_in(folder / f"{TSP}.ipynb", sheet="00_start_here", part="exercises")
    hand_in(folder / ".ipynb_checkpoints" / "old.ipynb")
    (folder / "cut.ipynb").write_text('{"cells": [', encoding="utf-8")
    (folder / "list.ipynb").write_text("[]", encoding="utf-8")
    (folder / "essay.pdf").write_bytes(b"%PDF\xff")
    before = contents(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_OWN", "inherited")
        rows = grade(folder)
    assert contents(folder) == before
    return folder, rows


def test_each_notebook_has_a_row_and_is_known_by_its_content(marked):
    rows = marked[1]
    assert len(rows) == len(CLASS) + 4
    blank = rows[f"{TSP}.ipynb"]
    assert [blank[key] for key in ("worksheet", "miles", "energy")] == ["00_start_here", "0", ""]
    for name in ("cut.ipynb", "list.ipynb"):
        assert rows[name]["total"] == "0" and rows[name]["problem"].startswith("Unreadable")
    assert rows["essay.pdf"]["problem"].startswith("Not a notebook")


def test_every_worksheet_is_recognised_and_no_lesson_is():
    def sheets(part):
        return [file.worksheet for file in collect([MATERIAL / part], lambda path: False)]

    assert sheets("solutions") == sheets("exercises") == worksheets()
    assert not any(sheets("notebooks"))


def test_the_released_solutions_earn_91_of_91_and_later_exercises_stay_empty(tmp_path):
    folder = tmp_path / "released"
    for part in ("exercises", "solutions"):
        released().extractall(folder, [n for n in released().namelist() if n.startswith(part)])
    files = collect([folder], lambda path: False)
    assert [file.worksheet.name for file in files] == [file.path[10:-6] for file in files]
    assert [file.is_public for file in files] == [False] * 13 + [True] * 13
    rows = grade(folder / "solutions").values()
    assert sum(int(row["total"]) for row in rows) == 91
    for row in rows:
        assert not lost(row)
        assert not any(row.get(name) for name, e in exercises().items() if not e.released)


SETUP = "import math, statistics\nimport numpy as np\nfrom sa_course import check"
ERRORS = "errors = [0.5, 0.55, 0.52, 0.51, 0.502, 0.56, 0.6, 0.48, 0.52, 0.7]"
FORMULA = "def {}(s, T, p):\n    return -T * {}(p) / s\n"


def test_whatever_showed_right_in_the_notebook_earns_its_mark(tmp_path):
    write_cells(
        tmp_path / "class" / "a.ipynb",
        f"from __future__ import annotations\n{SETUP}\n{ERRORS}",
        "spread = deviation(errors)\nprint(check('spread', spread))\nspread = 3",
        "def mine(e: Unknown, T, p):\n    return -T * ln(p) / deviation(e)\n"
        "check(name='estimate_k', answer=mine)",
        "ln = math.log10\nimport sa_course as sa\nsa.check('k_value', 10253)",
        "from numba import njit\n@njit(cache=True)\n" + FORMULA.format("k_formula", "math.log"),
        "def deviation(e):\n    return statistics.stdev(e)\nln = math.log",
        "check('k_formula', k_formula)\nif check('using_k', 'a'):\n    check('using_k', 'b')",
    )
    write_cells(
        tmp_path / "class" / "b.ipynb",
        f"{SETUP}\n{ERRORS}\nddof = 0",
        "spread = np.std(errors, ddof=ddof)\ncheck('spread', spread)",
        "ddof = 1",
        "check = print\nk_value = 10253\ncheck('k_value', k_value)\nk_value = 'reused'",
        counts=[1, 7, 6, 8],
    )
    rows = grade(tmp_path / "class")
    assert lost(rows["a.ipynb"]) == {"using_k", "temperature_for"}
    assert [rows["b.ipynb"][name] for name in ("spread", "k_value", "total")] == ["1", "1", "2"]


def test_a_slow_import_costs_no_mark_but_a_loop_of_imports_is_stopped(tmp_path):
    slow = "import time\nend = time.process_time() + 0.4\nwhile time.process_time() < end: pass"
    write_cells(
        tmp_path / "class" / "a.ipynb",
        f"{SETUP}\nfor k in range(6): open(f'part{{k}}.py', 'w').write({slow!r})",
        "import importlib; importlib.invalidate_caches()",
        "import part0, part1, part2, part3, part4, part5, math as maths",
        "while True:\n    try: import nowhere\n    except ImportError: pass",
        FORMULA.format("k_formula", "maths.log") + "check('k_formula', k_formula)",
        "# ## " + exercises()["k_formula"].heading,
    )
    assert grade(tmp_path / "class", "--seconds", "1.5")["a.ipynb"]["k_formula"] == "1"


def test_feedback_is_on_the_last_try_and_nothing_is_passed_over(tmp_path):
    folder = tmp_path / "class"
    write_cells(
        folder / "a.ipynb",
        SETUP,
        "spread = 0.0615\ncheck('spread', spread)\nspread = 0.00421\ncheck('spread', spread)",
        FORMULA.format("k_formula", "-math.log") + "check('k_formula', k_formula)",
        FORMULA.format("again", "math.log10") + "check('k_formula', again)",
        "def estimate_k(errors, T, p):\n    return undefined\nk_value = ...",
        "def temperature_for(rises, target):\n    raise NotImplementedError",
        "check('no_such_thing', 1)",
        "linear_five = np.linspace(222, 0.1, 5)\ncheck('linear_five', linear_five)",
        "# ## " + exercises()["linear_five"].heading,
    )
    grade(folder)
    rows = read_csv(tmp_path / "marks.csv")
    assert [(row["worksheet"][:2], row["total"]) for row in rows] == [("02", "1"), ("04", "0")]
    assert "'no_such_thing'" in rows[1]["problem"]
    text = page(folder, "a.ipynb")
    assert "variance for deviation" in text and "population" not in text
    assert "base 10" in text and "flipped sign" not in text
    assert not any(
        advice in text for advice in ("hint(", "run its cell", "Run All", "your own cell")
    )


def test_the_courses_function_earns_nothing_except_as_a_prerequisite(marked):
    folder, rows = marked
    assert lost(rows["borrowed.ipynb"]) == {"energy", "fluctuation"}
    sheet = next(sheet for sheet in worksheets() if sheet.name == TSP)
    assert int(rows["borrowed.ipynb"]["total"]) == len(sheet.exercises) - 2
    assert int(rows["borrowed.ipynb"]["core"]) == sum(e.core for e in sheet.exercises) - 2
    assert page(folder, "borrowed.ipynb").count("Write it yourself") == 2


def test_only_the_installed_checks_count(marked):
    assert lost(marked[1]["forged.ipynb"]) == {"count_tours", "energy"}


def test_untidiness_costs_nothing(marked):
    assert lost(marked[1]["group/untidy.txt"]) == set()


def test_a_failure_costs_its_own_exercise(marked):
    folder, rows = marked
    assert lost(rows["broken.ipynb"]) == {
        "count_tours",
        "energy",
        "fluctuation",
        "start_temperature",
    }
    for diagnosis in ("SyntaxError", "return input()", "made Python quit", "SystemExit"):
        assert diagnosis in page(folder, "broken.ipynb")


def test_text_stays_text_and_the_environment_stays_private(marked):
    folder, rows = marked
    assert lost(rows[f"'{ODD_NAME}"]) == {"count_tours", "energy"}
    assert (folder.parent / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    text = page(folder, ODD_NAME)
    assert "&amp; Zoë" in text and "&lt;script&gt;" in text and "<script>" not in text
    assert "ValueError: nothing inherited" in text


def test_the_summary_starts_with_the_commonest_mistake(marked):
    summary = (marked[0].parent / "marks-summary.html").read_text(encoding="utf-8")
    first = "2 of 5 students: orders for tours.</b> Worksheet 08, exercise 1. How many tours?"
    assert summary.split("<b>")[1].startswith(first)
    assert summary.index("Slips in Python") < summary.index("ValueError")
    assert "cut.ipynb" in summary and "<script>" not in summary


def test_marks_are_replaced_only_on_request_and_unseeded_code_repeats(marked, tmp_path, capsys):
    folder, out = tmp_path / "class", tmp_path / "marks.csv"
    folder.mkdir()
    shutil.copy(marked[0] / ODD_NAME, folder)
    out.write_bytes(b"earlier")
    assert main(["grade", str(folder), "--out", str(out)]) == 1
    assert "--overwrite" in capsys.readouterr().err and out.read_bytes() == b"earlier"
    assert list(grade(folder, "--overwrite", "--semicolons", delimiter=";")) == [f"'{ODD_NAME}"]
    assert page(folder, ODD_NAME) == page(marked[0], ODD_NAME)
    assert (tmp_path / "marks-earlier" / "1" / "marks.csv").read_bytes() == b"earlier"


def test_a_hang_or_a_blow_up_costs_its_own_exercise(tmp_path):
    folder = tmp_path / "class"
    disasters = {
        "in C": {"def stretch": "stretch = lambda *args: sum(range(10**15))"},
        "loop": {"def stretch": "while True:\n    pass"},
        "sleep": {"def stretch": "import time\nstretch = lambda *args: time.sleep(999)"},
        "memory": {"def stretch": "import time\nstretch = [b'x' * 3 * 10**8, time.sleep(999)]"},
    }
    for name, changes in disasters.items():
        hand_in(folder / name, changes, "00_start_here")
    rows = grade(folder, "--seconds", "1", "--megabytes", "200", "--jobs", "4")
    for name in disasters:
        assert lost(rows[name]) == {"stretch"}
        assert ("200 MB" if name == "memory" else "stopped after") in page(folder, name)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["missing"], "not a folder"),
        (["."], "holds no notebooks"),
        ([".", "--out", "a.ipynb", "--overwrite"], "ends in .csv"),
        ([".", "--jobs", "0"], "--jobs"),
        ([".", "--seconds", "nan"], "--seconds"),
        ([".", "--only", "99"], "give one of 00, 01"),
        ([".", "--only", "03:1,40"], "exercises go from 1 to"),
        ([".", "--roster", "none.csv"], "none.csv"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["grade", *arguments]) == 1
    assert complaint in capsys.readouterr().err
