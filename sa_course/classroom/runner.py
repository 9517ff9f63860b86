"""The process in which one submission runs. It logs each step before taking it."""

import ast
import builtins
import json
import linecache
import math
import os
import random
import re
import sys
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from sa_course.checks import cutoff, exercises
from sa_course.checks.feedback import Feedback
from sa_course.classroom.ownwork import judge_own_work
from sa_course.classroom.steps import Statement, plan


class _Shell:
    """Stands in for IPython, so that magics and `!` lines do nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def main(job_file: str, log_file: str) -> None:
    """Mark the job. Its `fatal` steps ended an earlier process, and are not taken again."""
    job = json.loads(Path(job_file).read_bytes())
    code, variables, checks = job["code"], job["variables"], exercises()
    steps = plan(code, job["blank"], variables)
    namespace = _new_notebook(code)
    installed = [
        (vars(module), vars(module).copy())
        for name, module in sys.modules.items()
        if name.startswith("sa_course.checks.")
    ]
    judged: dict[str, Any] = {}
    feedback: dict[str, Feedback] = {}
    errors: list[tuple[int, str]] = []

    def verdict(name: str, fatal: str | None) -> Feedback:
        variable = variables[name]
        if variable not in namespace:
            binds = re.compile(rf"\bdef {variable}\b|\b{variable} *=")
            if why := [text for cell, text in errors if binds.search(code[cell - 1])]:
                return Feedback(name, "crashed", why[0], "its cell failed")
            return Feedback(name, "not attempted", f"No cell defines `{variable}`.")
        if fatal:
            return Feedback(name, "crashed", f"Your code {fatal}.", fatal)
        for current, original in installed:  # undo any patching of the checks
            current.update(original)
        return judge_own_work(checks[name], namespace[variable])

    with Path(log_file).open("ab", buffering=0) as log:
        for number, step in enumerate([*steps, *variables]):  # a last look at every answer
            log.write(b"%d\n" % number)
            fatal = job["fatal"].get(str(number))
            if isinstance(step, Statement):
                if error := f"It {fatal}" if fatal else _run(step, namespace):
                    errors.append((step.cell, _describe(step, error, code)))
            elif not feedback.get(step):
                answer = namespace.get(variables[step])
                unchanged = number >= len(steps) and step in judged and judged[step] is answer
                if unchanged and feedback[step].mistake != "NameError":  # a helper may come later
                    continue
                judged[step], latest = answer, verdict(step, fatal)
                # A name may be reused further down, so the first diagnosis is the one to keep.
                if latest or step not in feedback or not feedback[step].mistake:
                    feedback[step] = latest
        verdicts = [asdict(feedback[name]) for name in variables]
        log.write(json.dumps([verdicts, [text for _, text in errors]]).encode() + b"\n")
    os._exit(0)  # without waiting for the student's threads


def _new_notebook(code: list[str]) -> dict[str, Any]:
    """Return a namespace like a fresh kernel's, in which every run is the same."""
    cutoff.PATIENCE = math.inf  # type: ignore[assignment]  # processor time alone counts
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits  # for default_rng()
    vars(builtins).update(display=_Shell().display, get_ipython=_Shell)
    for cell, text in enumerate(code, 1):  # so that feedback can quote a line
        linecache.cache[f"<cell {cell}>"] = (0, None, text.splitlines(keepends=True), "")
    sys.modules["__main__"] = ModuleType("__main__")
    return vars(sys.modules["__main__"])


def _run(statement: Statement, namespace: dict[str, Any]) -> str:
    """Run one statement, and return what went wrong, if anything."""
    try:
        if isinstance(statement.node, Exception):
            raise statement.node
        exec(
            compile(ast.Module([statement.node], []), f"<cell {statement.cell}>", "exec"), namespace
        )
    except BaseException as error:
        detail = error.msg if isinstance(error, SyntaxError) else error
        return f"{type(error).__name__}: {detail}"[:500]
    return ""


def _describe(statement: Statement, error: str, code: list[str]) -> str:
    line = getattr(statement.node, "lineno", None) or 1
    quoted = "".join(code[statement.cell - 1].splitlines()[line - 1 : line]).strip()
    return f"{error}. This was in code cell {statement.cell}, at line {line}:\n    {quoted[:200]}"
