"""Advice that any check may give, beyond the name of the mistake."""

import math

import pytest

from sa_course import check
from sa_course.checks.base import Mistake, expect


@pytest.mark.parametrize(("got", "near"), [(102, True), (150, False), (-100, False)])
def test_only_a_near_miss_is_put_down_to_rounding(got, near):
    with pytest.raises(Mistake) as mistake:
        expect(got, 100)
    assert ("three figures" in str(mistake.value)) == near


@pytest.mark.parametrize("answer", [lambda X, G: G(X) <= 0, lambda X, G: 0.0 >= G(X)])
def test_a_list_compared_with_a_number_is_explained(answer):
    assert "A list cannot be compared" in check("is_feasible", answer).message


@pytest.mark.parametrize(
    "answer",
    [
        lambda b, h, span: span / (210, 000 * b),
        lambda b, h, span: (210, 000) * b,
        lambda b, h, span: math.sqrt(210, 000 * b),
    ],
)
def test_a_comma_in_a_number_is_explained(answer):
    assert "comma in a number" in check("buckling_load", answer).message
