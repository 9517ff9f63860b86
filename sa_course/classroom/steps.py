"""A notebook's code as the steps that marking takes: statements to run and answers to judge."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    """A top-level statement, or the error that kept its whole cell from being read."""

    cell: int
    node: ast.stmt | Exception


def plan(
    code: Sequence[str], blank: Sequence[str], variables: Mapping[str, str]
) -> list[Statement | str]:
    """Return statements, and the name of an exercise wherever the notebook checks it.

    The worksheet's own demos are left out, with their slow imports, unless other code needs them.
    """
    demos = {ast.dump(s.node) for s in _parse(blank) if isinstance(s.node, ast.If)}
    statements = _parse(code)
    spare = {s for s in statements if isinstance(s.node, ast.If) and ast.dump(s.node) in demos}
    spare = {s for s in spare if "check" in _names(s)} | set(filter(_checked, statements))
    needed = {*variables.values()}.union(*(_names(s) for s in statements if s not in spare))
    spare = {s for s in spare if not _names(s, ast.Store) & needed - {"_"}}
    needed = needed.union(*(_names(s) for s in statements if s not in spare))

    steps: list[Statement | str] = []
    for statement in statements:
        if (name := _checked(statement)) in variables:
            steps.append(name)
        node = statement.node
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("sa_course"):
            node.names = [a for a in node.names if (a.asname or a.name) in needed | {"*"}]
            if not node.names:
                continue
        if statement not in spare:
            steps.append(statement)
    return steps


def _parse(code: Sequence[str]) -> list[Statement]:
    statements = []
    for cell, text in enumerate(code, 1):
        try:
            statements += [Statement(cell, node) for node in ast.parse(text, f"<cell {cell}>").body]
        except Exception as error:
            statements.append(Statement(cell, error))
    return statements


def _checked(statement: Statement) -> str:
    """Return the name in `check("name", ...)`, or nothing for any other statement."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), _])):
            return name
    return ""


def _names(statement: Statement, use: type = ast.expr_context) -> set[str]:
    nodes = ast.walk(statement.node) if isinstance(statement.node, ast.AST) else ()
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}
