"""`anneal` with no temperatures, and `anneal_many`."""

import itertools
import math
import pickle
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from sa_course import (
    Energy,
    Proposal,
    acceptance_probability,
    anneal,
    anneal_many,
    history,
    measuring,
)
from sa_course.cooling import temperature_for
from sa_course.problems.landscapes import bumpy, quartic, rastrigin
from sa_course.problems.salesman import quick_reversal
from sa_course.problems.vectors import neighbour, step
from sa_course.progress import Progress
from tests.patients import timetable

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def down(n, rng):
    return n - 1


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize("share", [0.9, 0.3, 1e-4])
def test_the_temperature_lets_its_share_through(unit, share):
    rises = unit * np.random.default_rng(0).lognormal(0, 4, 300)
    T = temperature_for([*rises, -1, 0, math.inf, math.nan], share)
    assert acceptance_probability(rises, T).mean() == pytest.approx(share, rel=0.05)
    assert temperature_for([-1, 0, math.inf], share) == 0


def test_the_smallest_rises_that_floats_hold_give_no_warning():
    assert 0 <= temperature_for([5e-324, 1e-323], 0.01) < 1e-320


def test_neither_the_unit_nor_the_zero_of_the_energy_matters():
    def best(unit, offset):
        return anneal(9.2, lambda x: offset + unit * bumpy(x), step, steps=5000, rng=0).best

    found = [best(*change) for change in [(1, 0), (1e-30, 0), (1e30, 0), (1, 1e9)]]
    assert found == pytest.approx([0] * 4, abs=0.05)


def test_a_short_run_leaves_a_trap():
    move = lambda X, rng: neighbour(X, 1, rng)  # noqa: E731
    found = anneal_many(np.array([2.0, 0]), quartic, move, steps=2000, runs=10, rng=0)
    assert np.count_nonzero(found.best_energies < -35) >= 8


def test_small_comforts_are_annealed_beside_huge_penalties():
    measured = anneal_many(*timetable(), steps=5000, rng=0)
    greedy = anneal_many(*timetable(), [0] * 5000, rng=0)
    assert measured.median < greedy.median < 100_000


def test_a_tour_too_large_for_its_steps_is_not_overheated_and_a_good_start_is_kept():
    cities = np.random.default_rng(0).random((200, 2))
    problem, start = (lambda path: Energy(path, cities), quick_reversal(cities)), list(range(200))
    for steps in 20_000, 30_000:
        greedy = anneal_many(start, *problem, [0] * steps, runs=3, rng=0)
        assert (
            anneal_many(start, *problem, steps=steps, runs=3, rng=0).median < 1.04 * greedy.median
        )
        start = greedy.best


def test_a_slow_descent_is_not_taken_for_a_stuck_one():
    costs = np.random.default_rng(0).lognormal(size=(150, 150)).tolist()

    def swap(jobs, rng):
        i, j = divmod(int(rng.random() * 150**2), 150)
        new = jobs[:]
        new[i], new[j] = b, a = jobs[j], jobs[i]
        return Proposal(new, costs[i][b] + costs[j][a] - costs[i][a] - costs[j][b])

    problem = list(range(150)), lambda jobs: sum(map(list.__getitem__, costs, jobs)), swap
    greedy = anneal_many(*problem, [0] * 30_000, runs=5, rng=0)
    assert anneal_many(*problem, steps=30_000, runs=5, rng=0).median < 1.02 * greedy.median


@pytest.mark.parametrize("polished", [False, True])
def test_real_numbers_are_heated_though_their_descent_never_ends(polished):
    def nudge(x, rng):
        new, i = x[:], int(rng.random() * len(x))
        new[i] += 0.7 * (2 * rng.random() - 1)
        return Proposal(new, float(rastrigin([new[i]]) - rastrigin([x[i]])))

    start = np.random.default_rng(0).uniform(-5, 5, 60).tolist()
    greedy = anneal(start, rastrigin, nudge, [0] * 3000, rng=0)
    run = anneal(greedy.best if polished else start, rastrigin, nudge, steps=24_000, rng=1)
    assert run.best_energy < 0.45 * greedy.best_energy


def test_a_fit_keeps_its_last_digits():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(40, 8)), rng.normal(size=40)
    least = np.linalg.lstsq(X, y, rcond=None)[1][0]

    def nudge(b, rng):
        new = b.copy()
        new[rng.integers(8)] += 10 ** rng.uniform(-4, 0) * rng.normal()
        return new

    found = anneal_many(np.zeros(8), lambda b: np.sum((X @ b - y) ** 2), nudge, steps=10_000, rng=0)
    assert found.median == pytest.approx(least, rel=1e-6)


@pytest.mark.parametrize("steps", [0, 1, 2, 7, 100, 1001])
def test_steps_are_exact_on_any_ground(steps):
    extremes = [lambda x, size=size: size * math.sin(x) for size in (1e308, 1e-322)]
    for energy in bumpy, lambda x: 0, lambda x: math.inf if x else 0, *extremes:
        run = anneal(0.0, energy, step, steps=steps, rng=0)
        assert ((run.temperatures >= 0) & (run.temperatures < math.inf)).all()
        assert (run.proposals, len(run.temperatures), run.stop_reason) == (steps, steps, "finished")
        assert run.best_energy == energy(run.best)


def test_seconds_are_kept_to_when_a_proposal_is_slow(monkeypatch):
    clock = SimpleNamespace(now=0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(measuring, "time", clock)

    def slow(x, rng):
        clock.now += 1
        return step(x, rng)

    run = anneal(9.2, bumpy, slow, seconds=3000, rng=0)
    assert 3000 <= run.proposals < 3060
    assert run.temperatures[1500] > run.temperatures[-1] == 0


def test_with_no_effort_given_it_goes_on_while_that_pays(monkeypatch):
    assert sum(measuring.ROUNDS) == 1_365_000  # as the docs say
    monkeypatch.setattr(measuring, "ROUNDS", [100, 400, 1600, 6400])
    easy = anneal(5, abs, lambda n, rng: n + int(rng.choice([-1, 1])), rng=0)
    endless = anneal(0, float, down, rng=0)
    assert (easy.best, easy.proposals, easy.stop_reason) == (0, 2100, "finished")
    assert (endless.proposals, endless.stop_reason) == (8500, "limit")


def test_coolings_too_short_to_recover_do_not_end_the_run(monkeypatch):
    def flip(ones, rng):
        i = int(rng.random() * 100_000)
        return Proposal(ones ^ {i}, -1.0 if i in ones else 1.0)

    monkeypatch.setattr(measuring, "ROUNDS", [500, 500, 500, 500])
    run = anneal(frozenset(), len, flip, rng=0)
    assert (run.proposals, run.best_energy, run.stop_reason) == (2000, 0, "finished")


def test_the_progress_of_rounds_never_goes_back(monkeypatch):
    shown = []
    monkeypatch.setattr(measuring, "ROUNDS", [100, 400, 1600])
    monkeypatch.setattr(Progress, "show", lambda self, part, best: shown.append(part))
    anneal(0, float, down, rng=0)
    assert shown == sorted(shown) and 0.95 < shown[-1] < 1


def test_only_a_measured_run_thins_its_history(monkeypatch):
    monkeypatch.setattr(history, "MOST_KEPT", 1000)
    seen = []
    run = anneal(0, float, down, steps=7001, callback=seen.append)
    assert (run.stride, run.proposals, run.acceptances) == (8, 7001, 7001)
    assert "thinned to 1 proposal in 8" in repr(run)
    for each in [*seen, pickle.loads(pickle.dumps(run))]:
        assert each.energies.tolist() == list(range(-1, -each.proposals - 1, -each.stride))
    assert len(anneal(0, float, down, [0] * 7001).energies) == 7001


def test_many_runs_do_not_depend_on_workers_and_each_can_be_made_again():
    problem = 9.2, lambda x: bumpy(x) + 1, step
    alone, shared = (anneal_many(*problem, steps=300, runs=3, workers=w, rng=0) for w in (1, 2))
    found = alone.best_energies.tolist()
    assert found == shared.best_energies.tolist()
    assert found[1] == anneal(*problem, steps=300, rng=alone.seeds[1]).best_energy
    low, middle, high = sorted(set(found))
    assert (bumpy(alone.best) + 1, alone.median, alone.spread) == (low, middle, high - low)
    plt.switch_backend("agg")
    alone.plot()
    assert len(plt.gcf().axes[0].lines) == 3
    plt.close()


def test_a_spike_that_is_not_drawn_does_not_set_the_scale():
    run = anneal(0, lambda n: 1e6 if n == -2 else math.sin(n), down, [1e12] * 10_000, rng=0)
    plt.switch_backend("agg")
    run.plot()
    assert run.energies.max() == 1e6 and plt.gcf().axes[0].get_yscale() == "linear"
    plt.close()


def test_an_interrupt_stops_many_runs_and_the_cut_one_is_not_scored():
    calls = itertools.count()

    def move(n, rng):
        if next(calls) == 250:
            raise KeyboardInterrupt
        return n - 1

    with pytest.raises(KeyboardInterrupt) as stopped:
        anneal_many(0, float, move, steps=100)
    assert [run.best for run in stopped.value.result.runs] == [-100, -100, -50]
    assert repr(stopped.value.result) == "2 of 8 runs: best energy -100, median -100, spread 0"


@pytest.mark.parametrize("bad", [{"runs": 0}, {"runs": 2.5}, {"workers": 0}, {"steps": -1}])
def test_bad_input_to_many_is_named(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} is") as error:
        anneal_many(0, abs, step, **bad)
    assert not hasattr(error.value, "__notes__")
