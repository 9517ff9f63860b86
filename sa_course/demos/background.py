"""A run of `anneal` in a thread, with live progress and a stop button."""

import copy
import math
import threading
import time
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from sa_course import Run, anneal, plots
from sa_course import validation as valid
from sa_course.demos.base import BUSY, Demo
from sa_course.demos.controls import Controls
from sa_course.demos.easel import Easel, easel_of

PAUSE = 1.0  # seconds between pictures
TRIAL, PATIENCE = (
    2000,
    0.5,
)  # the proposals of the opening picture, and the seconds to wait for them
WITHOUT_THREADS = 3.0  # the seconds for which a run may hold up its cell, as in a browser


class _Worker(threading.Thread):
    """A thread that can be asked to stop. Python's list of threads is the only register of runs."""

    def __init__(self, job: Callable[[], None], name: str) -> None:
        super().__init__(target=job, name=name, daemon=True)  # a daemon lets the kernel shut down
        self.stopping = threading.Event()

    def stop(self) -> None:
        self.stopping.set()
        if self.is_alive():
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
        temperatures: ArrayLike | None = None,
        *,
        name: str = "annealing",
        **options: Any,
    ) -> None:
        problem = copy.deepcopy(state), energy, move, temperatures
        limit = time.monotonic() + PATIENCE

        def enough(run: Run) -> bool:
            return run.proposals >= TRIAL or time.monotonic() > limit

        # A brief trial reports most mistakes in the student's own cell, and is the opening picture.
        self.run = anneal(*problem, **copy.deepcopy(options), callback=enough)
        self._schedule = None if temperatures is None else valid.schedule(temperatures)
        if self._schedule is not None and not self._schedule.size:
            raise ValueError("temperatures must hold at least one temperature.")
        self._total = options.get("steps") if self._schedule is None else len(self._schedule)
        self._failure: Exception | None = None
        self._status = "Running"
        self._next_picture, self._deadline = time.monotonic() + PAUSE, math.inf

        for thread in threading.enumerate():
            if isinstance(thread, _Worker) and thread.name == name:
                thread.stop()
        self._worker = _Worker(lambda: self._work(*problem, **options), name)
        super().__init__()
        self._opening = super()._repr_mimebundle_()
        self.inputs["stop"].unobserve(self._refresh, "value")  # only the worker draws
        self.inputs["stop"].observe(lambda change: self._worker.stopping.set(), "value")
        try:
            self._worker.start()
        except RuntimeError:
            self._deadline = time.monotonic() + WITHOUT_THREADS
            self._worker.run()
            self._say(f"{self.caption} This Python has no threads, so the run had to be brief.")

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
            self._failure, self.run = error, getattr(error, "result", self.run)
            self._status = f"Failed ({type(error).__name__}: {error})"
        self.inputs["stop"].disabled = True
        self._redraw()

    def _report(self, run: Run) -> bool:
        self.run = run
        if time.monotonic() > self._next_picture:
            self._redraw()
            self._next_picture = time.monotonic() + PAUSE
        return self._worker.stopping.is_set() or time.monotonic() > self._deadline

    def _easel(self) -> Easel:
        return easel_of(self._worker.name, self.height)  # runs of two names draw at once

    def _redraw(self) -> None:
        self._easel().backdrop_for = None  # the energy panel must follow the run
        self._refresh()

    def _say(self, text: str) -> None:
        if text != BUSY:  # a busy notice would flicker
            super()._say(text)

    def controls(self) -> Controls:
        return {"stop": widgets.ToggleButton(description="Stop", icon="stop").add_class("sa-stop")}

    def backdrop(self, left: Axes, right: Axes) -> None:
        # No logarithmic axes: their labels use a parser that two threads cannot share.
        steps = 1 + self.run.stride * np.arange(len(self.run.energies))
        plots.trace(left, self.run.energies, "Energy", steps=steps)
        left.plot(0, self.run.start_energy, "o", color=plots.BLUE)
        if self._schedule is None:
            plots.trace(right, self.run.temperatures, "Temperature", steps=steps, color=plots.RED)
        else:
            plots.trace(right, self._schedule, "Temperature", color=plots.RED)
        right.update_datalim([(0, 0), (self._total or 1, 0)])
        right.autoscale_view()

    def draw(self, left: Axes, right: Axes) -> str:
        run, total = self.run, f" of {self._total:,.0f}" if self._total else ""
        for T in run.temperatures[-1:]:
            right.plot(run.proposals, T, "o", color=plots.RED, markersize=9)
        return f"{self._status}: {run.proposals:,}{total} proposals. Best energy {run.best_energy:.6g}."

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """What a notebook saves is the opening picture, which is the same each time."""
        return self._opening
