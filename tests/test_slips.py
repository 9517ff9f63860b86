"""A beginner's slips of form, made in a right answer to every exercise."""

import functools
import inspect
import math
import re

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from authoring import ROOT
from sa_course import Proposal, check
from tests.test_checks import RIGHT

plt.switch_backend("agg")
ANSWERS = dict(RIGHT)


def throughout(value, slip):
    """Apply `slip` to each thing that an answer holds."""
    if isinstance(value, dict):
        return {name: slip(part) for name, part in value.items()}
    if isinstance(value, Proposal):
        return Proposal(value.state, slip(value.delta))
    return tuple(map(slip, value)) if isinstance(value, tuple) else slip(value)


def reshaped(value):
    if isinstance(value, np.ndarray):
        return value.tolist()
    return np.array([value]) if isinstance(value, int | float | np.generic) else value


def reshaping(function):
    return functools.wraps(function)(lambda *a, **k: throughout(function(*a, **k), reshaped))


@pytest.mark.parametrize(("name", "right"), ANSWERS.items(), ids=ANSWERS)
def test_a_list_for_an_array_or_an_array_of_one_for_a_number_passes(name, right):
    feedback = check(name, reshaping(right) if callable(right) else throughout(right, reshaped))
    assert feedback.passed, feedback


@pytest.mark.parametrize(("name", "right"), ANSWERS.items(), ids=ANSWERS)
def test_three_figures_pass_or_the_rounding_is_named(name, right):
    def function(*args, **kwargs):
        def rounded(x):
            if isinstance(x, list | np.ndarray) and np.ndim(x):
                return [rounded(part) for part in x]
            inexact = isinstance(x, float) and 0 < abs(x) < math.inf
            return round(x, 2 - math.floor(math.log10(abs(x)))) if inexact else x

        return throughout(right(*args, **kwargs) if callable(right) else right, rounded)

    if callable(right):
        function.__signature__ = inspect.signature(right)
    feedback = check(name, function if callable(right) else function())
    assert feedback.passed or re.search(r"[Rr]ound (it|only|the)|decimal", feedback.message)


def test_a_column_of_numbers_is_a_list():
    assert check("falling_error", [np.ones(1)] * 3)
    assert not check("falling_error", np.ones((3, 2)))


@pytest.mark.parametrize("path", sorted(ROOT.glob("solutions/*.ipynb")), ids=lambda p: p.name[:2])
def test_a_cell_that_runs_an_answer_takes_every_form_that_its_check_takes(path):
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    blank = {cell.source for cell in nbformat.read(ROOT / "exercises" / path.name, 4).cells}
    names, ran = {"display": id}, 0
    for text in cells:
        if gate := text in blank and re.search(r"(?m)^if (all\(map\()?check", text):
            answers = re.findall(r'(?m)^check\("\w+", (\w+)\)', "\n".join(cells))
            slipped = {
                name: reshaping(names[name]) for name in answers if callable(names.get(name))
            }
            exec(text, names | slipped)
        elif not text.startswith("check("):
            exec(text, names)
        ran += bool(gate)
    plt.close("all")
    assert ran == sum("Once it passes" in text or "Once they pass" in text for text in blank)
