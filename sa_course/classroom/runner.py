"""The process in which one submission runs. It logs each step before taking it."""

import __future__

import ast
import builtins
import json
import math
import os
import random
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

import sa_course
from sa_course import checks
from sa_course.checks import cutoff, find
from sa_course.checks.feedback import Feedback, Notice
from sa_course.checks.judging import judge
from sa_course.checks.own_numbers import EXAMPLE_ID
from sa_course.checks.record import Exercise

MOST_MODULES = 10_000  # or a loop of imports would never be stopped


class _Statement(NamedTuple):
    cell: int
    node: ast.stmt | Exception  # the error, if it kept the whole cell from being read


class _Shell:
    """Stands in for IPython, so that magics and `!` lines do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


class _Notebook:
    """A namespace like a fresh kernel's, in which every run is the same."""

    def __init__(self, code: list[str]) -> None:
        cutoff.PATIENCE = math.inf  # processor time alone counts
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits  # default_rng()
        vars(builtins).update(display=_Shell().display, get_ipython=_Shell)
        sys.modules["__main__"] = ModuleType("__main__")
        self.names, self.code, self.flags = vars(sys.modules["__main__"]), code, 0
        self.errors: dict[_Statement, str] = {}
        # Real files, so that feedback can quote a line, and numba can cache beside them.
        self.files = [Path(f"cell {n}.py").absolute() for n in range(1, len(code) + 1)]
        self.statements = list(self._parse())

    def _parse(self) -> Iterator[_Statement]:
        for cell, (text, file) in enumerate(zip(self.code, self.files, strict=True)):
            file.write_text(text, encoding="utf-8", errors="replace")
            try:
                yield from (_Statement(cell, node) for node in ast.parse(text).body)
            except Exception as error:
                yield _Statement(cell, error)

    def run(self, statement: _Statement, fatal: str) -> None:
        """Run a statement, unless it has proved `fatal`, and note whatever goes wrong."""
        cell, node = statement
        self.errors.pop(statement, None)
        try:
            if fatal:
                fault = f"It {fatal}"
            elif isinstance(node, Exception):
                raise node
            else:
                code = compile(ast.Module([node], []), self.files[cell], "exec", self.flags)
                self.flags |= code.co_flags & __future__.annotations.compiler_flag
                return exec(code, self.names)
        except BaseException as error:
            detail = error.msg if isinstance(error, SyntaxError) else error
            fault = f"{type(error).__name__}: {detail}"[:500]
        line = getattr(node, "lineno", None) or 1
        quoted = "".join(self.code[cell].splitlines()[line - 1 : line]).strip()[:200]
        where = f"This was in code cell {cell + 1}, at line {line}"
        self.errors[statement] = f"{fault}. {where}:\n    {quoted}"

    def out_of_order(self, counts: list[int]) -> list[_Statement]:
        """Return what a student ran after something below it, in the order that they did."""
        early = [s for s, error in self.errors.items() if error.startswith("NameError")]
        later = [
            s for s in self.statements if any(0 < n < counts[s.cell] for n in counts[s.cell :])
        ]
        return sorted(later, key=lambda statement: counts[statement.cell]) + early


class _Marker:
    """Stands in for `check`, and keeps for each exercise a right answer, or else the last try."""

    def __init__(self, notebook: _Notebook, step: Callable[[], str]) -> None:
        self.notebook, self.step = notebook, step
        self.feedback: dict[str, Feedback] = {}
        self.ids: dict[str, list[str]] = {}
        self.checked: dict[str, None] = {}
        self.last: dict[str, tuple[tuple, tuple]] = {}  # what was checked, and the variables then
        self.settled: dict[str, tuple] = {}  # an answer that was right, or fatal
        vars(sa_course)["check"] = vars(checks)["check"] = self.check
        self.installed = [
            (vars(module), vars(module).copy())
            for name, module in sys.modules.items()
            if name.startswith("sa_course.checks")
        ]

    def check(self, name: Any, answer: Any, *given: Any) -> Feedback | Notice:
        """Judge whatever the notebook passes."""
        exercise = find(name)
        self.checked[exercise.name if exercise else str(name)[:50]] = None
        if not exercise:
            return Notice("No exercise has that name.")
        self.last[exercise.name] = (answer, *given), self._variables(exercise)
        return self._judge(exercise, (answer, *given), latest=True)

    def look(self, exercise: Exercise, afresh: bool, fatal: str = "") -> None:
        """Judge the worksheet's own variable and, `afresh`, the last try: a helper may have changed."""
        own = self._variables(exercise)
        tried, then = self.last.get(exercise.name, ((), ()))
        tries = [(tried, True)] * bool(tried and afresh)
        if own and not _same(own, tried):
            tries.append((own, not _same(own, then)))  # if unchanged, it was left for another
        for answer, latest in tries:
            if not self.feedback.get(exercise.name):
                self._judge(exercise, answer, latest, fatal or self.step())

    def verdict(self, exercise: Exercise) -> Feedback:
        """Return the last word on an exercise."""
        if exercise.name in self.feedback:
            return self.feedback[exercise.name]
        binds = re.compile(rf"\bdef {exercise.variable}\b|\b{exercise.variable} *=")
        for statement, error in self.notebook.errors.items():
            if binds.search(self.notebook.code[statement.cell]):
                return Feedback(exercise.name, "crashed", error, "its cell failed")
        return Feedback(exercise.name, "not attempted", f"No cell defines `{exercise.variable}`.")

    def _variables(self, exercise: Exercise) -> tuple:
        names, wanted = self.notebook.names, filter(None, [exercise.variable, exercise.given])
        return tuple(names.get(name, ...) for name in wanted) * (exercise.variable in names)

    def _judge(self, exercise: Exercise, answer: tuple, latest: bool, fatal: str = "") -> Feedback:
        name, earlier = exercise.name, self.feedback.get(exercise.name)
        if earlier is not None and _same(answer, self.settled.get(name, ())):
            return earlier
        for current, original in self.installed:  # undo any patching of the checks
            current.update(original)
        stopped = Feedback(name, "crashed", f"Your code {fatal}.", fatal)
        new = stopped if fatal else judge(exercise, *answer)
        if new or fatal:
            self.settled[name] = answer
        if new and exercise.given:
            self.ids.setdefault(name, []).append(str(answer[1]) if answer[1:] else EXAMPLE_ID)
        # A stub, or a name that is reused for something else, is no new try.
        tried = latest and new.mistake not in ("", "wrong form")
        if new or not earlier and (tried or earlier is None or not earlier.mistake):
            self.feedback[name] = new
        return new


def _same(these: tuple, those: tuple) -> bool:
    return list(map(id, these)) == list(map(id, those))


def main(job_file: str, log_file: str) -> None:
    """Mark the job. Its `fatal` steps ended an earlier process, and are not taken again."""
    job, number, imported = json.loads(Path(job_file).read_bytes()), -1, set[str]()
    log = Path(log_file).open("ab", buffering=0)  # noqa: SIM115

    def step() -> str:
        nonlocal number
        log.write(b"%d\n" % (number := number + 1))
        return job["fatal"].get(str(number), "")

    def importing(module: str, *where: object) -> None:
        """Restart the step's clock: a large library's first import can take longer than it allows."""
        if module not in imported and len(imported) < MOST_MODULES:
            imported.add(module)
            log.write(b"%d\n" % number)

    exercises = [checks.exercises()[name] for name in job["exercises"]]
    notebook = _Notebook(job["code"])
    marker = _Marker(notebook, step)

    def run_through(statements: list[_Statement]) -> None:
        for statement in statements:
            notebook.run(statement, fatal := step())
            match statement.node:  # `check` may have been redefined, or never imported
                case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), answer, *_])):
                    if (exercise := find(name)) and exercise in exercises:
                        own = getattr(answer, "id", "") == exercise.variable
                        marker.look(exercise, afresh=False, fatal=fatal * own)
        for exercise in exercises if statements else []:
            marker.look(exercise, afresh=True)

    sys.meta_path.insert(0, SimpleNamespace(find_spec=importing))
    run_through(notebook.statements)
    if not all(map(marker.verdict, exercises)):
        run_through(notebook.out_of_order(job["counts"]))
    verdicts = [asdict(marker.verdict(exercise)) for exercise in exercises]
    result = [verdicts, list(notebook.errors.values()), marker.ids, list(marker.checked)]
    log.write(json.dumps(result).encode() + b"\n")
    os._exit(0)  # without waiting for the student's threads
