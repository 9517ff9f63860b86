"""Judging an answer against a model: a right answer, written in named steps.

The model gives the right results, and its steps are the evidence. A mistake is named when some
slip, made in the model, gives the student's results on every case. Their code is never altered.
"""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.checks import slips
from sa_course.checks.base import THREE_FIGURES, UNNAMED, Mistake, as_array, brief, close, forbid
from sa_course.checks.suspects import OPENING, suspects

# The slips of one exercise. A key is "old -> new" in the model's text, several joined by " ; ",
# or else an expression to return in place of the model's own. A value is "name: advice".
Usual = Mapping[str, str]
NONE: Mapping[str, Any] = {}
EXACT = 1e-7  # two ways of writing one formula agree this well, and two formulas seldom do


class Model:
    """A function of the course's, as text that can be run with a slip in it."""

    def __init__(
        self, function: Callable[..., Any], given: Mapping[str, Any], answer: Any = None
    ) -> None:
        self.function = function
        self.parameters = list(inspect.signature(function).parameters)
        code = getattr(inspect.unwrap(answer), "__code__", None)
        self.students_names = {
            *self.parameters,
            *(code.co_varnames + code.co_cellvars if code else ()),
        }
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        self.names = (
            function.__globals__ | {name: cell.cell_contents for name, cell in cells} | dict(given)
        )

    @property
    def source(self) -> str:
        """Its text, in one standard form."""
        node: Any = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body[0]
        body = textwrap.indent(ast.unparse(node.body), "    ")
        return f"def model({', '.join(self.parameters)}):\n{body}"

    def arguments(self, case: str) -> tuple[Any, ...]:
        """Return new arguments from their text."""
        return eval(f"({case},)", self.names)

    def right(self, case: str) -> Array:
        """Return the right result."""
        return np.array(self.function(*self.arguments(case)), dtype=float)

    def variant(self, source: str) -> Callable[[str], Any]:
        """Return what an edited model gives for a case, or None where it fails."""
        made: dict[str, Any] = {}
        with suppress(SyntaxError):
            exec(source, self.names, made)

        def result(case: str) -> Array | None:
            with suppress(Exception):
                return _numbers(made["model"](*self.arguments(case)))
            return None

        return result

    def values(self, case: str) -> dict[str, Any]:
        """Return its variables, as they stand when it returns."""
        head, body = self.source.split("\n", 1)
        found: dict[str, Any] = {}
        source = f"{head}\n try:\n{body}\n finally:\n    _found.update(locals())"
        names: dict[str, Any] = self.names | {"_found": found}
        exec(source, names)
        names["model"](*self.arguments(case))
        return found

    def steps(self, case: str) -> str:
        """Return the values that it works out on the way, one to a line."""
        found, body = self.values(case), self.source.split("\n", 1)[1]
        order = sorted(
            found.keys() - self.parameters, key=lambda name: re.split(rf"\b{name}\b", body)[0]
        )
        return "".join(f"\n    {name} = {brief(found[name])}" for name in order if name[0] != "_")

    def slipped(self, usual: Usual) -> Iterator[tuple[str, str, str]]:
        """Yield the source, name and advice of each usual slip."""
        source = self.source
        for key, said in usual.items():
            if (edited := _apply(key, source)) == source:
                raise LookupError(f"the slip {key!r} does not fit its model")
            yield edited, *_named(said)

    def edited(self, usual: Usual, cases: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Yield the same for every plausible single edit, and for each pair of usual slips."""
        source = self.source
        yield from suspects(source, [self.values(case) for case in cases], self.students_names)
        for (first, one), (second, other) in permutations(usual.items(), 2):
            if "->" in second and (both := _apply(second, once := _apply(first, source))) != once:
                yield both, _named(one)[0], f"{_named(one)[1]} Also: {_named(other)[1]}"


def agree(
    answer: Callable[..., Any],
    model: Callable[..., Any],
    cases: Sequence[str],
    usual: Usual = NONE,
    *,
    when: Usual = NONE,
    given: Mapping[str, Any] = NONE,
    rtol: float = THREE_FIGURES,
) -> None:
    """Require a function to give the model's results. Each case is the text of the arguments.

    List the easiest case first. `given` holds values that the cases use by name. `when` names the
    mistake of an answer that fails only where a condition on the arguments holds.
    """
    known = Model(model, given, answer)
    right, got = {case: known.right(case) for case in cases}, dict[str, Any]()
    for case in cases:
        try:
            got[case] = answer(*known.arguments(case))
        except NotImplementedError:
            raise
        except Exception as error:
            got[case] = error
    values = {case: _numbers(got[case], right[case].ndim) for case in cases}
    failed = [case for case in cases if not slips.same(values[case], right[case], rtol)]
    if not failed:
        return
    case, (condition, only) = failed[0], _condition(known, cases, failed, when)
    here = "".join(
        f"\n    {name} = {brief(value)}"
        for name, value in given.items()
        if re.search(rf"\b{name}\b", case)
    )
    if isinstance(got[case], Exception):
        got[case].add_note(only)
        raise got[case]
    call = f"{answer.__name__}({case})"
    seen = f"`{call}` gives {brief(got[case])}, not {brief(model(*known.arguments(case)))}."
    results = {c: value for c in [*failed, *cases] if (value := values[c]) is not None}
    fallback = _named(when[condition]) if condition in when else None
    found = _explain(known, usual, results, right, rtol, fallback) if case in results else None
    if not found:
        as_array(got[case], (-1,) * right[case].ndim, f"The result of `{call}`")
    kind, advice = found or (UNNAMED, "")
    taught = any(said.startswith(f"{kind}:") for said in usual.values())
    steps = "" if taught and not advice.startswith(OPENING) else here + known.steps(case)
    evidence = f"\nThe steps of a right answer, to compare with yours:{steps}" if steps else ""
    raise Mistake(kind, " ".join(filter(None, [seen, only, advice])) + evidence)


def equal(
    answer: Any,
    model: Callable[..., Any],
    case: str,
    example: str,
    usual: Usual = NONE,
    *,
    rtol: float = THREE_FIGURES,
) -> None:
    """Require a value to be the model's result for `case`. Only `example` is ever worked out aloud."""
    known = Model(model, {})
    right = known.right(case)
    if slips.same(value := _numbers(answer, right.ndim), right, rtol):
        three = np.vectorize(lambda x: float(f"{x:.3g}"))
        cut = slips.same(value, np.floor(right), 0) and np.any(three(value) != three(right))
        forbid(cut, "rounded", f"{brief(answer)} is not it. {slips.CUT_SHORT}")
        return

    def setting(text: str) -> str:
        pairs = zip(known.parameters, known.arguments(text), strict=True)
        return ", ".join(f"{name} = {brief(value)}" for name, value in pairs)

    found = None if value is None else _explain(known, usual, {case: value}, {case: right}, rtol)
    kind, advice = found or (UNNAMED, "")
    if not found:
        value = as_array(answer, right.shape)
        if (fine := np.isclose(value, right, rtol, 0)).any():
            advice = f"The first item that is off is {value[~fine][0]:g}."
        elif close(value, right, 0.05):
            advice = "It is within 5%, though."
    if not found or advice.startswith(OPENING):
        steps = f"{known.steps(example)}\n    the answer = {brief(known.right(example))}"
        advice += f"\nTry your method on easier numbers. With {setting(example)}:{steps}"
    raise Mistake(kind, f"{brief(answer)} is not it. {advice}")


def _explain(
    model: Model,
    usual: Usual,
    got: Mapping[str, Array],
    right: Mapping[str, Array],
    rtol: float,
    fallback: tuple[str, str] | None = None,
) -> tuple[str, str] | None:
    """Return the name of the slip that gives these results, the first of which is wrong, and advice."""
    mine, true = list(got.values()), [right[case] for case in got]

    def search(sources: Any, rtol: float, cases: Any = got) -> tuple[str, str] | None:
        for source, kind, advice in sources:
            variant = model.variant(source)
            if all(slips.same(got[c].squeeze(), np.squeeze(variant(c)), rtol) for c in cases):
                return kind, advice
        return None

    def with_a_general_slip() -> tuple[str, str] | None:
        for source, kind, advice in own:
            results: list[Any] = list(map(model.variant(source), got))
            if all(r is not None for r in results) and (
                also := slips.general(mine, results, EXACT)
            ):
                return kind, f"{advice} Also, once that is mended: {also[1]}"
        return None

    own, exact = list(model.slipped(usual)), min(rtol, EXACT)
    vague = next(slips.rough(mine, true, max(exact, rtol / 10)), None)
    # NaN, a constant or one small whole number comes from too many slips to point to any of them.
    telling = [
        c for c in got if slips.is_telling(got[c]) and not slips.same(got[c], right[c], rtol)
    ]
    blunt = (
        np.isnan(mine[0]).any()
        or len(got) == 1
        and not telling
        or vague
        and vague[0] == slips.CONSTANT
    )
    with np.errstate(all="ignore"):
        if blunt:
            return search(own, rtol) or fallback or vague
        return (
            search(own, exact)
            or slips.general(mine, true, exact)
            or _index_for_value(model, got, right)
            or fallback
            or search(edited := list(model.edited(usual, got)), exact)
            or search(own, rtol)
            or slips.general(mine, true, rtol)
            or with_a_general_slip()
            or (search(own + edited, exact, telling[:2]) if len(telling) > 1 else None)
            or vague
        )


def _index_for_value(model: Model, got: Mapping[str, Array], right: Mapping[str, Array]) -> Any:
    for place, name in enumerate(model.parameters):
        with suppress(Exception):
            picked = {c: np.asarray(model.arguments(c)[place])[got[c].astype(int)] for c in got}
            if len(got) > 1 and all(
                not np.any(got[c] % 1) and close(picked[c], right[c], 0) for c in got
            ):
                return (
                    "index for value",
                    f"That is where it stands in `{name}`. Return what stands there.",
                )
    return None


def _condition(
    model: Model, cases: Sequence[str], failed: list[str], when: Usual
) -> tuple[str, str]:
    """Return a condition that marks out the failed cases, and a sentence that says so."""
    simple = [f"{name} {test}" for name in model.parameters for test in ("== 0", "< 0")]
    values = {c: dict(zip(model.parameters, model.arguments(c), strict=True)) for c in cases}
    meeting, wrong = {}, set(failed)
    for condition in [*when, *simple] if len(failed) < len(cases) else ():
        with suppress(TypeError, ValueError):  # a test for numbers, tried on a list
            meeting[condition] = {c for c in cases if eval(condition, model.names | values[c])}
    for words, fits in (
        ("only when", wrong.__eq__),
        ("only when", wrong.__le__),
        ("whenever", wrong.__ge__),
    ):
        for condition, met in meeting.items():
            if failed[0] in met and fits(met) and (condition in when or met == wrong):
                return condition, f"In {len(cases)} cases, it fails {words} `{condition}`."
    passed = len(cases) - len(failed)
    return "", f"It is right in {passed} of {len(cases)} cases." if passed else ""


def _numbers(value: Any, dimensions: int | None = None) -> Array | None:
    """Return a result as floats, in the wanted form if it nearly has it, or None if it is no numbers."""
    if dimensions is not None:
        with suppress(Mistake):
            return as_array(value, (-1,) * dimensions)
    with suppress(TypeError, ValueError, OverflowError):
        return None if isinstance(value, str | None) else np.array(value, dtype=float)
    return None


def _apply(key: str, source: str) -> str:
    if "->" not in key:
        return f"{source.rpartition('return ')[0]}return {key}"
    head, body = source.split("\n", 1)
    for change in key.split(";"):
        old, new = (part.strip() for part in change.split("->"))
        starts, ends = (r"\b" * bool(re.match(r"\w", sign)) for sign in (old[0], old[-1]))
        body = re.sub(starts + re.escape(old) + ends, new, body)
    return f"{head}\n{body}"


def _named(said: str) -> tuple[str, str]:
    kind, _, advice = said.partition(": ")
    return kind, advice
