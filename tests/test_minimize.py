"""`minimize` and its chains."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import Bounds

from benchmarks.functions import Problem, ackley, rastrigin, rosenbrock, schwefel
from sa_course import acceptance_probability, minimize
from sa_course.solvers.chains import Chains

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
both_ways = pytest.mark.parametrize("vectorized", [False, True])
SQUARE = [(-5, 5), (-5, 5)]


def bowl(x):
    return (x[0] - 1) ** 2 + (x[1] + 2) ** 2


@both_ways
@pytest.mark.parametrize(
    "problem",
    [
        Problem(rastrigin, 4, 5.12, "badly scaled"),
        Problem(ackley, 3, 32.768, "rotated"),
        Problem(rosenbrock, 3, 5),
        Problem(schwefel, 3, 500),
    ],
    ids=str,
)
def test_a_default_call_finds_the_global_minimum(problem, vectorized):
    f, bounds = problem.instance(0)
    result = minimize(f, bounds, vectorized=vectorized, rng=0)
    assert result.fun < 1e-4
    assert f(result.x) == pytest.approx(result.fun, abs=1e-9)


def test_a_badly_scaled_likelihood_is_fitted_for_every_seed(outside_data):
    light, growth = np.loadtxt(outside_data / "hemlock.txt", skiprows=1, usecols=(1, 2)).T

    def misfit(x):
        a, s, sigma = x
        errors = (growth - a * light / (a / s + light)) / sigma
        return errors @ errors / 2 + len(light) * np.log(sigma * np.sqrt(2 * np.pi))

    for seed in range(20):
        bounds = [(1e-3, 1e4), (1e-3, 1e3), (1e-3, 1e3)]
        result = minimize(misfit, bounds, max_evaluations=2000, rng=seed)
        assert result.fun == pytest.approx(337.237, abs=0.01)


@both_ways
@pytest.mark.parametrize("budget", [1, 2, 5, 6, 7, 20, 101, 5000])
def test_bounds_and_budget_are_kept(budget, vectorized):
    low, high = np.transpose([(0.1, 0.3), (-1e9, 1e-9), (2, 2), (1e15, 1e15 + 1)])
    seen = []

    def f(x):
        seen.extend(np.atleast_2d(x.T).copy())
        return -x[0] - x[1] - (x[3] - 1e15)

    box = Bounds(low, high)
    result = minimize(f, box, max_evaluations=budget, vectorized=vectorized, rng=0)
    assert len(seen) == result.nfev <= budget
    assert ((low <= seen) & (seen <= high)).all()
    assert result.fun == f(np.transpose(seen)).min()


@both_ways
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_the_units_of_f_do_not_matter(scale, vectorized):
    result = minimize(
        lambda x: scale * rosenbrock(x), SQUARE, max_evaluations=3000, vectorized=vectorized, rng=0
    )
    assert result.x == pytest.approx([1, 1], abs=1e-3)


def test_a_minimum_on_the_boundary_is_reached():
    result = minimize(bowl, [(2, 5), (-5, 5)], max_evaluations=500, rng=0)
    assert result.x == pytest.approx([2, -2], abs=1e-6)


@both_ways
@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e308])
def test_f_may_be_undefined_in_most_places(bad, vectorized):
    def f(x):
        return np.where(bowl(x) < 2, bowl(x), bad)

    for seed in range(3):
        assert minimize(f, SQUARE, max_evaluations=4000, vectorized=vectorized, rng=seed).fun < 1e-8


@pytest.mark.parametrize("f", [lambda x: 0, lambda x: np.floor(bowl(x)), lambda x: bowl(x) ** 0.25])
def test_f_may_be_flat_stepped_or_sharp(f):
    assert minimize(f, SQUARE, max_evaluations=3000, rng=0).fun < 0.01


@both_ways
def test_a_seed_repeats_even_if_f_changes_its_argument(vectorized):
    def careless(x):
        value, x[:] = bowl(x), 99
        return value

    options = {"max_evaluations": 4000, "vectorized": vectorized, "rng": 3}
    first, again = (minimize(f, SQUARE, **options) for f in (bowl, careless))
    assert first.records.tolist() == again.records.tolist()


@pytest.mark.parametrize("T", [0, 0.5, 2])
@pytest.mark.parametrize("shape", [(1,), (1, 2000)])
def test_chains_accept_as_metropolis_does(T, shape):
    """Every proposal rises by 1 from the start."""
    rng, accepted = np.random.default_rng(0), []
    while len(accepted) < 6000:
        chains = Chains(lambda x: 1.0 * (x[0] != 0.5), np.full(shape, 0.5), np.zeros(1), np.ones(1))
        chains.anneal(np.array([float(T)]), rng)
        accepted.extend(np.ravel(chains.energy))
    assert np.mean(accepted) == pytest.approx(acceptance_probability(1, T), abs=0.02)


def test_each_coordinate_gets_its_own_step():
    start, high = np.zeros((2, 50)), np.ones(2)
    chains = Chains(lambda x: x[0] ** 2 + (100 * x[1]) ** 2, start, -high, high)
    chains.anneal(np.full(300, 1e-4), np.random.default_rng(0))
    wide, narrow = np.median(chains.steps, axis=1)
    assert 30 < wide / narrow < 300


def test_interrupt_returns_the_best_point_so_far(capsys):
    calls = itertools.count()

    def f(x):
        if next(calls) == 50:
            raise KeyboardInterrupt
        return bowl(x)

    result = minimize(f, SQUARE, rng=0)
    assert result.interrupted and "interrupted" in repr(result)
    assert result.fun == bowl(result.x)
    assert "Interrupted" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("f", "bounds", "options", "message"),
    [
        (bowl, [(0, 1), (1, 0)], {}, r"bounds\[1\].*reversed"),
        (bowl, [(0, np.inf)], {}, "finite"),
        (bowl, [(np.nan, 1)], {}, "finite"),
        (bowl, [(0, None)], {}, "numbers"),
        (bowl, (0, 1), {}, "pair for each variable"),
        (bowl, [(0, 1)] * 1001, {}, "limit is 1,000"),
        (bowl, SQUARE, {"max_evaluations": 0}, "at least one"),
        (3.0, SQUARE, {}, "must be a function"),
        (lambda x: None, SQUARE, {}, "`return` missing"),
        (lambda x: x, SQUARE, {}, "one number"),
        (lambda x: -np.inf, SQUARE, {}, "no minimum"),
        (lambda x: np.nan, SQUARE, {}, "NaN or infinite at all"),
        (lambda x: x[0] * np.nan, SQUARE, {"vectorized": True}, "NaN or infinite at all"),
        (np.sum, SQUARE, {"vectorized": True}, "axis=0"),
    ],
)
def test_bad_input_gets_a_clear_error(f, bounds, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        minimize(f, bounds, **options)


def test_the_result_shows_well():
    from matplotlib import pyplot

    result = minimize(lambda x: 3 + bowl(x), SQUARE, max_evaluations=1000, rng=0)
    assert repr(result).startswith("Minimum: 3 at [1, -2], after ")
    result.plot()
    pyplot.close("all")


def test_it_loads_no_heavy_library():
    code = (
        "import sys, sa_course; sa_course.minimize(sum, [(0, 1)], max_evaluations=99);"
        "sys.exit(bool({'scipy', 'numba', 'matplotlib'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
