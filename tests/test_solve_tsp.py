"""`solve_tsp` and its kernel."""

import itertools
import os
import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from sa_course import Cities, Energy, acceptance_probability, load_cities, read_cities, solve_tsp
from sa_course.annealing import thresholds
from sa_course.solvers import kernel, tsp
from sa_course.solvers.compiler import COMPILED
from sa_course.solvers.neighbours import survey

needs_numba = pytest.mark.skipif(not COMPILED, reason="numba is not installed")


def scattered(n, seed=0):
    return np.random.default_rng(seed).random((n, 2))


def circle(n):
    angles = 2 * np.pi * np.random.default_rng(0).permutation(n) / n
    return np.column_stack((np.cos(angles), np.sin(angles)))


def python(code, **environment):
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("n", range(1, 9))
def test_small_instances_match_brute_force(n):
    for seed in range(3):
        cities = scattered(n, seed)
        best = min(Energy([0, *rest], cities) for rest in itertools.permutations(range(1, n)))
        assert solve_tsp(cities, rng=seed).length == pytest.approx(best)


@needs_numba
@pytest.mark.parametrize(
    ("name", "optimum", "gap"),
    [
        ("gr17", 2085, 0),
        ("ulysses22", 7013, 0),
        ("att48", 10628, 0.01),
        ("berlin52", 7542, 0.01),
        ("si175", 21407, 0.01),
        ("pcb442", 50778, 0.015),
        ("gr666", 294358, 0.025),
        ("dsj1000", 18660188, 0.025),
    ],
)
def test_published_optima_are_approached_in_each_metric(outside_data, name, optimum, gap):
    cities = read_cities(outside_data / "tsplib" / f"{name}.tsp")
    cities = cities.take(np.random.default_rng(0).permutation(len(cities)))
    route = solve_tsp(cities, rng=0)
    assert optimum <= route.length <= optimum * (1 + gap)
    assert route.length == Energy(route.path, cities)


@pytest.mark.parametrize("n", [4, 5, 6, 7, 12, 300])
def test_each_step_reports_its_true_difference_and_keeps_a_tour(n):
    world, _ = survey(Cities(scattered(n)))
    rng = np.random.default_rng(n)
    tour, cuts = kernel.Tour.along(rng.permutation(n)), set()

    def edges():
        return {frozenset(edge) for edge in zip(tour.path, np.roll(tour.path, 1), strict=True)}

    def length():
        a, b = tour.path, np.roll(tour.path, 1)
        if len(world.matrix):
            return world.matrix[a, b].sum()
        return np.linalg.norm(world.points[a] - world.points[b], axis=1).sum()

    for _ in range(1500):
        before, old, limit = length(), edges(), thresholds(np.array([0.3 / n**0.5]), rng)
        city, way = rng.integers(n, size=1).astype(np.uint32), int(rng.choice([-1, 1]))
        delta = kernel.sweep(tour, world, city, way, limit)
        assert delta <= limit[0]
        assert length() - before == pytest.approx(delta, abs=1e-9)
        assert (tour.path[tour.position] == np.arange(n)).all()
        cuts.add(len(old - edges()))
    assert n < 12 or cuts == {0, 2, 3}  # rejections, reversals and or-opt moves


@pytest.mark.parametrize("T", [0, 0.2, 1])
def test_the_kernel_accepts_as_metropolis_does(T):
    """On a square, with the diagonals as the only neighbours, each step has one uphill move."""
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], dtype=float)
    opposite = np.array([[2], [3], [0], [1]], dtype=np.uint32)
    world = kernel.Map(corners, np.empty((0, 0)), opposite, np.full((4, 1), 2**0.5))
    city, way = np.zeros(1, np.uint32), 1
    accepted = [
        kernel.sweep(kernel.Tour.along(np.arange(4)), world, city, way, limit) > 0
        for limit in thresholds(np.full((10_000, 1), float(T)), np.random.default_rng(0))
    ]
    assert np.mean(accepted) == pytest.approx(acceptance_probability(8**0.5 - 2, T), abs=0.015)


@pytest.mark.parametrize("n", [30, 400])  # a table of distances, and none
class TestAwkwardCities:
    @pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e9, 1e300])
    def test_huge_or_tiny(self, n, scale):
        route = solve_tsp(scale * circle(n), steps=200 * n, rng=0)
        assert route.length / scale == pytest.approx(2 * n * np.sin(np.pi / n))

    def test_far_from_the_origin(self, n):
        route = solve_tsp(1e9 + circle(n), steps=200 * n, rng=0)
        assert route.length == pytest.approx(2 * n * np.sin(np.pi / n), rel=1e-5)

    @pytest.mark.parametrize("direction", [(1, 0), (0, 1), (0.6, 0.8)])
    def test_collinear(self, n, direction):
        along = scattered(n)[:, 0] + 10 * (np.arange(n) % 3)
        route = solve_tsp(np.outer(along, direction), steps=200 * n, rng=0)
        assert route.length == pytest.approx(2 * np.ptp(along))

    def test_duplicates(self, n):
        route = solve_tsp(np.tile(circle(n), (20, 1)), steps=200 * n, rng=0)
        assert route.length == pytest.approx(2 * n * np.sin(np.pi / n))

    def test_all_in_one_place(self, n):
        assert solve_tsp(np.ones((n, 2))).length == 0
        assert solve_tsp(Cities(matrix=np.zeros((n, n))), steps=1000).length == 0

    def test_round_the_globe(self, n):
        longitudes = np.random.default_rng(0).permutation(n) * 360 / n - 180
        cities = Cities(np.column_stack((longitudes, np.zeros(n))), metric="great-circle")
        assert solve_tsp(cities, steps=200 * n, rng=0).length == pytest.approx(40030, abs=1)


def test_steps_are_reproducible_and_the_input_is_unchanged():
    cities = scattered(300)
    first, again, other = (solve_tsp(cities, steps=5001, rng=seed) for seed in (1, 1, 2))
    assert first.path.tolist() == again.path.tolist() != other.path.tolist()
    assert (first.steps, first.path[0]) == (5001, 0)
    assert (cities == scattered(300)).all()
    assert solve_tsp(cities, steps=0).length > first.length


def test_seconds_follow_the_clock(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(tsp, "time", SimpleNamespace(perf_counter=lambda: next(ticks) / 100))
    route = solve_tsp(scattered(50), seconds=0.3, rng=0)
    assert 27 <= route.steps / tsp.BATCH <= 30


def test_memory_is_linear():
    solve_tsp(scattered(300), steps=10)
    tracemalloc.start()
    solve_tsp(scattered(10_000), steps=1000, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 10_000


def test_interrupt_returns_the_best_tour_so_far(monkeypatch, capsys):
    calls, cities = itertools.count(), scattered(100)

    def sweep(*arguments):
        if next(calls) == 80:
            raise KeyboardInterrupt
        return kernel.sweep(*arguments)

    start = solve_tsp(cities, steps=0).length
    monkeypatch.setattr(tsp, "sweep", sweep)
    route = solve_tsp(cities, steps=20_000, rng=0)
    assert route.interrupted and "interrupted" in repr(route)
    assert Energy(route.path, cities) == route.length < start
    assert "Interrupted" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("cities", "options", "message"),
    [
        ([(0, 0), (1, np.nan)], {}, r"cities\[1\].*NaN"),
        ([], {}, "one .x, y. row"),
        (np.ones((5, 5)), {}, r"Cities\(matrix="),
        ("france", {}, "load_cities"),
        (np.zeros((200_001, 2)), {}, "limit is 200,000"),
        ([(0, 0)], {"steps": 5, "seconds": 1}, "not both"),
        ([(0, 0)], {"steps": -1}, "steps"),
        ([(0, 0)], {"seconds": 0}, "seconds"),
        ([(0, 0)], {"rng": "x"}, "rng"),
    ],
)
def test_bad_input_gets_a_clear_error(cities, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        solve_tsp(cities, **options)


def test_an_asymmetric_matrix_is_refused():
    with pytest.raises(ValueError, match="asymmetric"):
        solve_tsp(Cities(matrix=[[0, 1], [2, 0]]))


def test_the_result_shows_well():
    from matplotlib import pyplot

    route = solve_tsp(load_cities("france"), steps=1000, rng=0)
    assert repr(route) == f"Route through 692 cities: length {route.length:,.0f} km"
    route.plot()
    pyplot.close("all")


SOLVE = """
import numpy as np
from sa_course import solve_tsp
print(solve_tsp(np.random.default_rng(0).random((250, 2)), steps=5000, rng=0).path.tolist())
"""


def test_without_numba_the_same_source_gives_the_same_tour():
    done = python("import sys; sys.modules['numba'] = None" + SOLVE)
    assert done.stdout.strip() == str(solve_tsp(scattered(250), steps=5000, rng=0).path.tolist())
    assert not done.stderr


@needs_numba
def test_only_the_first_process_compiles_and_says_so(tmp_path):
    first, second = (python(SOLVE, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2))
    assert (first.stderr.count("Compiling"), second.stderr) == (1, "")
    assert first.stdout == second.stdout


@needs_numba
def test_it_compiles_where_no_folder_can_be_written():
    read_only = """
from numba.core import caching
def refuse(self):
    raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
"""
    assert "Compiling" in python(read_only + SOLVE).stderr
