import numpy as np

from sa_course import Energy, anneal, exponential_schedule
from sa_course.problems.salesman import decay, quick_reversal


def test_both_parameter_sets_cool_to_just_above_Tmin():
    for T0, Tmin, tau in [(10, 0.01, 10_000), (100, 0.001, 5000)]:
        last = decay(T0, Tmin, tau)[-1]
        assert last * np.exp(-1 / tau) <= Tmin < last


def test_cooling_beats_greedy_descent_on_other_cities_too():
    for seed in range(100, 105):
        cities = np.random.default_rng(seed).random((50, 2))

        def mean_length(temperatures, cities=cities):
            problem = list(range(50)), lambda path: Energy(path, cities), quick_reversal(cities)
            return np.mean([anneal(*problem, temperatures, rng=s).best_energy for s in range(4)])

        assert mean_length(exponential_schedule(0.2, 0.005, 40_000)) < mean_length([0] * 40_000)
