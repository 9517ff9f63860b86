"""What the benchmarks share."""

import os
import statistics
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

OUTSIDE_DATA = Path(os.environ.get("SA_COURSE_DATA", Path(__file__).parents[2] / "shared" / "data"))


def seconds(job: Callable[[], object]) -> float:
    """Time one call."""
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def interleaved(jobs: Mapping[str, Callable[[], object]], repeats: int = 7) -> dict[str, float]:
    """Return each job's median time. They take turns, so that a busy moment hits all alike."""
    rounds = [{name: seconds(job) for name, job in jobs.items()} for _ in range(repeats)]
    return {name: statistics.median(times[name] for times in rounds) for name in jobs}


def print_table(header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
