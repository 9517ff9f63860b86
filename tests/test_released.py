"""What the notebooks in students' work folders rely on."""

from importlib import import_module
from pathlib import Path

import pytest

from sa_course.classroom.submissions import worksheets

LINES = Path(__file__).with_name("released.txt").read_text(encoding="utf-8").splitlines()
RELEASED = {place: names.split() for place, names in (line.split(": ") for line in LINES)}


@pytest.mark.parametrize("module", [place for place in RELEASED if place.startswith("sa_course")])
def test_a_saved_notebook_finds_all_that_it_imports(module):
    assert not [name for name in RELEASED[module] if not hasattr(import_module(module), name)]


@pytest.mark.parametrize("place", [place for place in RELEASED if place.startswith("checks")])
def test_a_saved_worksheet_is_marked_by_the_same_checks_and_variables(place):
    (sheet,) = (sheet for sheet in worksheets() if sheet.name.startswith(place[-2:]))
    today = {"=".join(dict.fromkeys([q.name, q.variable])) for q in sheet.questions}
    assert set(RELEASED[place]) <= today
