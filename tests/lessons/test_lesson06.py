import numpy as np
import pytest
from scipy.optimize import linprog

from sa_course import Recuit, RecuitC
from sa_course.demos.lesson06 import (
    BeamDesign,
    band_optimum,
    feasible_share,
    off_circle,
    on_circle,
)
from sa_course.problems.beam import Beam
from sa_course.problems.landscapes import sphere


def median_in_band(eps, Ampli):
    problem = {"J": sphere, "G": lambda X: [abs(off_circle(X)) - eps]}
    ends = [RecuitC([3, 0], 1, 0.001, Ampli, 30, 100, **problem, rng=s)[0] for s in range(10, 21)]
    return np.median(sphere(np.transpose(ends)))


@pytest.mark.parametrize(("eps", "x", "J"), [(0, 1, 1), (0.1, 0.9511912, 0.9047646)])
def test_the_optimum_of_the_road_and_of_the_band(eps, x, J):
    points = np.hstack([on_circle(c, np.linspace(0, 2 * np.pi, 361)) for c in (-eps, 0, eps)])
    assert points[:, sphere(points).argmin()] == pytest.approx((x, 0), abs=1e-7)
    assert (sphere(points).min(), band_optimum(eps)) == pytest.approx((J, J), abs=1e-7)


def test_a_wide_band_is_biased_and_a_narrow_one_stalls_at_any_step():
    assert median_in_band(0.1, 0.2) == pytest.approx(0.9047646, abs=0.005)
    assert median_in_band(0.02, 0.2) == pytest.approx(1, abs=0.03)
    assert min(median_in_band(0.001, Ampli) for Ampli in (0.2, 0.02, 0.002)) > 8
    assert feasible_share(0.001, 0.2) < 0.01 < 0.2 < feasible_share(0.001, 0.002)


def test_the_exact_beam():
    beam = Beam()
    b, h = beam.lightest()
    assert (round(b, 3), round(h, 2), round(beam.mass((b, h)), 2)) == (7.027, 175.67, 19.38)
    assert (beam.deflection(b, h), h / b) == pytest.approx((2.5, 25))
    assert round(beam.stress(b, h)) == 138
    assert round(beam.buckling_load(b, h), -2) == 5600


@pytest.mark.parametrize("braced", [True, False])
@pytest.mark.parametrize("load", [10, 1000, 10_000, 100_000])
@pytest.mark.parametrize("span", [50, 500, 2000, 6000])
def test_the_formula_agrees_with_a_linear_program_in_logarithms(load, span, braced):
    beam = Beam(load, span, braced)
    at_one, wider, deeper = (np.log1p(beam.constraints(X)) for X in ([1, 1], [np.e, 1], [1, np.e]))
    slopes = np.column_stack([wider - at_one, deeper - at_one])
    exact = linprog([1, 1], A_ub=slopes, b_ub=-at_one, bounds=(None, None))
    assert beam.lightest() == pytest.approx(np.exp(exact.x), rel=1e-6)


@pytest.mark.parametrize("beam", [Beam(), Beam(braced=False)], ids=["braced", "unbraced"])
def test_annealing_finds_the_beam_within_one_per_cent_in_5000_proposals(beam):
    sections = [beam.anneal(rng=seed)[0] for seed in range(100, 120)]
    assert all(max(beam.constraints(X)) <= 0 for X in sections)
    assert sum(beam.mass(X) < 1.01 * beam.mass(beam.lightest()) for X in sections) >= 19


def test_one_small_step_for_both_sizes_fails():
    beam = Beam()
    assert min(beam.mass(beam.anneal(0.3, rng=seed)[0]) for seed in range(100, 110)) > 30


def test_a_penalised_beam_is_lighter_than_allowed():
    beam = Beam()

    def fined(X):
        return beam.mass(X) + 1000 * np.sum(np.maximum(0, beam.constraints(X)) ** 2)

    for seed in range(1, 9):
        X, _ = Recuit([5, 100], 1, 0.01, [0.3, 3], 50, 100, J=fined, rng=seed)
        assert 0 < max(beam.constraints(X)) < 0.02


def test_the_active_constraints_change_with_span_and_bracing():
    demo = BeamDesign()
    assert demo.set(span=1.4).caption.endswith("deflection and h/b ≤ 25.")
    assert demo.set(span=1.3).caption.endswith("stress and h/b ≤ 25.")
    unbraced = demo.set(span=2, sideways="unbraced").caption
    assert unbraced.endswith("22.39 kg. Active: deflection and buckling.")


def test_a_beam_needs_positive_sizes():
    assert min(max(Beam().constraints(X)) for X in ([0, 100], [10, 0], [-10, -200])) > 0
    with pytest.raises(ValueError, match="span is -2"):
        Beam(span=-2)
