import math

from sa_course import Recuit, RecuitC


def walled(checks_start=True, constraints=None, calls_J_first=False):
    def annealer(Xinit, *settings, J, G, g, rng):
        def allowed(X):
            return max(G(X)[:constraints]) <= 0

        def energy(X):
            if calls_J_first:
                J(X)
            return J(X) if allowed(X) or list(X) == list(Xinit) else math.inf

        if checks_start and not allowed(Xinit):
            raise ValueError("infeasible")
        return Recuit(Xinit, *settings, J=energy, g=g, rng=rng)

    return annealer


RIGHT = {"recuit_c": [RecuitC, walled()]}
WRONG = {
    "recuit_c": [
        ("start not checked", walled(checks_start=False)),
        ("constraints left out", walled(constraints=2)),
        ("J called outside", walled(calls_J_first=True)),
    ],
}
