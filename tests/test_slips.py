"""A beginner's slips of form, made in a right answer to every exercise."""

import functools
import math
import re

import numpy as np
import pytest

from sa_course import Proposal, check
from tests.test_checks import RIGHT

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


@pytest.mark.parametrize(("name", "right"), ANSWERS.items(), ids=ANSWERS)
def test_a_list_for_an_array_or_an_array_of_one_for_a_number_passes(name, right):
    @functools.wraps(right)
    def function(*args, **kwargs):
        return throughout(right(*args, **kwargs), reshaped)

    feedback = check(name, function if callable(right) else throughout(right, reshaped))
    assert feedback.passed, feedback


@pytest.mark.parametrize(("name", "right"), ANSWERS.items(), ids=ANSWERS)
def test_three_figures_pass_or_the_rounding_is_named(name, right):
    @functools.wraps(right)
    def function(*args, **kwargs):
        def rounded(x):
            if isinstance(x, list | np.ndarray) and np.ndim(x):
                return [rounded(part) for part in x]
            inexact = isinstance(x, float) and 0 < abs(x) < math.inf
            return round(x, 2 - math.floor(math.log10(abs(x)))) if inexact else x

        return throughout(right(*args, **kwargs) if callable(right) else right, rounded)

    feedback = check(name, function if callable(right) else function())
    assert feedback.passed or re.search(r"[Rr]ound (it|only|the)|decimal", feedback.message)


def test_a_column_of_numbers_is_a_list():
    assert check("falling_error", [np.ones(1)] * 3)
    assert not check("falling_error", np.ones((3, 2)))
