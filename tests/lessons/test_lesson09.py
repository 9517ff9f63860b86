import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from sa_course import load_cities, solve_tsp
from sa_course.problems.salesman import tree_bound


def test_the_tree_is_the_shortest_and_no_tour_beats_it():
    cities = load_cities("europe")
    table = cities.distance(*np.indices((len(cities),) * 2))
    assert tree_bound(cities) == pytest.approx(minimum_spanning_tree(table).sum())
    assert tree_bound(cities) < solve_tsp(cities, rng=0).length


@pytest.mark.parametrize("seed", range(5))
def test_the_lattice_is_toured_within_one_per_cent(seed):
    lattice = np.random.default_rng(seed).permutation(np.indices((50, 50)).reshape(2, -1).T)
    assert 2500 <= solve_tsp(lattice, steps=2_000_000, rng=seed).length < 2525


def test_without_numba_the_demos_make_few_enough_steps_to_wait_for():
    code = (
        "import sys; sys.modules['numba'] = None\n"
        "from sa_course.demos.lesson09 import Effort, ManyCities\n"
        "print(692 * sum(Effort.efforts), 3355 * ManyCities().result.steps // 30)"
    )
    steps = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [0 < int(count) <= 100_000 for count in steps] == [True, True]
