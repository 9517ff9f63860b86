import math

import numpy as np
import pytest
from scipy.optimize import minimize

from sa_course import Recuit
from sa_course.demos.lesson05 import StepThrough
from sa_course.problems.landscapes import QUARTIC_OPTIMUM, quartic, solves_quartic


def test_the_quartics_three_points():
    assert minimize(quartic, [-2, 1]).x == pytest.approx(QUARTIC_OPTIMUM, abs=1e-4)
    assert quartic(QUARTIC_OPTIMUM) == pytest.approx(-35.627417)
    assert quartic([2, 0]) == 0
    xs = np.linspace(-2, 2, 400_001)
    ridge = xs[quartic([xs, 0]).argmax()]
    assert (ridge, quartic([ridge, 0])) == pytest.approx((0.414214, 9.627417), abs=1e-5)


def test_two_hundred_proposals_seldom_reach_the_optimum():
    settings = [1, 0], 1000, 1, 0.5, 2, 100
    ends = [Recuit(*settings, J=quartic, g=lambda T: T**0.99, rng=seed)[0] for seed in range(600)]
    assert 0.04 < np.mean(list(map(solves_quartic, ends))) < 0.08


def test_the_step_through_tells_a_consistent_story():
    verdicts = [m.story for m in StepThrough().result if m.story.startswith("The draw")]
    assert {story.split()[-1] for story in verdicts} == {"accepted.", "rejected."}
    for story in verdicts:
        draw, p = (float(story.split()[place].strip(",:")) for place in (3, 7))
        assert math.isclose(draw, p) or (draw < p) == story.endswith("accepted.")
