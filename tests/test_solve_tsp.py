"""`solve_tsp` and its kernel."""

import csv
import itertools
import os
import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import pyplot

from sa_course import Cities, Energy, Fluctuation, load_cities, read_cities, solve_tsp
from sa_course.solvers import cycling, kernel
from sa_course.solvers.compiler import COMPILED
from sa_course.solvers.neighbours import survey
from sa_course.solvers.patches import combine

needs_numba = pytest.mark.skipif(not COMPILED, reason="numba is not installed")


def scattered(n, seed=0):
    return np.random.default_rng(seed).random((n, 2))


def table(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def circle(n):
    angles = 2 * np.pi * np.random.default_rng(0).permutation(n) / n
    return np.column_stack((np.cos(angles), np.sin(angles)))


def python(code, **environment):
    command = [sys.executable, "-W", "error", "-c", code]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("n", range(1, 8))
@pytest.mark.parametrize("one_way", [False, True])
def test_small_routes_of_every_kind_match_brute_force(n, one_way):
    rng = np.random.default_rng(n)
    cities = Cities(matrix=rng.random((n, n))) if one_way else Cities(scattered(n, n))
    orders = np.array(list(itertools.permutations(range(n))))
    legs = cities.distance(orders, np.roll(orders, -1, axis=1))
    tour = solve_tsp(cities, start=n - 1, steps=3000, rng=0)
    assert tour.length == pytest.approx(legs.sum(axis=1).min())
    assert (tour.path[0], len(tour.legs), tour.length) == (n - 1, n, Energy(tour.path, cities))
    for start, end in itertools.product([None, n - 1], [None, 0]):
        route = solve_tsp(cities, start=start, end=end, closed=False, steps=3000, rng=0)
        fits = (start is None or orders[:, 0] == start) & (end is None or orders[:, -1] == end)
        assert route.length == pytest.approx(legs[:, :-1].sum(axis=1).min(where=fits, initial=99))
        assert start in (None, route.path[0]) and end in (None, route.path[-1])
        assert sorted(route.path) == list(range(n))


@pytest.mark.parametrize("n", [60, 500])
@pytest.mark.parametrize("copies", [1, 2])
def test_an_open_route_along_a_line_takes_the_nearer_end_first(n, copies):
    x = np.tile(np.random.default_rng(0).permutation(n), copies)
    cities = Cities(np.column_stack((x, 0 * x)), [f"km {k}.{i // n}" for i, k in enumerate(x)])
    for ends, length in [
        ({"closed": False}, n - 1),
        ({"start": "km 9.0", "closed": False}, n - 1 + 9),
        ({"end": "km 9.0"}, n - 1 + 9),
        ({"start": "km 9.0", "end": "km 20.0"}, 2 * (n - 1) - 11),
        ({"start": "km 9.0", "end": "km 9.0"}, 2 * (n - 1)),
    ]:
        route = solve_tsp(cities, steps=100 * n, rng=0, **ends)
        assert route.length == length
        assert ends.get("start") in (None, route.names[0])
        assert ends.get("end") in (None, cities.names[route.stops[-1]])


@needs_numba
@pytest.mark.parametrize(
    ("file", "optimum", "gap"),
    [
        ("tsplib/gr17.tsp", 2085, 0),
        ("tsplib/ulysses22.tsp", 7013, 0),
        ("tsplib/att48.tsp", 10628, 0),
        ("routes/pr144.tsp", 58537, 0),
        ("routes/ft53.atsp", 6905, 0.005),
        ("routes/fl417.tsp", 11861, 0.005),
        ("tsplib/gr666.tsp", 294358, 0.005),
    ],
)
def test_published_optima_are_approached_in_each_metric(outside_data, file, optimum, gap):
    cities = read_cities(outside_data / file)
    cities = cities.take(np.random.default_rng(0).permutation(len(cities)))
    route = solve_tsp(cities, rng=0)
    assert optimum <= route.length <= optimum * (1 + gap)
    assert route.length == Energy(route.path, cities)


@needs_numba
@pytest.mark.parametrize(("stops", "spread"), [(5, 0), (6, 1e-6), (25, 1e-9)])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_many_stops_at_each_place_cost_no_more_than_one(stops, spread, as_matrix):
    points = np.tile(scattered(30), (stops, 1)) + spread * scattered(30 * stops, 1)
    cities = Cities(matrix=table(points)) if as_matrix else points
    best = solve_tsp(scattered(30), steps=30_000, rng=0).length
    assert solve_tsp(cities, steps=200_000, rng=0).length == pytest.approx(best, rel=1e-4)


@needs_numba
@pytest.mark.parametrize("forbidden", [1e18, 1e300, np.inf])
@pytest.mark.parametrize("one_way", [False, True])
def test_forbidding_legs_that_the_best_tour_avoids_changes_nothing(forbidden, one_way):
    matrix = table(scattered(40))
    best = solve_tsp(Cities(matrix=matrix), steps=50_000, rng=0)
    closed = np.random.default_rng(0).random((40, 40)) < 0.6
    closed[best.stops[:-1], best.stops[1:]] = False
    matrix[closed if one_way else closed & closed.T] = forbidden
    route = solve_tsp(Cities(matrix=matrix), steps=200_000, rng=0)
    assert route.length == pytest.approx(best.length)


def test_a_dead_end_is_named_unless_the_route_may_end_there():
    cities = Cities(matrix=[[0, 1, 2], [1, 0, 1], [np.inf, np.inf, 0]], names=["A", "B", "Pier"])
    with pytest.raises(ValueError, match="forbidden leg.*from Pier"):
        solve_tsp(cities, steps=1000)
    assert solve_tsp(cities, closed=False, steps=1000, rng=0).names == ["A", "B", "Pier"]


@pytest.mark.parametrize("metric", ["EUC_2D", "CEIL_2D", "ATT", "great-circle"])
def test_the_kernel_measures_in_the_cities_own_metric(metric):
    cities = Cities(10 * scattered(300), metric=metric)
    world, _ = survey(cities, np.random.default_rng(0))
    a, b = np.arange(299), np.arange(1, 300)
    unit = 6371.0088 if cities.on_globe else 1
    assert unit * kernel.lengths_of(world, a, b) == pytest.approx(cities.distance(a, b), rel=1e-4)


@pytest.mark.parametrize("n", [4, 5, 7, 12, 300])
def test_a_proposal_is_kept_only_within_its_threshold_and_leaves_a_tour(n):
    rng = np.random.default_rng(n)
    world, _ = survey(Cities(scattered(n)), rng)
    tour, rises = kernel.Tour.along(rng.permutation(n)), []

    def length():
        return kernel.lengths_of(world, tour.path, np.roll(tour.path, 1)).sum()

    for threshold in rng.exponential(0.1, 500) * rng.integers(2, size=500):
        before, tour.tally[kernel.STEPS] = length(), rng.integers(1, 100)
        gaps = rng.integers(1, n // 4 + 1, (1, 4)) + [rng.integers(n), 0, 0, 0]
        kernel.propose(tour, world, gaps, np.array([threshold]))
        rises.append(length() - before)
        assert rises[-1] <= threshold + 1e-9
        assert (tour.path[tour.position] == np.arange(n)).all()
    assert max(rises) > 1e-6 or n == 4


def test_each_tour_gives_the_patch_in_which_it_is_shorter():
    angles = np.linspace(0, 2 * np.pi, 30, endpoint=False)
    cities = Cities(np.column_stack((np.cos(angles), np.sin(angles))))
    world, _ = survey(cities, np.random.default_rng(0))
    old, new = Fluctuation(np.arange(30), 3, 8), Fluctuation(np.arange(30), 15, 20)[::-1]
    assert Energy(combine(world, old, new), cities) == pytest.approx(Energy(range(30), cities))


def test_any_two_tours_combine_into_one_that_is_no_longer():
    rng, cities = np.random.default_rng(0), Cities(scattered(40))
    world, _ = survey(cities, rng)
    for _ in range(200):
        old = new = rng.permutation(40)
        for _ in range(rng.integers(6)):
            new = Fluctuation(new, *rng.integers(40, size=2))
        shorter = min(Energy(old, cities), Energy(new, cities))
        assert Energy(combine(world, old, new), cities) <= shorter + 1e-9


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
    calls = []
    monkeypatch.setattr(cycling, "time", SimpleNamespace(perf_counter=lambda: len(calls) / 100))
    monkeypatch.setattr(cycling, "propose", lambda *given: calls.append(kernel.propose(*given)))
    solve_tsp(scattered(50), seconds=0.3, rng=0)
    assert len(calls) == 30


def test_memory_is_linear():
    solve_tsp(scattered(300), steps=10)
    tracemalloc.start()
    solve_tsp(scattered(10_000), steps=1000, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 10_000


@pytest.mark.parametrize("call", [0, 10, 60])
def test_an_interrupt_is_raised_with_the_route_so_far(monkeypatch, call):
    calls, cities = itertools.count(), scattered(100)

    def propose(*given):
        if next(calls) == call:
            raise KeyboardInterrupt
        kernel.propose(*given)

    monkeypatch.setattr(cycling, "propose", propose)
    with pytest.raises(KeyboardInterrupt) as stop:
        solve_tsp(cities, start=7, end=3, steps=100_000, rng=0)
    route = stop.value.result
    assert route.interrupted and "interrupted" in repr(route)
    assert (route.path[0], route.path[-1]) == (7, 3)
    assert Energy(route.path, cities) < Energy(range(100), cities) / 3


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
        ([(0, 0)], {"start": 1}, "start is 1.*0 to 0"),
        ([(0, 0)], {"end": -1}, "end is -1"),
        (load_cities("europe"), {"start": "paris"}, "no city has that name. Did you mean .Paris"),
        (Cities(scattered(2), ["Ayr", "Ayr"]), {"end": "Ayr"}, r"cities \[0, 1\]"),
    ],
)
def test_bad_input_gets_a_clear_error(cities, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        solve_tsp(cities, **options)


def test_energy_follows_the_direction():
    cities = Cities(matrix=[[0, 1, 5], [5, 0, 1], [1, 5, 0]])
    assert (Energy([0, 1, 2], cities), Energy([0, 2, 1], cities)) == (3, 15)


def test_fluctuation_reverses_any_list():
    assert Fluctuation([5, 6, 7, 8, 9], 1, 3) == [5, 8, 7, 6, 9]
    assert Fluctuation(("a", 1, (2, 3)), 2, 0) == [(2, 3), 1, "a"]
    assert Fluctuation(np.eye(2), 0, 1).tolist() == [[0, 1], [1, 0]]
    with pytest.raises(TypeError, match="must be a list"):
        Fluctuation({1, 2}, 0, 1)


def test_the_csv_lists_each_stop_and_keeps_names_as_text(tmp_path):
    cities = Cities([(0, 0), (-3, 0), (-3, 4)], ['Sète, "port"', "=1+1", "Łódź"])
    solve_tsp(cities, start=0, end=2, steps=100).to_csv(tmp_path / "route.csv")
    assert (tmp_path / "route.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(csv.reader((tmp_path / "route.csv").read_text("utf-8-sig").splitlines())) == [
        ["stop", "name", "x", "y", "leg", "total"],
        ["1", 'Sète, "port"', "0", "0", "0", "0"],
        ["2", "'=1+1", "-3", "0", "3", "3"],
        ["3", "Łódź", "-3", "4", "4", "7"],
    ]


def test_the_csv_can_have_semicolons_and_decimal_commas(tmp_path):
    cities = Cities([(0, 0), (-1.5, -2e-9)], ["St. Malo", "-x"])
    solve_tsp(cities, start=0, end=1, steps=100).to_csv(tmp_path / "route.csv", semicolons=True)
    lines = (tmp_path / "route.csv").read_text("utf-8-sig").splitlines()
    assert lines[1:] == ["1;St. Malo;0;0;0;0", "2;'-x;-1,5;-2e-09;1,5;1,5"]


@pytest.mark.parametrize(
    ("cities", "names"),
    [
        (load_cities("france"), set()),
        (Cities(scattered(3), ["$a^$", "b", "c"]), {"$a^$", "b", "c"}),
        (Cities(matrix=table(scattered(3))), {"1", "2", "3"}),
    ],
)
def test_the_picture_has_arrows_and_the_names_if_they_are_few(cities, names):
    route = solve_tsp(cities, steps=1000, rng=0)
    route.plot()
    ax = pyplot.gca()
    ax.figure.draw_without_rendering()
    pyplot.close("all")
    assert {text.get_text() for text in ax.texts} == names | {""}  # an arrow has no text
    assert ax.get_title().startswith(f"Route through {len(cities)} cities: length ")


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
from sa_course.solvers.kernel import wrap
print(wrap(5, 4), len(wrap.signatures))
"""
    assert python(read_only).stdout.split() == ["1", "1"]
