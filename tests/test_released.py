"""What the notebooks in students' work folders rely on."""

import ast
from importlib import import_module
from pathlib import Path

import pytest

from authoring.notebooks import sources
from sa_course.classroom.submissions import worksheets
from tests.test_notebooks import code

LINES = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
RELEASED = {place: names.split() for place, names in (line.split(": ") for line in LINES)}


@pytest.mark.parametrize("module", [place for place in RELEASED if place.startswith("sa_course")])
def test_a_saved_notebook_finds_all_that_it_imports(module):
    assert not [name for name in RELEASED[module] if not hasattr(import_module(module), name)]


@pytest.mark.parametrize("sheet", worksheets(), ids=lambda sheet: sheet.name[:2])
def test_a_saved_worksheet_is_marked_by_the_same_checks_and_variables(sheet):
    today = {"=".join(dict.fromkeys([q.name, q.variable])) for q in sheet.questions}
    listed = RELEASED.get(f"checks {sheet.name[:2]}", ())
    assert set(listed) == today, "add new checks to tests/released.txt, and remove none"


@pytest.mark.parametrize("path", sources(), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_all_that_a_notebook_imports_is_listed(path):
    for node in ast.walk(ast.parse("\n".join(code(path).values()))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("sa_course"):
            for name in (alias.name for alias in node.names):
                listed = (
                    name in RELEASED.get(node.module, ()) or f"{node.module}.{name}" in RELEASED
                )
                assert listed, f"add {name} to the line of {node.module} in tests/released.txt"
