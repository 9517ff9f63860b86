"""Running one test on one answer, so that whatever happens becomes feedback."""

import functools
import inspect
import io
import linecache
import re
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from types import CodeType
from typing import Any

from sa_course.checks.base import Exercise, Mistake, brief, forbid, require
from sa_course.checks.cutoff import TooLong, cut_off
from sa_course.checks.feedback import Feedback

SECONDS = 4
ROUNDING = "\nYour function also rounds, which may be the cause. Round only what you print."
ADVICE = {  # by a pattern in the error
    "OverflowError": "That is an overflow: exp cannot take a number above about 700. Accept a "
    "downhill move first, so that exp only ever sees a negative number.",
    "boolean subtract": "Compare True and False with `!=`, or convert them with `.astype(int)`.",
    "list index out of range": "Positions end at len - 1. If they should go round, use `% len(...)`.",
    "NameError": "Check the spelling, and run the cells above: a restart forgets every name.",
    "math domain|positive input": "log needs a number above 0, and a long product rounds to 0: add logs instead.",
    r"ufunc 'bitwise_xor'|for \^": "In Python a power is `**`, not `^`.",
    "between instances of ('list' and '(int|float)'|'(int|float)' and 'list')": "A list cannot be "
    "compared with a number. Compare its values one by one, or compare its `max` or `min`.",
    "operand.*'tuple'|multiply sequence|exactly one argument": "Is there a comma in a number? "
    "Python reads 210,000 as two numbers. Write `210000` or `210_000`.",
}


class _Printed(io.StringIO):
    """Swallows what an answer prints, since a check may call it thousands of times."""

    anything = False

    def write(self, text: str) -> int:
        self.anything = True
        return len(text)


def judge(exercise: Exercise, answer: Any) -> Feedback:
    """Return the verdict on `answer`. Only Interrupt gets out as an exception."""
    name, printed = exercise.name, _Printed()
    if _is_blank(answer):
        return Feedback(name, "not attempted", "Replace `...` with your answer, and run its cell.")
    try:
        with redirect_stdout(printed), warnings.catch_warnings(action="ignore"), cut_off(SECONDS):
            return Feedback(name, "right", exercise.test(_ready(exercise, answer, printed)))
    except NotImplementedError:
        advice = "Write your code in place of `raise NotImplementedError`, and run its cell."
        return Feedback(name, "not attempted", advice)
    except Mistake as mistake:
        code = getattr(answer, "__code__", None)
        rounds = code and "round" in _names(code) and mistake.kind != "rounded"
        return Feedback(name, "wrong", f"{mistake}{ROUNDING if rounds else ''}", mistake.kind)
    except TooLong as error:
        advice = "Does each `while` loop change what its condition tests?"
        message = f"Your code was stopped after {SECONDS} seconds.{_line(error, answer)}\n{advice}"
        return Feedback(name, "crashed", message, "endless loop")
    except (Exception, SystemExit) as error:
        kind, line = type(error).__name__, _line(error, answer)
        if not line:
            message = f"The answer is not of the form that the exercise asks for: {error}"
            return Feedback(name, "wrong", message, "wrong form")
        said = f"{kind}: {str(error).rstrip('.')}."
        tips = [tip for pattern, tip in ADVICE.items() if re.search(pattern, said)]
        message = "\n".join([said + line, *tips])
        return Feedback(name, "crashed", message, kind)


def _names(code: CodeType) -> set[str]:
    inner = (_names(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _is_blank(answer: Any) -> bool:
    parts = answer.values() if isinstance(answer, dict) else answer
    has_parts = isinstance(answer, dict | list | tuple)
    return answer is ... or (has_parts and any(part is ... for part in parts))


def _ready(exercise: Exercise, answer: Any, printed: _Printed) -> Any:
    """Return the answer as the test takes it: a value, or a function that returns something."""
    if not exercise.wants_function:
        forbid(callable(answer), "wrong form", "This exercise asks for a value, not a function.")
        forbid(answer is None, "no value", "The answer is None. Assign the value, without `print`.")
        return answer
    advice = f"Give `check` the function's name, with no brackets after it, not {brief(answer)}."
    require(callable(answer), "wrong form", advice)

    @functools.wraps(answer)
    def returning(*args: Any, **kwargs: Any) -> Any:
        try:
            result = answer(*args, **kwargs)
        except TypeError as error:
            advice = f"Keep the `def` line as the worksheet gives it: {error}."
            require(error.__traceback__ and error.__traceback__.tb_next, "wrong arguments", advice)
            raise
        if result is ...:
            raise NotImplementedError
        if result is None:
            advice = "Your function prints its result. Hand it back with `return` instead."
            forbid(printed.anything, "print instead of return", advice)
            raise Mistake(
                "no return", "Your function returns None. End every branch with `return`."
            )
        return result

    return returning


def _line(error: BaseException, answer: Callable[..., Any]) -> str:
    """Quote the last of the student's own lines that ran before `error`, if any did."""
    home = getattr(inspect.unwrap(answer), "__globals__", None)
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__.tb_next))):  # type: ignore[union-attr]
        if frame.f_globals is home or frame.f_globals.get("__name__") == "__main__":
            code = linecache.getline(frame.f_code.co_filename, number).strip()
            return f" It was in `{frame.f_code.co_name}`, at line {number}:\n    {code}"
    return ""
