"""A run of `anneal` in a thread, with live progress and a stop button."""

import threading
import time
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from sa_course import Run, anneal, plots
from sa_course import validation as valid
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls

PAUSE = 1.0  # seconds between pictures


class _Worker(threading.Thread):
    """A thread that can be asked to stop. Python's list of threads is the only register of runs."""

    def __init__(self, job: Callable[[], None], name: str) -> None:
        super().__init__(target=job, name=name, daemon=True)  # a daemon lets the kernel shut down
        self.stopping = threading.Event()

    def stop(self) -> None:
        self.stopping.set()
        self.join()


class Background(Demo):
    """Start `anneal` with these arguments, and leave the notebook free for other cells.

    `.run` is the run so far, and `.stop()` ends it and returns it. Starting a run stops any
    earlier one of the same `name`, so a cell can be run again. Give two runs two names.
    """

    title = "A run in the background"

    def __init__(
        self,
        state: Any,
        energy: Callable[[Any], float],
        move: Callable[..., Any],
        temperatures: ArrayLike,
        *,
        goal: float | None = None,
        rng: valid.Seed = None,
        name: str = "annealing",
    ) -> None:
        # A run of no proposals reports most bad arguments here, in the student's own cell.
        self.run = anneal(state, energy, move, [], goal=goal, rng=rng)
        self._schedule = valid.schedule(temperatures)
        if not self._schedule.size:
            raise ValueError("temperatures must hold at least one temperature.")
        self._failure: Exception | None = None
        self._status = "Running"
        self._next_picture = 0.0
        super().__init__()
        self._opening = super()._repr_mimebundle_()

        for thread in threading.enumerate():
            if isinstance(thread, _Worker) and thread.name == name:
                thread.stop()
        problem = self.run.last, energy, move, self._schedule
        self._worker = _Worker(lambda: self._work(*problem, goal=goal, rng=rng), name)
        self.inputs["stop"].on_click(lambda button: self._worker.stopping.set())
        self._worker.start()

    @property
    def running(self) -> bool:
        """Whether the run is still going on."""
        return self._worker.is_alive()

    def stop(self) -> Run:
        """End the run, if it has not ended, and return it. Raise the error that ended it, if any."""
        self._worker.stop()
        if self._failure:
            raise self._failure
        return self.run

    def _work(self, *problem: Any, **options: Any) -> None:
        try:
            self.run = anneal(*problem, **options, callback=self._report)
            self._status = "Stopped" if self.run.stop_reason == "callback" else "Finished"
        except Exception as error:  # nobody would see it in a thread
            self._failure = error
            self._status = f"Failed ({type(error).__name__}: {error})"
        self.inputs["stop"].disabled = True
        self._redraw()

    def _report(self, run: Run) -> bool:
        self.run = run
        if time.monotonic() > self._next_picture:
            self._redraw()
            self._next_picture = time.monotonic() + PAUSE
        return self._worker.stopping.is_set()

    def _redraw(self) -> None:
        self._backdrop_for = None  # the energy axis must follow the run
        self._refresh()

    def _say(self, text: str) -> None:
        if text in (self.caption, self.error):  # a busy notice would flicker
            super()._say(text)

    def controls(self) -> Controls:
        return {"stop": widgets.Button(description="Stop", icon="stop")}

    def backdrop(self, left: Axes, right: Axes) -> None:
        # No logarithmic axes: their labels use a parser that two threads cannot share.
        plots.trace(left, self.run.energies, "Energy")
        left.plot(0, self.run.start_energy, "o", color=plots.BLUE)
        plots.trace(right, self._schedule, "Temperature", color=plots.RED)
        left.set_xlim(right.get_xlim())

    def draw(self, left: Axes, right: Axes) -> str:
        done, total = len(self.run.energies), len(self._schedule)
        right.plot(done, self._schedule[max(done - 1, 0)], "o", color=plots.RED, markersize=9)
        best = self.run.best_energy
        return f"{self._status}: {done:,} of {total:,} proposals. Best energy {best:.6g}."

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """What a notebook saves is the opening picture, which does not depend on the clock."""
        return self._opening
