"""Worksheet 06: constraints."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from sa_course.checks.annealers import judge_annealer
from sa_course.checks.base import as_array, as_pair, exercise, forbid, require


@exercise(
    "A point is feasible when every value in G(X) is <= 0, however many there are.",
    "Raise ValueError if the start is infeasible. Then anneal as before, but reject an "
    "infeasible Y before calling J. It still counts as one of the level's proposals.",
    "    if not all(value <= 0 for value in G(Xinit)):\n        raise ___\n"
    "    def walled(X):\n        return J(X) if ___ else math.inf\n"
    "    # then anneal with J=walled",
)
def recuit_c(answer: Callable[..., Any]) -> str:
    proposals, evaluated = set(), []

    def G(X: Any) -> list[float]:
        proposals.add(tuple(X))
        return [X[0] - 1, -1 - X[0], X[1] - 1, -X[1]]

    def J(X: Any) -> float:
        evaluated.append(G(X))
        return -X[0] - X[1]

    def run(start: list[float], J: Callable[..., float] = J) -> Any:
        settings = np.array(start), 1.0, 1e-9, 0.8, 40, 10
        return answer(*settings, J=J, G=G, g=lambda T: 0.8 * T, rng=np.random.default_rng(0))

    judge_annealer(partial(answer, G=lambda X: [-1.0, -2.0, -3.0]))
    visited = as_array(as_pair(run([0.0, 0.5]), "Xopt, L")[1], (-1, 2), "L")
    broken = np.max(evaluated, axis=0) > 0
    forbid(
        broken.any() and not broken[0],
        "constraints left out",
        "You test only the first constraints. G may return any number: test them all.",
    )
    forbid(
        broken.any(),
        "J called outside",
        "J was called at a point that breaks a constraint, where it may not even be defined. "
        "Test G first, and call J only if every value is <= 0.",
    )
    require(
        len(proposals) == 401,
        "loop counts",
        f"There should be 400 proposals, and G saw {len(proposals) - 1}. An infeasible one counts "
        "towards MaxTconst too: do not draw again, and do not leave the level.",
    )
    require(
        all(max(G(X)) <= 0 for X in visited),
        "infeasible point kept",
        "L holds a point that breaks a constraint. Reject such a proposal, and stay at X.",
    )
    forbid(
        _refuses(lambda: run([1.0, 0.5])),
        "boundary refused",
        "A start where one constraint is exactly 0 is feasible. Test <= 0, not < 0.",
    )
    require(
        _refuses(lambda: run([0.0, -5.0], J=sum)),
        "start not checked",
        "From an infeasible start you return a result, which may be that very start. Test "
        "G(Xinit) first, and raise ValueError if it breaks a constraint.",
    )
    return "It anneals correctly, stays inside every constraint, and refuses an infeasible start."


def _refuses(run: Callable[[], Any]) -> bool:
    try:
        run()
    except ValueError:
        return True
    return False
