import csv
import json
import shutil

import pytest

from sa_course.classroom import MATERIAL
from sa_course.classroom.steps import Statement, plan
from sa_course.classroom.submissions import collect, worksheets
from sa_course.cli import main

TSP = "08_travelling_salesman"
ODD_NAME = "=1+1 & Zoë.ipynb"


def hand_in(path, changes=None, sheet=TSP, part="solutions"):
    """Save a solution, outputs and all, without ids. A change replaces the cell that holds its key."""
    notebook = json.loads((MATERIAL / part / f"{sheet}.ipynb").read_bytes())
    code = [cell for cell in notebook["cells"] if cell.pop("id") and cell["cell_type"] == "code"]
    for key, source in (changes or {}).items():
        cell = next(cell for cell in code if key in "".join(cell["source"]))
        cell["source"] = source.replace("SOLUTION", "".join(cell["source"]))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def grade(folder, *options, delimiter=","):
    out = folder.parent / "marks.csv"
    assert main(["grade", str(folder), "--out", str(out), *options]) == 0
    with out.open(encoding="utf-8-sig", newline="") as file:
        return {row["submission"]: row for row in csv.DictReader(file, delimiter=delimiter)}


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
    assert len(rows) == len(CLASS) + 3
    blank = rows[f"{TSP}.ipynb"]
    assert [blank[key] for key in ("worksheet", "miles", "energy")] == ["00_start_here", "0", ""]
    for name in ("cut.ipynb", "list.ipynb"):
        assert rows[name]["total"] == "0" and rows[name]["problem"].startswith("Unreadable")


def test_every_worksheet_is_recognised_and_no_lesson_is():
    assert [s.worksheet for s in collect(MATERIAL / "solutions")[0]] == worksheets()
    assert not any(s.worksheet for s in collect(MATERIAL / "notebooks")[0])
    assert all(question.heading for sheet in worksheets() for question in sheet.questions)


def test_the_courses_function_earns_nothing_except_as_a_prerequisite(marked):
    folder, rows = marked
    assert lost(rows["borrowed.ipynb"]) == {"energy", "fluctuation"}
    assert (rows["borrowed.ipynb"]["core"], rows["borrowed.ipynb"]["total"]) == ("3", "4")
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
    assert summary.split("<b>")[1].startswith("2 × count_tours: orders for tours")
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


def test_a_demo_runs_only_if_other_code_needs_it():
    blank = ["from sa_course import check, plots", 'if check("a", a):\n    x = plots.panels(1)']

    def statements(code):
        return sum(isinstance(step, Statement) for step in plan(code, blank, {"a": "a"}))

    assert (statements(blank), statements([*blank, "b = x"])) == (0, 3)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["missing"], "not a folder"),
        (["."], "holds no notebooks"),
        ([".", "--out", "a.ipynb", "--overwrite"], "ends in .csv"),
        ([".", "--jobs", "0"], "--jobs"),
        ([".", "--seconds", "nan"], "--seconds"),
    ],
)
def test_bad_arguments_are_named(arguments, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["grade", *arguments]) == 1
    assert complaint in capsys.readouterr().err
