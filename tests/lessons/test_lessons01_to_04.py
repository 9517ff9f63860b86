import numpy as np
import pytest
from scipy.optimize import minimize

from sa_course import (
    acceptance_probability,
    anneal,
    estimate_k,
    exponential_schedule,
    linear_schedule,
)
from sa_course.checks.lesson04 import ERRORS
from sa_course.demos.lesson01 import H_MAXIMUM, SeedLikelihood
from sa_course.demos.lesson03 import Boltzmann
from sa_course.demos.lesson04 import ChangeOfUnit, SpreadOfK
from sa_course.problems.landscapes import bumpy, h
from sa_course.problems.vectors import step


def test_the_seed_likelihood_peaks_at_the_share_eaten():
    theta = np.linspace(0.05, 0.06, 1_000_001)
    assert theta[(51 * np.log(theta) + 890 * np.log(1 - theta)).argmax()] == pytest.approx(
        0.0541977
    )
    assert "51 of 941 eaten: the peak is at θ = 0.0542" in SeedLikelihood().caption


def test_the_peaks_of_h():
    def grid(limit):
        x, y = np.meshgrid(*[np.linspace(-limit, limit, 435)] * 2)
        best = h(x, y).argmax()
        return abs(x.flat[best]), y.flat[best]

    assert h(*grid(3)) == pytest.approx(300.819, abs=5e-4)
    top = minimize(lambda X: -h(*X), grid(3), method="Nelder-Mead", tol=1e-10)
    assert top.x == pytest.approx([2.947324, -2.835508], abs=1e-6)
    assert -top.fun == pytest.approx(301.36668) == H_MAXIMUM
    assert (*grid(1), h(*grid(1))) == pytest.approx((1, -1, 5.913960))


def test_schedule_values():
    assert linear_schedule(222, 0.1, 5) == pytest.approx([222, 166.525, 111.05, 55.575, 0.1])
    T = exponential_schedule(333, 0.001, 5)
    assert T == pytest.approx([333, 13.862232, 0.5770615, 0.0240221, 0.001])
    assert T[1:] / T[:-1] == pytest.approx(0.04162833)
    shares = [
        np.mean(law(222, 0.1, 10**5) > 111.05) for law in (linear_schedule, exponential_schedule)
    ]
    assert shares == pytest.approx([0.5, 0.0899], abs=5e-5)


def test_linear_cooling_wins_from_a_good_guess_and_loses_from_a_poor_one():
    def wins(law, first):
        runs = (anneal(9.2, bumpy, step, law(first, 0.001, 1500), rng=s) for s in range(1000, 1200))
        return sum(abs(run.last) < 1.5 for run in runs)

    assert wins(linear_schedule, 3) > wins(exponential_schedule, 3) + 10
    assert wins(exponential_schedule, 1000) > 2 * wins(linear_schedule, 1000)


def test_acceptance_values():
    assert acceptance_probability(0.49 - 0.5, [100, 10, 1], k=100.56).tolist() == [1, 1, 1]
    rising = acceptance_probability(0.805 - 0.8, [100, 10, 0.001], k=8.72)
    assert rising == pytest.approx([0.9995641, 0.9956495, 1.160809e-19], rel=1e-6, abs=0)


def test_a_cold_walk_stays_on_the_wrong_side():
    demo = Boltzmann().set(n=50_000, T=0.05)
    assert "spends 0% of its time in the left dip. Boltzmann says 100%" in demo.caption


def test_k_values():
    assert ERRORS.std(ddof=1) == pytest.approx(0.06486533)
    assert estimate_k(ERRORS, 222) == pytest.approx(10252.82)


def test_twenty_perturbations_pin_k_down_to_a_factor_of_two():
    ratios = {M: np.divide(*np.percentile(k, [95, 5])) for M, k in SpreadOfK().result.items()}
    assert ratios[20] < 2 < ratios[5]


@pytest.mark.parametrize("factor", [0.001, 1000])
def test_a_new_k_cancels_a_new_unit(factor):
    demo = ChangeOfUnit()
    before = [run.last for run in demo.result[1][1]]
    kept, renewed = ([run.last for run in runs] for _, runs in demo.set(factor=factor).result)
    assert renewed == before
    assert 2 * sum(abs(x) < 0.5 for x in kept) < sum(abs(x) < 0.5 for x in renewed)
