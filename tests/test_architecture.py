import ast
from graphlib import TopologicalSorter

import pytest

from authoring.notebooks import ROOT

FLOORS = {
    "__main__": 4, "cli": 4, "classroom": 4,
    "demos": 3, "checks": 3,
    "plots": 2,
    "problems": 1, "solvers": 1, "data": 1,
}  # fmt: skip
LIBRARIES = {"ipywidgets": 3, "IPython": 3, "matplotlib": 2, "scipy": 1, "numba": 1}
MODULES = sorted((ROOT / "sa_course").rglob("*.py"))


def imports(node):
    """Yield every name imported under `node`, except by a `.plot()`, the one upward call."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.FunctionDef) and node.name == "plot"):
        for child in ast.iter_child_nodes(node):
            yield from imports(child)


@pytest.mark.parametrize("path", MODULES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_imports_run_one_way(path):
    from sa_course import _ELSEWHERE

    floor = FLOORS.get(path.relative_to(ROOT / "sa_course").parts[0].removesuffix(".py"), 0)
    for name in imports(ast.parse(path.read_text(encoding="utf-8"))):
        package, room, *_ = [*name.split("."), ""]
        room = _ELSEWHERE.get(room, room).split(".")[0]
        needs = FLOORS.get(room, 0) if package == "sa_course" else LIBRARIES.get(package, 0)
        assert needs <= floor, name


def test_no_modules_import_each_other():
    paths = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in MODULES}
    needs = {}
    for module, path in paths.items():
        names = set(imports(ast.parse(path.read_text(encoding="utf-8"))))
        needs[module] = (names | {name.rpartition(".")[0] for name in names}) & paths.keys()
    assert len(list(TopologicalSorter(needs).static_order())) == len(MODULES)  # a cycle raises
