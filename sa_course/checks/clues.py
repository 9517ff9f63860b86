"""What the text and the frames of a student's code show. They never decide whether it passes."""

import ast
import inspect
import linecache
import re
import textwrap
from collections.abc import Collection, Mapping
from types import FrameType, ModuleType
from typing import Any

from sa_course.checks.advice import GAP
from sa_course.checks.base import UNNAMED, Mistake, brief

VAGUE = UNNAMED, "always the same", "wrong factor", "constant offset", "wrong probability"
STILL_TRUE = "Its condition is still true with these values. Do they move towards making it false?"
TELLTALES = {  # code that runs, but seldom means what its writer thinks
    r" \^ ": ("^ for a power", "Your function has `^`. A power is `**`."),
    r" = \+\w": ("=+ for +=", "`=+` replaces a value. To add to it, write `+=`."),
    r"np\.roll\((?:[^,()]|\([^()]*\))*, -?\w+\)": ("no axis", "With no `axis`, `np.roll` shifts single numbers."),
    r"\b(if|while|return) \(?\w+ (and|or) \w+\)? [<>=]": ("one side compared", "In `x and y < 1`, only y is compared."),
    r"\b(\w+) = min\(\1, (\w+)\)\s+\2 = max|\b(\S+) = (\S+)\n\s+\4 = \3\n": (
        "overwritten", "One name is overwritten before the next line reads it. Set both in one statement.",
    ),
    r":\]\[:[^:]": ("sliced twice", "A second slice counts from the start of the first."),
}  # fmt: skip


def definition(answer: Any) -> ast.FunctionDef | None:
    """Return the syntax tree of a function that has a text of its own."""
    try:
        node = ast.parse(textwrap.dedent(inspect.getsource(answer))).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    return node if isinstance(node, ast.FunctionDef) else None


def has_loop(answer: Any) -> bool:
    """Tell whether a function's text shows a loop or a comprehension."""
    function = definition(answer)
    nodes = ast.walk(function) if function else ()
    return any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in nodes)


def certain(answer: Any) -> Mistake | None:
    """Return a fault that the text alone proves, whatever the results were."""
    function = definition(answer)
    for node in ast.walk(function) if function else ():
        if "___" in getattr(node, "id", getattr(node, "attr", "")):
            return Mistake("gap not filled", GAP)
    for node in ast.walk(function) if function else ():
        if isinstance(node, ast.For | ast.While) and _ends_at_once(node):
            loop = ast.unparse(node).split("\n")[0]
            advice = f"A `return` always ends `{loop}` on its first pass. Return after the loop."
            return Mistake("return inside the loop", advice)
    return None


def sharpened(mistake: Mistake, answer: Any) -> Mistake:
    """Return `mistake`, with whatever the text of `answer` adds about its cause."""
    kind, message = mistake.kind, "\n".join([str(mistake), *getattr(mistake, "__notes__", [])])
    if not (function := definition(answer)):
        return Mistake(kind, message.strip())
    nodes = list(ast.walk(function))
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    arguments = [argument.arg for argument in function.args.args + function.args.kwonlyargs]
    unused = " or ".join(f"`{name}`" for name in arguments if name not in read)
    text, vague = ast.unparse(function), kind in VAGUE
    for found, name, note in (
        (unused, "argument not used", f"Your function never uses its {unused}."),
        *((re.search(pattern, text), *said) for pattern, said in TELLTALES.items()),
        (vague and _reset(function), "reset inside the loop", _reset(function)),
        (
            vague and re.search(r"\bint\(| // ", text),
            kind,
            "It has `int` or `//`, which round down.",
        ),
        (
            "round(" in text and kind != "rounded",
            kind,
            "It also rounds. Round only what you print.",
        ),
    ):
        if found:
            kind, message = name if kind in VAGUE else kind, f"{message}\n{note}"
    return Mistake(kind, message.strip())


def why_none(answer: Any) -> str:
    """Say how a function comes to return None."""
    function = definition(answer)
    text = ast.unparse(function) if function else "return"
    if method := re.search(r"return .*(\.(?:reverse|sort|append|extend|shuffle))\(", text):
        return f"`{method[1]}` changes its list in place, and returns nothing."
    if (name := re.search(r"\n    return (\w+)$", text)) and "None" in text:
        return f"`{name[1]}` is still None at the end: for this case, no test that would replace it held."
    if method := re.search(r"(\w+) = .*(\.(?:reverse|sort|append|extend|shuffle))\(", text):
        return f"`{method[2]}` returns nothing, so `{method[1]}` is None."
    if "return" not in text:
        return "It has no `return`."
    return "For this case it reaches no `return` that has a value."


def is_written(answer: Any) -> bool:
    """Tell whether a function that still raises NotImplementedError holds more than a blank does.

    A blank may hold assignments, a loop round the `raise`, and a last `return` of plain names.
    """
    function = definition(answer)
    nodes = list(ast.walk(function)) if function else []
    stub = next((node for node in nodes if isinstance(node, ast.Raise)), None)

    def is_new(node: Any) -> bool:
        if isinstance(node, ast.Return):
            return (
                not re.fullmatch(r"return[\w, ()]*", ast.unparse(node))
                or "(" in ast.unparse(node)[8:]
            )
        if isinstance(node, ast.If | ast.For | ast.While):
            return stub not in list(ast.walk(node))
        return isinstance(node, ast.stmt) and bool(stub and node.lineno > stub.lineno)

    return any(map(is_new, nodes))


def whereabouts(frame: FrameType, line: int, causes: Collection[str] = ()) -> str:
    """Quote a line of the student's, with the local values there: its own and the `causes` first."""
    code = linecache.getline(frame.f_code.co_filename, line).strip()
    words = {*re.findall(r"\w+", code), *causes}
    values = {
        name: value
        for name, value in frame.f_locals.items()
        if name.isidentifier()
        and name != "rng"
        and not callable(value)
        and not isinstance(value, ModuleType)
    }
    # Counters and temperatures say more than long lists do.
    chosen = sorted(values, key=lambda n: (n not in words, hasattr(values[n], "__len__")))[:8]
    shown = "".join(f"\n    {name} = {brief(values[name])}" for name in chosen)
    place = f"It was in `{frame.f_code.co_name}`, at line {line}:\n    {code}"
    return f"{place}\nThe values there were:{shown}" if shown else place


def endless_loop(frames: list[tuple[FrameType, int]], lately: set[tuple[str, int]]) -> str:
    """Describe the outermost loop that was still going round, given the lines that ran lately."""
    for frame, line in frames:
        try:
            tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
        except SyntaxError:
            continue
        for loop in ast.walk(tree):
            if not isinstance(loop, ast.While) or not loop.lineno <= line <= (loop.end_lineno or 0):
                continue
            if (frame.f_code.co_filename, loop.body[0].lineno) in lately:
                return _why_endless(loop, frame, lately)
    return whereabouts(*frames[0]) if frames else ""


def _why_endless(loop: ast.While, frame: FrameType, lately: set[tuple[str, int]]) -> str:
    """Follow the loop's condition back, through plain formulas, to the names that it rests on."""

    def read(node: ast.AST) -> set[str]:
        return {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} & frame.f_locals.keys()

    simple = [n for n in ast.walk(loop) if isinstance(n, ast.Assign | ast.AugAssign | ast.Expr)]
    ran = [n for n in simple if (frame.f_code.co_filename, n.lineno) in lately]
    formulas = [n for n in ran if isinstance(n, ast.Assign) and _is_formula(n)]
    changed = set().union(*(_changes(n, frame.f_locals) for n in ran if n not in formulas))
    changed |= {name for n in ast.walk(loop) if isinstance(n, ast.For) for name in read(n.target)}
    sources: dict[str, set[str]] = {}
    for formula in formulas:
        name = ast.unparse(formula.targets[0])
        changed |= {name} & sources.keys()  # two formulas may take turns
        sources[name] = read(formula.value)
    causes = tested = read(loop.test)
    for _ in sources:
        causes = causes.union(*(sources.get(name, ()) for name in causes))
    derived, why = causes & sources.keys(), STILL_TRUE
    # A formula that reads another's result may feed itself, as `T = 0.9 * T` does.
    if causes - derived and not causes & changed and not any(sources[n] & derived for n in derived):
        why = f"No line that still runs in this loop changes {_either(causes - derived)}."
        why += f" So {_either(derived & tested)} always comes out the same." * bool(derived)
    return f"{whereabouts(frame, loop.lineno, causes)}\n{why}"


def _is_formula(line: ast.Assign) -> bool:
    """Tell whether a line sets one name by arithmetic, which gives the same from the same."""
    calls = [ast.unparse(n.func) for n in ast.walk(line.value) if isinstance(n, ast.Call)]
    plain = all(re.fullmatch(r"(math\.|np\.)?(exp|log|sqrt)", call) for call in calls)
    return plain and len(line.targets) == 1 and isinstance(line.targets[0], ast.Name)


def _either(names: set[str]) -> str:
    return " or ".join(f"`{name}`" for name in sorted(names))


def _changes(statement: ast.stmt, values: Mapping[str, Any]) -> set[str]:
    """Return the names that a statement may change: those that it sets, and any container in it."""
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return {
        n.id for n in names if isinstance(n.ctx, ast.Store) or hasattr(values.get(n.id), "__len__")
    }


def _ends_at_once(loop: ast.For | ast.While) -> bool:
    def returns(block: list[ast.stmt]) -> bool:
        last = block[-1] if block else None
        both = isinstance(last, ast.If) and returns(last.body) and returns(last.orelse)
        return both or isinstance(last, ast.Return)

    return returns(loop.body) and not any(isinstance(n, ast.Continue) for n in ast.walk(loop))


def _reset(function: ast.FunctionDef) -> str:
    """Describe a total that a loop starts afresh on each pass, and that is returned after it."""
    for loop in (node for node in function.body if isinstance(node, ast.For | ast.While)):
        zeroed = re.findall(r"(?m)^    (\w+) = 0(?:\.0)?$", ast.unparse(function))
        for name, value in re.findall(r"(?m)^ +(\w+) = (.*)", ast.unparse(loop)):
            totals = name in zeroed and name in re.findall(r"\w+", ast.unparse(function.body[-1]))
            if totals and len(re.findall(rf"\b{name}\b", ast.unparse(loop))) == 1:
                return (
                    f"`{name} = {value}` replaces the total on each pass. To add to it, write `+=`."
                )
        for line in map(ast.unparse, loop.body):
            start = re.fullmatch(r"(\w+) = (0|0\.0|\[\])", line)
            if start and re.search(rf"\b{start[1]}\b", ast.unparse(function.body[-1])):
                return f"`{line}` is inside the loop, so each pass starts it afresh."
    return ""
