import numpy as np
import pytest

from sa_course import anneal, exponential_schedule
from sa_course.problems.transport import (
    Transport,
    canneries,
    cycle_move,
    north_west,
    random_transport,
    shift,
)


def test_dantzigs_canneries_are_solved_exactly():
    problem = canneries()
    assert problem.optimum() == pytest.approx(153.675)
    for seed in range(20):
        run = problem.anneal(1000, rng=seed)
        assert problem.feasible(run.best)
        assert run.best_energy == pytest.approx(153.675, abs=1e-9)


@pytest.mark.parametrize(("n", "m"), [(1, 1), (1, 9), (9, 1), (5, 8)])
def test_the_start_and_every_move_are_feasible(n, m):
    rng = np.random.default_rng(0)
    for _ in range(10):
        problem = random_transport(n, m, rng)[0]
        plan = problem.start()
        assert np.count_nonzero(plan) <= n + m
        for _ in range(200):
            assert problem.feasible(plan)
            plan = cycle_move(plan, rng)


def test_each_kind_of_broken_rule_is_infeasible():
    problem = Transport([5, 4], [3, 6], [[1, 2], [4, 3]])
    assert problem.feasible(np.array([[3, 2, 0], [0, 4, 0]]))
    for plan in ([[3, 3, 0], [0, 3, 0]], [[2, 3, 0], [0, 4, 0]], [[4, 1, 0], [-1, 5, 0]]):
        assert not problem.feasible(np.array(plan))


@pytest.mark.parametrize("scale", [1, 10])
def test_a_tenth_of_the_benchmarks_proposals_comes_within_one_per_cent(scale):
    problems = [random_transport(5, 8, seed, scale)[0] for seed in range(100, 120)]
    ratios = np.array([p.anneal(10_000, rng=0).best_energy / p.optimum() for p in problems])
    assert ratios.min() > 1 - 1e-9
    assert np.sum(ratios < 1.01) >= 19


def test_greedy_descent_is_nearly_as_good():
    problems = [random_transport(5, 8, seed)[0] for seed in range(100, 120)]
    ends = [anneal(p.start(), p.cost, cycle_move, [0] * 2000, rng=0).best_energy for p in problems]
    assert np.median(np.divide(ends, [p.optimum() for p in problems])) < 1.01


def test_annealing_beats_greedy_descent_on_average_when_lorries_are_paid_whole():
    ratios = []
    for seed in range(200, 212):
        problem = random_transport(4, 7, seed)[0]

        def lorry_cost(plan, costs=problem.costs):
            return 2 * np.vdot(costs, np.ceil(plan / 20))

        annealed, greedy = (
            anneal(problem.start(), lorry_cost, cycle_move, schedule, rng=0).best_energy
            for schedule in (exponential_schedule(30, 5, 5000), [0] * 5000)
        )
        ratios.append(annealed / greedy)
    assert np.mean(ratios) < 0.99


def test_the_challenge_is_a_trap_for_four_cell_cycles_only():
    problem = Transport([10] * 3, [10] * 3, [[2, 1, 9], [9, 2, 1], [1, 9, 2]])
    start = problem.start()
    changed = [problem.cost(shift(start, (i, i), (j, j), 10)) for i, j in [(0, 1), (0, 2), (1, 2)]]
    assert min(changed) > problem.cost(start) == 60
    assert problem.optimum() == problem.anneal(2000, rng=0).best_energy == 30


@pytest.mark.parametrize(
    ("supply", "demand", "costs", "message"),
    [
        ([5], [6], [[1]], "hold 5 in all, but the clients need 6"),
        ([5, -1], [2], [[1], [1]], r"supply\[1\] is -1"),
        ([5], [2.5], [[1]], r"demand\[0\] is 2.5"),
        ([5], [np.nan], [[1]], r"demand\[0\] is nan"),
        ([], [2], [[1]], "supply must be a flat list"),
        ([5, 5], [2], [[1, 1]], "a row for each depot"),
        ([5], [2], [[np.inf]], "finite cost"),
    ],
)
def test_bad_input_names_its_cause(supply, demand, costs, message):
    with pytest.raises(ValueError, match=message):
        Transport(supply, demand, costs)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: north_west([5, 4], [30, 4]), "must cover demand"),
        (lambda: north_west([5.5, 4], [3, 4]), "whole number"),
        (lambda: shift([[3, 0], [0, 2]], (0, 0), (1, 1), 0.5), "whole numbers only"),
        (lambda: canneries().cost(canneries().start().T), "for the dummy"),
        (lambda: canneries().feasible(canneries().start()[:, :3]), "for the dummy"),
    ],
)
def test_what_would_lose_pallets_is_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_the_spare_supply_may_exceed_the_limit_on_one_quantity():
    problem = Transport([10**12] * 3, [5], [[1], [2], [3]])
    assert problem.feasible(problem.start())
