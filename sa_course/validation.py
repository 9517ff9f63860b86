"""Checks of arguments, kept apart so that the algorithms read like their pseudo-code."""

import math
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from sa_course.aliases import Array, Seed

MAX_STEPS = 100_000_000  # a run this long already keeps 3 GB of history


def number(name: str, value: Any) -> float:
    """Return `value` as a float. An array or a list of one number counts; text does not."""
    if isinstance(value, float):
        return float(value)
    if isinstance(value, list) and len(value) == 1:
        (value,) = value
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if not hasattr(value, "__float__") or isinstance(value, np.ndarray | str | np.complexfloating):
        advice = " Is a `return` missing?" if value is None else ""
        advice += " Is an `np.sum` missing?" * isinstance(value, np.ndarray)
        raise TypeError(f"{name} must be one number, not {reprlib.repr(value)}.{advice}")
    return float(value)


def numbers(name: str, values: Any) -> Array:
    """Return a copy of `values` as an array of floats."""
    try:
        return np.asarray(values).astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        ragged = " Its rows differ in length." * ("inhomogeneous" in str(error))
        raise TypeError(
            f"{name} must be a list or array of numbers, not {reprlib.repr(values)}.{ragged}"
        ) from None


def temperature(name: str, value: Any) -> float:
    """Return `value` as a finite float that is zero or more."""
    T = number(name, value)
    if not 0 <= T < math.inf:
        raise ValueError(f"{name} is {T}, but a temperature must be finite, and zero or more.")
    return T


def temperatures(name: str, values: Any) -> Array:
    """Return `values` as an array of temperatures."""
    T = numbers(name, values)
    if T.size:
        temperature(name if T.ndim == 0 else f"The lowest of {name}", T.min())
        temperature(name if T.ndim == 0 else f"The highest of {name}", T.max())
    return T


def schedule(values: Any) -> Array:
    """Return `values` as one temperature for each proposal."""
    T = temperatures("temperatures", values)
    if T.ndim != 1:
        raise ValueError(
            "temperatures must be a flat list with one temperature for each proposal, "
            "such as exponential_schedule(10, 0.01, 5000) or [0.5] * 5000."
        )
    return T


def cooling(first_name: str, first: Any, last_name: str, last: Any) -> tuple[float, float]:
    """Return the two ends of a schedule, which must not rise."""
    hot, cold = temperature(first_name, first), temperature(last_name, last)
    if cold > hot:
        raise ValueError(
            f"{last_name} ({cold:g}) is above {first_name} ({hot:g}), which would heat. "
            f"Swap them, or lower {last_name}."
        )
    return hot, cold


def above_zero(name: str, T: float) -> None:
    """Refuse zero as the end of exponential cooling."""
    if T == 0:
        raise ValueError(
            f"{name} is 0, which exponential cooling never reaches. "
            "Use a small positive temperature, such as 0.001."
        )


def positive(name: str, value: Any) -> float:
    """Return `value` as a finite float above zero."""
    result = number(name, value)
    if not 0 < result < math.inf:
        raise ValueError(f"{name} is {result}, but it must be a finite number above zero.")
    return result


def count(name: str, value: Any, most: float = MAX_STEPS) -> int:
    """Return `value` as a whole number from 0 to `most`. 1e4 counts as 10000."""
    result = number(name, value)
    if result < 0 or not result.is_integer():
        raise ValueError(f"{name} is {value}, but it must be a whole number, zero or more.")
    if result > most:
        raise ValueError(f"{name} is {result:,.0f}, but the limit is {most:,}. Use a smaller one.")
    return int(result)


def effort(name: str, value: Any, seconds: Any, usual: float) -> tuple[float, float]:
    """Return the count and the seconds that end a run. With neither, the count is `usual`."""
    if seconds is None:
        return usual if value is None else count(name, value, math.inf), math.inf
    if value is not None:
        raise ValueError(f"Give {name} or seconds, not both.")
    return math.inf, positive("seconds", seconds)


def constraints(G: Callable[[Array], Any], X: Array) -> Array:
    """Return `G(X)` as an array. True would count as 1, and so as broken: no part may be one."""
    values = G(X.copy())
    if not _numeric(values):
        raise TypeError(
            f"G must return numbers that are <= 0 where X is allowed, not {reprlib.repr(values)}. "
            "For X[0] <= 5, return [X[0] - 5]."
        )
    return np.asarray(values)


def _numeric(values: Any) -> bool:
    if isinstance(values, list | tuple):  # numpy would turn a boolean among numbers into one
        return all(isinstance(value, float) or _numeric(value) for value in values)
    return np.asarray(values).dtype.kind in "fiu"


def function(name: str, value: Any) -> Callable[..., Any]:
    """Return `value`, which must be callable."""
    if not callable(value):
        raise TypeError(
            f"{name} must be a function, not {reprlib.repr(value)}. "
            "Pass its name alone, with no brackets after it, or a lambda such as `lambda X: f(X, data)`."
        )
    return value


def generator(rng: Seed) -> np.random.Generator:
    """Return the generator that `rng` stands for."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"rng must be a seed (a whole number, zero or more) or a numpy Generator, not {rng!r}."
        ) from None


def starting_energy(name: str, value: Any) -> float:
    """Return the energy of a start, which must be finite for others to be compared with it."""
    energy = number(name, value)
    if not math.isfinite(energy):
        raise ValueError(
            f"{name} is {'NaN' if math.isnan(energy) else energy} at the start, so no proposal "
            "can be compared with it. Start where it is a finite number."
        )
    return energy
