"""Slips that show in the text of a function. They are sought only once it has failed its check."""

import ast
import inspect
import textwrap
from typing import Any

from sa_course.checks.base import Mistake


def sharpened(mistake: Mistake, answer: Any) -> Mistake:
    """Return `mistake`, with whatever the source of `answer` says about its cause."""
    try:
        function = ast.parse(textwrap.dedent(inspect.getsource(answer))).body[0]
    except (OSError, TypeError, SyntaxError):  # a value, or code that has no text of its own
        return mistake
    if not isinstance(function, ast.FunctionDef):
        return mistake
    nodes = list(ast.walk(function))
    if any(map(_ends_at_once, nodes)):
        advice = (
            "Your `return` is inside a loop, so the loop ends on its first pass. Indent it less."
        )
        return Mistake("return inside the loop", advice)
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    notes = [str(mistake)]
    arguments = [argument.arg for argument in function.args.args + function.args.kwonlyargs]
    if unused := [f"`{name}`" for name in arguments if name not in names]:
        notes.append(f"Your function never uses its {' or '.join(unused)}, which may be the cause.")
    if "round" in names and mistake.kind != "rounded":
        notes.append(
            "Your function also rounds, which may be the cause. Round only what you print."
        )
    return Mistake(mistake.kind, "\n".join(notes))


def _ends_at_once(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.For | ast.While)
        and isinstance(node.body[-1], ast.Return)
        and not any(isinstance(inner, ast.Continue) for inner in ast.walk(node))
    )
