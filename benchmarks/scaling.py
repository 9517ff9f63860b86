"""Each public function and command at its usual size and ten times that: `python -m benchmarks.scaling`."""

import gc
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import sa_course as sa
from benchmarks.common import interleaved, print_table, seconds
from sa_course.demos.lesson00 import Untangle
from sa_course.problems.hemlock import PUBLISHED, simulate
from sa_course.problems.landscapes import bumpy, quartic
from sa_course.problems.vectors import step

Job = Callable[[], Any]
RNG = np.random.default_rng(0)


def jobs(folder: Path) -> dict[tuple[str, int, str], Callable[[int], Job]]:
    """Return, for each function with its usual size, what sets up one call of a given size."""

    def table(header: str, n: int) -> Path:
        file = folder / f"{n}.csv"
        rows = np.column_stack([np.arange(n), RNG.integers(50, size=(n, header.count(",")))])
        np.savetxt(file, rows, "%d", ",", header=header, comments="")
        return file

    def annealing(n: int) -> Job:
        return partial(sa.anneal, 9.2, bumpy, step, sa.exponential_schedule(5, 0.01, n), rng=0)

    def recuit(n: int, **constraints: Any) -> Job:
        annealer = sa.RecuitC if constraints else sa.Recuit
        return partial(annealer, [2, 0], 30, 0.01, 1, 20, n // 20, J=quartic, **constraints)

    visitors = "plant," + ",".join(f"bee {i}" for i in range(40))
    return {
        ("Recuit", 5000, "proposals"): recuit,
        ("RecuitC", 5000, "proposals"): partial(recuit, G=lambda X: [X[0] - 3]),
        ("anneal", 20_000, "proposals"): annealing,
        ("diagnose", 20_000, "proposals"): lambda n: partial(sa.diagnose, annealing(n)()),
        ("Energy", 1000, "cities"): lambda n: partial(sa.Energy, np.arange(n), RNG.random((n, 2))),
        ("Fluctuation", 1000, "cities"): lambda n: partial(sa.Fluctuation, list(range(n)), 1, n // 2),
        ("exponential_schedule", 100_000, "levels"): lambda n: partial(sa.exponential_schedule, 9, 1, n),
        ("acceptance_probability", 100_000, "rises"): lambda n: partial(sa.acceptance_probability, RNG.random(n), 1),
        ("estimate_k", 100, "errors"): lambda n: partial(sa.estimate_k, RNG.random(n), 1),
        ("minimize", 20_000, "evaluations"): lambda n: partial(sa.minimize, quartic, [(-4, 4)] * 2, max_evaluations=n),
        ("solve_tsp", 300, "cities"): lambda n: partial(sa.solve_tsp, RNG.random((n, 2))),
        ("fit_hemlock", 1000, "trees"): lambda n: partial(sa.fit_hemlock, simulate(n, *PUBLISHED, 22, rng=0)),
        ("read_cities", 3000, "rows"): lambda n: partial(sa.read_cities, table("name,x,y", n)),
        ("load_hemlock", 1000, "rows"): lambda n: partial(sa.load_hemlock, table("id,light,growth", n)),
        ("read_network", 50, "rows of 40"): lambda n: partial(sa.read_network, table(visitors, n)),
    }  # fmt: skip


def scaled(name: tuple[str, int, str], prepare: Callable[[int], Job]) -> list[str]:
    function, n, unit = name
    times = interleaved({"usual": prepare(n), "tenfold": prepare(10 * n)}, repeats=3)
    return [f"`{function}`", f"{n:,} {unit}", *(f"{1000 * t:,.2f}" for t in times.values())]


def in_a_new_process(name: str, arguments: list[Any]) -> list[str]:
    command = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
    return [name, f"{seconds(command):.2f}"]


def memory_while_dragging() -> list[str]:
    demo, sizes = Untangle(), []
    for _ in range(3):
        for move in range(500):
            demo.set(frame=move % 100, seed=1 + move // 100)
        gc.collect()
        sizes.append(f"{psutil.Process().memory_info().rss / 1e6:.0f}")
    return sizes


def main() -> None:
    print_table(
        [f"MB after {n} slider moves" for n in (500, 1000, 1500)], [memory_while_dragging()]
    )
    with tempfile.TemporaryDirectory() as folder:
        cases = jobs(Path(folder))
        print_table(
            ["Function", "Usual size", "ms", "At ten times, ms"], map(scaled, cases, cases.values())
        )
        commands = {
            "`import sa_course`": ["-c", "import sa_course"],
            "the first `check`": ["-c", "import sa_course as sa; sa.check('recuit', sa.Recuit)"],
            "`sa-course start --no-launch`": ["-m", "sa_course", "start", folder, "--no-launch"],
        }
        print_table(
            ["In a new process", "Seconds"], map(in_a_new_process, commands, commands.values())
        )


if __name__ == "__main__":
    main()
