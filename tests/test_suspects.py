"""An edit of a model is offered only if a person might make it, and in words that they know."""

import math

import numpy as np
import pytest

from sa_course.checks.base import Mistake
from sa_course.checks.models import agree

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # as `check` does


def told(answer, model, *cases):
    with pytest.raises(Mistake) as error:
        agree(answer, model, cases)
    return error.value.kind, str(error.value).split("\n")[0].partition("steps give ")[2]


def test_a_forgotten_argument_of_min_is_no_complement():
    def model(plan, cap):
        return 2.5 * min(plan[0], plan[1], cap - plan[2])

    def answer(plan, cap):
        return 2.5 * min(plan[0], plan[1])

    cases = [f"np.array({plan}), 10" for plan in ([9, 7, 5], [3, 8, 9], [1, 4, 2])]
    assert told(answer, model, *cases)[0] == "term missing"


def test_a_comparison_is_suspected_before_a_number_and_told_without_the_models_names():
    def model(walk):
        changes = np.diff(walk)
        return np.mean(changes[changes > 0])

    def answer(walk):
        d = np.diff(walk)
        return d[d >= 0].mean()

    found = told(answer, model, "[1, 1, 1.5, 4.2]", "[3, 3, 4.1, 0]")
    assert found == ("wrong comparison", "with `>=` in place of `>`.")


def test_constants_are_folded_and_a_whole_step_is_not_given_away():
    def model(n):
        others = n - 2
        return math.factorial(others)

    found = told(lambda n: math.factorial(n - 1), model, "5", "4", "12")
    assert found == ("one too many or too few", "if one of them is `n - 1`.")


def test_a_name_is_quoted_only_to_a_student_who_has_it():
    def model(x):
        low, high = x / 3, x**2
        return 7 / (high - low) + high

    def same_names(x):
        low, high = x / 3, x**2
        return 7 / (high - low) + low

    def other_names(x):
        return 7 / (x**2 - x / 3) + x / 3

    assert "+ low`" in told(same_names, model, "2.5", "4.5")[1]
    assert "low" not in told(other_names, model, "2.5", "4.5")[1]
