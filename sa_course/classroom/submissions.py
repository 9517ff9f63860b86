"""Reading what was handed in, and telling which worksheet it is."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from sa_course.checks.feedback import Feedback
from sa_course.classroom import MATERIAL

# An exercise's heading, in a notebook or in its source.
HEADING = re.compile(r"(?m)^(?:# )?## (.+)\s+(?:# )?\*(Core|Optional), (\d+) minutes")
CHECK_CELL = re.compile(r'check\("(\w+)", (\w+)\)')
CLUES_NEEDED = 3  # one whole exercise: its heading, its answer and its check
# These magics run their code as it is, so it counts. Other magics and `!` lines do nothing.
PLAIN_MAGICS = re.compile(r"(?m)^%%(?:time|capture|prun)\b.*|(^[ \t]*|= *)%time +")


@dataclass(frozen=True)
class Question:
    """One exercise of a worksheet. `variable` holds its answer."""

    name: str
    variable: str
    heading: str
    core: bool


@dataclass(frozen=True)
class Worksheet:
    """An installed blank worksheet."""

    name: str
    title: str
    questions: tuple[Question, ...]
    code: tuple[str, ...]


@dataclass
class Submission:
    """One file, and what marking has found out about it."""

    name: str
    worksheet: Worksheet | None = None
    code: list[str] = field(default_factory=list)
    problem: str = ""  #: why it could not be marked
    feedback: dict[str, Feedback] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  #: of its cells, outside the checks


@cache
def worksheets() -> list[Worksheet]:
    """Return the installed worksheets, in order."""
    found = []
    for path in sorted((MATERIAL / "exercises").glob("*.ipynb")):
        cells, questions, heading = _cells(path), [], ("", "", "")
        for kind, text in cells:
            if kind == "markdown":
                heading = [heading, *HEADING.findall(text)][-1]
            elif call := CHECK_CELL.fullmatch(text.strip()):
                questions.append(Question(call[1], call[2], heading[0], heading[1] == "Core"))
        title = cells[0][1].splitlines()[0].lstrip("# ")
        found.append(Worksheet(path.stem, title, tuple(questions), tuple(_code(cells))))
    return found


def collect(folder: Path) -> tuple[list[Submission], list[str]]:
    """Return the notebooks under `folder`, and the names of the files that are something else."""
    submissions, others = [], []
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*")):
        if re.search(r"(^|/)(\.ipynb_checkpoints/|\.git/|\._)", name) or (folder / name).is_dir():
            continue
        try:
            cells = _cells(folder / name)
        except (OSError, ValueError) as error:
            if ".ipynb" in Path(name.lower()).suffixes[-1:]:
                submissions.append(Submission(name, problem=f"Unreadable: {error}"))
            else:
                others.append(name)
            continue
        sheet = _recognise("\n".join(text for _, text in cells))
        problem = "" if sheet else "Not recognised as one of the course's worksheets."
        submissions.append(Submission(name, sheet, _code(cells), problem))
    return submissions, others


def _cells(path: Path) -> list[tuple[str, str]]:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the file is damaged, or is not a notebook ({error}).") from None
    except (KeyError, TypeError):
        raise ValueError("the file does not hold a notebook's cells.") from None


def _recognise(text: str) -> Worksheet | None:
    def clues(sheet: Worksheet) -> int:
        patterns = [re.escape(sheet.title)]
        for q in sheet.questions:
            patterns.append(f"## {re.escape(q.heading)}")
            patterns.append(rf"""check\(["']{q.name}["']""")
            patterns.append(rf"(?m)^(def {q.variable}\(|{q.variable} *=)")
        return sum(bool(re.search(pattern, text)) for pattern in patterns)

    best = max(worksheets(), key=clues)
    return best if clues(best) >= CLUES_NEEDED else None


def _code(cells: list[tuple[str, str]]) -> list[str]:
    return [_plain_python(text) for kind, text in cells if kind == "code"]


def _plain_python(text: str) -> str:
    """Translate IPython's syntax here, once, so that no submission waits for its import."""
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(text)
            return text
        except Exception:
            from IPython.core.inputtransformer2 import TransformerManager
        try:
            return TransformerManager().transform_cell(PLAIN_MAGICS.sub(r"\1", text))
        except Exception:
            return text  # running it will report the error
