"""Every single edit of a piece of the course's own code, each with the name of its slip.

A check tries them on its model answer, to find which slip a student's results show. The mutation
search tries them on the solutions, to find what a check lets through.
"""

import ast
import copy
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

OFF_BY_ONE = "one too many or too few"
KINDS = (  # the likeliest first, since several edits may give the same results
    "wrong comparison", "complement", OFF_BY_ONE, "brackets missing", "power missing", "function missing",
    "term missing", "factor missing", "flipped sign", "wrong function", "upside down", "wrong way round",
    "wrong operator", "only the last term", "only the first term", "a term left out", "names swapped",
    "wrong variable", "brackets misplaced", "divided for multiplied", "wrong number", "sign dropped",
    "line missing", "wrong indentation",
)  # fmt: skip
OPERATORS: dict[type, Any] = {
    ast.Add: (ast.Sub, ast.Mult), ast.Sub: (ast.Add, ast.Div), ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv, ast.Sub), ast.FloorDiv: (ast.Div, ast.Mult), ast.Pow: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,), ast.BitAnd: (ast.BitOr, ast.BitXor), ast.BitOr: (ast.BitAnd,),
    ast.MatMult: (ast.Mult,), ast.And: (ast.Or,), ast.Or: (ast.And,),
}  # fmt: skip
COMPARISONS = ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq
FAMILIES = [
    family.split()
    for family in (
        "sin cos", "cosh cos sinh", "log log10 log2 exp", "sum mean median max min prod", "any all",
        "argmin argmax", "argsort sort", "std var", "maximum minimum", "ceil floor", "sqrt square",
    )
]  # fmt: skip


class Edit(NamedTuple):
    """`source` is the whole code, once `old` has become `new` in its `line`."""

    kind: str
    old: str
    new: str
    line: int
    source: str
    node: ast.AST | None = None  #: what was altered, if it is an expression
    parent: ast.AST | None = None


def edits(source: str) -> list[Edit]:
    """Return the edits of `source`, the likeliest slips first. Some will not compile."""
    tree, lines = ast.parse(source), source.split("\n")
    nodes = list(ast.walk(tree))
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    names = list(dict.fromkeys([n.arg for n in nodes if isinstance(n, ast.arg)] + stored))
    found = [
        *_of_expressions(tree, lines, names),
        *_of_names(lines, names),
        *_of_lines(nodes, lines),
    ]
    found.sort(key=lambda edit: KINDS.index(edit.kind))
    first: dict[str, Edit] = {}
    return [e for e in found if e.source != source and first.setdefault(e.source, e) is e]


def _of_expressions(tree: ast.AST, lines: list[str], names: list[str]) -> Iterator[Edit]:
    for parent in ast.walk(tree):
        for node in ast.iter_child_nodes(parent):
            if not isinstance(node, ast.expr | ast.AugAssign) or isinstance(parent, ast.JoinedStr):
                continue
            before = "\n".join(
                [*lines[: node.lineno - 1], _cut(lines[node.lineno - 1], 0, node.col_offset)]
            )
            last = node.end_lineno or node.lineno
            after = "\n".join([_cut(lines[last - 1], node.end_col_offset, None), *lines[last:]])
            bare = isinstance(node, ast.AugAssign | ast.Slice | ast.Starred | ast.Tuple)
            for kind, new in _variants(node, names):
                text = new if isinstance(new, str) else ast.unparse(new)
                old, shown = ast.unparse(node), text
                if isinstance(node, ast.Name | ast.Constant) and isinstance(parent, ast.expr):
                    old, shown = ast.unparse(parent), _replaced(parent, node, text)
                spliced = text if bare and not isinstance(node, ast.Tuple) else f"({text})"
                yield Edit(kind, old, shown, node.lineno, before + spliced + after, node, parent)


def _variants(node: Any, names: list[str]) -> Iterator[tuple[str, Any]]:
    """Yield what a slip might make of one node, as a node or as text."""
    for operator in OPERATORS.get(type(getattr(node, "op", None)), ()):
        signs = {type(node.op), operator} == {ast.Add, ast.Sub}
        yield "flipped sign" if signs else "wrong operator", _with(node, op=operator())
    match node:
        case ast.BinOp():
            yield from _of_arithmetic(node)
        case ast.Call():
            yield from _of_call(node)
        case ast.UnaryOp(op, operand):
            yield "flipped sign" if isinstance(op, ast.USub) else "wrong comparison", operand
        case ast.BoolOp(_, values):
            yield from (("wrong comparison", value) for value in values)
        case ast.IfExp(test, body, orelse):
            yield "wrong way round", ast.IfExp(test, orelse, body)
            yield "term missing", orelse
        case ast.Compare(_, ops, _):
            for k in range(len(ops)):
                for other in COMPARISONS:
                    yield "wrong comparison", _with(node, ops=[*ops[:k], other(), *ops[k + 1 :]])
        case ast.Constant(bool(value)):
            yield "wrong number", str(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (
                (OFF_BY_ONE if value in (0, 1) else "wrong number", str(value + k)) for k in (1, -1)
            )
            yield from (("wrong number", f"{value * factor:.12g}") for factor in (10, 0.1, 2, 0.5))
        case ast.Name(name, ast.Load()) if name in names:
            yield from (("wrong variable", other) for other in names)
            yield from ((OFF_BY_ONE, f"{name} {sign} 1") for sign in "+-")
            yield "sign dropped", f"abs({name})"
            yield "complement", f"1 - {name}"
            yield "divided for multiplied", f"1 / {name}"
        case ast.Name(name, ast.Store()):
            yield from (("wrong variable", other) for other in names)
        case ast.AugAssign(target, _, value):
            yield "only the last term", f"{ast.unparse(target)} = {ast.unparse(value)}"


def _of_arithmetic(node: ast.BinOp) -> Iterator[tuple[str, Any]]:
    left, op, right = node.left, node.op, node.right
    adds = isinstance(op, ast.Add | ast.Sub)
    lost = (
        "term missing" if adds else "power missing" if isinstance(op, ast.Pow) else "factor missing"
    )
    yield OFF_BY_ONE if adds and ast.unparse(right) == "1" else lost, left
    if not isinstance(op, ast.Pow):
        yield lost, right
    if isinstance(op, ast.Sub | ast.Div | ast.Pow):
        yield "wrong way round" if adds else "upside down", ast.BinOp(right, op, left)
    if isinstance(op, ast.Mult) and ast.unparse(right) in ("2", "3"):  # others may never end
        yield "wrong operator", _with(node, op=ast.Pow())
    if isinstance(left, ast.Call) and len(left.args) == 1:  # f(a) / b as f(a / b)
        yield "brackets misplaced", _with(left, args=[_with(node, left=left.args[0])])
    if isinstance(op, ast.Sub):
        yield from (("wrong number", f"{k} * ({ast.unparse(node)})") for k in (10, 0.1))
        yield "sign dropped", f"abs({ast.unparse(node)})"
    for side, part in (("left", left), ("right", right)):
        if isinstance(part, ast.BinOp):
            yield "brackets missing", _with(node, **{side: ast.Name(ast.unparse(part))})
    if isinstance(left, ast.BinOp):
        yield "brackets misplaced", ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
    if isinstance(right, ast.BinOp):
        yield (
            "brackets misplaced",
            ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right),
        )


def _of_call(node: ast.Call) -> Iterator[tuple[str, Any]]:
    owner, dot, name = ast.unparse(node.func).rpartition(".")
    for other in {other: 0 for family in FAMILIES if name in family for other in family}:
        yield "wrong function", _with(node, func=ast.Name(owner + dot + other))
    for k, keyword in enumerate(node.keywords):
        if keyword.arg != "strict":
            yield "term missing", _with(node, keywords=node.keywords[:k] + node.keywords[k + 1 :])
    if len(node.args) == 1 and isinstance(inner := node.args[0], ast.BinOp):  # f(a / b) as f(a) / b
        yield "brackets misplaced", _with(inner, left=_with(node, args=[inner.left]))
        yield "brackets misplaced", _with(inner, right=_with(node, args=[inner.right]))
        parts = ([inner.left], [inner.right])
        yield (
            "brackets misplaced",
            ast.BinOp(_with(node, args=parts[0]), inner.op, _with(node, args=parts[1])),
        )
    if len(node.args) > 1:
        yield "wrong way round", _with(node, args=[node.args[1], node.args[0], *node.args[2:]])
    if name in ("min", "max") and len(node.args) > 1:
        for k in range(len(node.args)):
            rest = node.args[:k] + node.args[k + 1 :]
            alone = len(rest) == 1 and not isinstance(rest[0], ast.Starred)
            yield "term missing", rest[0] if alone else _with(node, args=rest)
    if node.args:
        yield "function missing", node.args[-1]
    elif isinstance(node.func, ast.Attribute):
        yield "function missing", node.func.value
    if name in ("sum", "mean") and len(node.args) == 1 and isinstance(node.args[0], ast.Name):
        terms = node.args[0].id
        yield "only the last term", f"{terms}[-1]"
        yield "only the first term", f"{terms}[0]"
        yield OFF_BY_ONE, f"np.sum({terms}) / (len({terms}) - 1)"
        yield from (("a term left out", f"{owner}{dot}{name}({terms}[{s}])") for s in (":-1", "1:"))


def _of_names(lines: list[str], names: list[str]) -> Iterator[Edit]:
    """Swap two names throughout one line."""
    for number, line in enumerate(lines, 1):
        used = [name for name in names if re.search(rf"\b{name}\b", line)]
        for a, b in combinations(used, 2) if not line.lstrip().startswith(("def ", "#")) else ():
            new = re.sub(rf"\b({a}|{b})\b", lambda m: b if m[0] == a else a, line)  # noqa: B023
            source = "\n".join([*lines[: number - 1], new, *lines[number:]])
            yield Edit("names swapped", line.strip(), new.strip(), number, source)


def _of_lines(nodes: list[ast.AST], lines: list[str]) -> Iterator[Edit]:
    """Drop each statement, and indent it more or less."""
    for node in nodes:
        if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef):
            first, last = node.lineno - 1, node.end_lineno or node.lineno
            block, old = lines[first:last], lines[first].strip()
            changes = [("line missing", "pass", [" " * node.col_offset + "pass"])]
            changes.append(("wrong indentation", f"{old} (in)", ["    " + line for line in block]))
            if node.col_offset:
                changes.append(("wrong indentation", f"{old} (out)", [line[4:] for line in block]))
            for kind, new, changed in changes:
                yield Edit(
                    kind, old, new, first + 1, "\n".join(lines[:first] + changed + lines[last:])
                )


def _with(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replaced(parent: ast.expr, child: ast.expr, text: str) -> str:
    """Return the text of `parent` with `text` for its `child`."""
    new = ast.parse(text, mode="eval").body
    fields = {
        name: [new if part is child else part for part in value] if isinstance(value, list)
        else new if value is child else value
        for name, value in ast.iter_fields(parent)
    }  # fmt: skip
    return ast.unparse(_with(parent, **fields))


def _cut(line: str, start: int | None, end: int | None) -> str:
    return line.encode()[start:end].decode()  # a node's columns count bytes
