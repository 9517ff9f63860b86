"""`check` and `hint`: one module of exercises for each lesson, over `base`."""

import difflib
import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from sa_course import validation as valid
from sa_course.checks.base import Exercise
from sa_course.checks.feedback import Feedback, Hint
from sa_course.checks.judging import judge


def check(name: str, answer: Any) -> Feedback:
    """Judge the answer to an exercise: not attempted, crashed, wrong or right.

    >>> def Fluctuation(path, i, j):
    ...     return path[:i] + path[i:j][::-1] + path[j:]
    >>> feedback = check("fluctuation", Fluctuation)
    >>> feedback.passed, feedback.mistake
    (False, 'end of the slice left out')
    """
    return judge(_find(name), answer)


def hint(name: str, step: int = 1) -> Hint:
    """Give one hint for an exercise. Each step gives more away, up to the last.

    >>> hint("energy").step
    1
    """
    hints = _find(name).hints
    step = min(max(valid.count("step", step), 1), len(hints))
    return Hint(name, step, len(hints), hints[step - 1])


@cache
def exercises() -> dict[str, Exercise]:
    """Return every exercise of the course, by name."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    modules = [import_module(f"{__name__}.{name}") for name in names if name.startswith("lesson")]
    found: dict[str, Exercise] = {}
    for module in modules:
        for thing in vars(module).values():
            if isinstance(thing, Exercise) and found.setdefault(thing.name, thing) is not thing:
                raise ValueError(
                    f"{module.__name__} reuses the name {thing.name!r}. Rename its check."
                )
    return found


def _find(name: str) -> Exercise:
    if not isinstance(name, str):
        raise TypeError('The exercise\'s name comes first, in quotes: check("energy", Energy).')
    if name not in exercises():
        close = difflib.get_close_matches(name.lower(), exercises(), 1)
        advice = f"Did you mean {close[0]!r}?" if close else "Copy its name from the worksheet."
        raise ValueError(f"No exercise is called {name!r}. {advice}")
    return exercises()[name]
