"""Which single edits of a model a person might make, and how to tell one to a student.

An edit may give a student's results by coincidence. So one that nobody would write is never tried.
"""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from os.path import commonprefix
from typing import Any

import numpy as np

from sa_course.checks.edits import OFF_BY_ONE, Edit, edits

OPENING = "That is what the right steps give"
TOKEN = r"\s*(?:[\w.]+|[<>=!]=|\*\*|//|\S)"


def suspects(
    source: str, values: Sequence[Mapping[str, Any]], known: Set[str]
) -> Iterator[tuple[str, str, str]]:
    """Yield the source, name and advice of each plausible edit, the likeliest first.

    `values` holds the model's variables in each case, and `known` the names that the student has.
    """
    nodes = list(ast.walk(ast.parse(source)))
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    steps = {
        ast.unparse(n.value) for n in nodes if isinstance(n, ast.Assign | ast.Return) and n.value
    }
    private = stored - known

    def quotable(*texts: str) -> bool:
        # The course's helpers begin with an underscore.
        words = re.findall(r"(?<![\w.])\w+", " ".join(texts))
        return not any(word in private or word[0] == "_" for word in words)

    for edit in edits(source):
        old, new = edit.old, _folded(edit.new)
        mixed_up = edit.kind in ("wrong variable", "names swapped")
        if not _is_human(edit, values) or mixed_up and not quotable(old, new):
            continue  # nobody mixes up names that they do not have
        if edit.kind == "line missing":
            new = ""
        elif not quotable(old, new):
            old, new = _difference(old, new)
        # A long piece of a step would give too much away, and a piece of a bracket means nothing.
        unfit = old != edit.old and (not 0 < len(old) <= 12 or edit.kind.startswith("brackets"))
        if unfit or not quotable(old, new):
            change = "with one such slip"
        elif new and old in steps:  # to quote a whole step would be to give the answer
            change = f"if one of them is `{new}`"
        else:
            change = f"with `{new}` in place of `{old}`" if new else f"without `{old}`"
        yield edit.source, edit.kind, f"{OPENING} {change}."


def _is_human(edit: Edit, values: Sequence[Mapping[str, Any]]) -> bool:
    """Tell whether an edit suits what it alters: only a count is off by one, and so on."""
    name, around = edit.node, edit.parent
    if not isinstance(name, ast.Name) or edit.kind == "wrong variable":
        return edit.kind != "wrong indentation"
    if getattr(around, "value", None) is name and not isinstance(around, ast.stmt | ast.keyword):
        return False  # as in `(1 - plan)[i, j]`
    held = [case[name.id] for case in values if name.id in case]
    numbers = [np.asarray(x) for x in held if isinstance(x, int | float | np.generic | np.ndarray)]
    if edit.kind == OFF_BY_ONE:
        return all(x.dtype.kind == "i" for x in numbers)
    if edit.kind == "complement":
        shares = [np.all((x >= 0) & (x <= 1)) for x in numbers]
        return bool(shares) and all(shares) and edit.old != f"1 - {name.id}"
    if edit.kind == "divided for multiplied":
        return isinstance(getattr(around, "op", None), ast.Mult | ast.Div)
    return True


class _Folder(ast.NodeTransformer):
    """Gathers the whole numbers of a sum."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if (last := _added(node)) and (first := _added(inner := node.left)):
            total, rest = first + last, ast.unparse(inner.left)  # type: ignore[attr-defined]
            return ast.parse(f"({rest}) {total:+}" if total else rest, mode="eval").body
        return node


def _added(node: ast.AST) -> int:
    match node:
        case ast.BinOp(_, ast.Add() | ast.Sub() as op, ast.Constant(int(value))):
            return value if isinstance(op, ast.Add) else -value
    return 0


def _folded(text: str) -> str:
    """Return `n - 1` for `n + 1 - 2`."""
    try:
        return ast.unparse(_Folder().visit(ast.parse(text)))
    except SyntaxError:  # a slice, or the head of a loop
        return text


def _difference(old: str, new: str) -> tuple[str, str]:
    """Return the two texts without the start and the end that they share."""
    a, b = re.findall(TOKEN, old), re.findall(TOKEN, new)
    for _ in range(2):
        shared = len(commonprefix([a, b]))
        a, b = a[shared:][::-1], b[shared:][::-1]
    return "".join(a).strip(), "".join(b).strip()
