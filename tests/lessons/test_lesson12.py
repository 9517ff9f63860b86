import re
import threading

import numpy as np
import pytest

from sa_course import anneal, exponential_schedule
from sa_course.demos.background import Background
from sa_course.demos.lesson12 import Clinic, Posterior, hessian, misfit
from sa_course.demos.race import METHODS, best_within
from sa_course.problems.landscapes import bumpy, rastrigin, rosenbrock, sphere
from sa_course.problems.vectors import step


def box(d):
    return np.array([(-5.0, 5)] * d)


@pytest.mark.parametrize("name", METHODS)
def test_every_runner_gets_exactly_the_budget_and_repeats_with_its_seed(name):
    seen = []
    best = best_within(METHODS[name], lambda X: seen.append(sphere(X)) or seen[-1], box(2), 333, 1)
    assert (len(seen), min(seen)) == (333, best)
    assert best_within(METHODS[name], sphere, box(2), 333, 1) == best


def test_annealing_loses_the_smooth_race_and_wins_the_rugged_one_on_other_seeds_too():
    def median(name, f, d):
        return np.median([best_within(METHODS[name], f, box(d), 1000, s) for s in range(50, 59)])

    assert median("BFGS", rosenbrock, 3) < median("anneal", rosenbrock, 3) / 1000
    assert median("anneal", rastrigin, 5) < median("BFGS", rastrigin, 5) / 3


def test_the_clinic_shows_the_faults_that_the_lesson_names():
    clinic = Clinic()
    assert "never froze" in clinic.caption
    assert "No findings" in clinic.set(ratio=1e-4).caption
    assert "cooled too fast" in clinic.set(n=100).caption
    assert "started too cold" in clinic.set(n=3000, first=0.01).caption
    assert "steps too small" in clinic.set(first=30, step=0.003).caption


def test_the_chain_and_the_hessian_agree_with_the_integral_and_widen_as_root_T():
    As, ks = np.linspace(650, 1000, 60), np.linspace(0.11, 0.2, 90)
    weights = np.exp([[-misfit((A, k)) for A in As] for k in ks]).sum(axis=1)
    exact = np.cov(ks, aweights=weights, ddof=0) ** 0.5
    curvature = hessian(misfit, np.array([811.75, 0.15217]))
    assert np.linalg.inv(curvature)[1, 1] ** 0.5 == pytest.approx(exact, rel=0.02)
    demo = Posterior()
    assert demo.result[:, 1].std() == pytest.approx(exact, rel=0.1)
    assert demo.set(T=4).result[:, 1].std() == pytest.approx(2 * exact, rel=0.15)


def test_a_background_run_gives_what_anneal_gives_and_saves_its_opening_picture(monkeypatch):
    monkeypatch.setattr("sa_course.demos.background.PATIENCE", 60)
    problem = 9.2, bumpy, step, exponential_schedule(10, 0.02, 3000)
    job = Background(*problem, rng=1)
    job._worker.join()
    assert job.stop().best == anneal(*problem, rng=1).best
    assert job.caption.startswith("Finished: 3,000 of 3,000")
    assert re.search(r"Running: 2,\d+ of 3,000", job._repr_mimebundle_()["text/plain"])


def test_a_run_replaces_the_one_of_its_name_only():
    def slow(x):
        threading.Event().wait(0.001)
        return bumpy(x)

    first, other, second = (Background(9.2, slow, step, [1] * 10**6, name=name) for name in "aba")
    assert (first.running, other.running, second.running) == (False, True, True)
    for job in (first, other, second):
        run = job.stop()
        assert (run.stop_reason, run.best_energy) == ("callback", bumpy(run.best))


def test_a_failure_in_the_background_is_shown_and_raised():
    with pytest.raises(ZeroDivisionError):  # an early one stops the cell itself
        Background(0, float, lambda x, rng: x - 1 + 0 / (x + 5), [1] * 10)
    job = Background(0, float, lambda x, rng: x - 1 + 0 / (x + 5000), [1] * 10_000)
    job._worker.join()
    with pytest.raises(ZeroDivisionError):
        job.stop()
    assert "Failed (ZeroDivisionError" in job.caption
    with pytest.raises(ValueError, match="at least one"):
        Background(9.2, bumpy, step, [])
