"""A student's own copy of the course, kept up to date without touching their work."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from sa_course.classroom import MATERIAL

RECORD = ".sa-course.json"  # the digest of each file as it was handed out
FORMAT = 1
FIRST_LESSON = "notebooks/00_start_here.ipynb"


def lay_out(folder: Path, solutions: bool = True, material: Path = MATERIAL) -> dict[str, str]:
    """Copy the course into `folder`. Return "added", "refreshed", "current" or "kept" by file."""
    handed_out = _read_record(folder / RECORD)
    report = {}
    notary = NotebookNotary()
    for part in ["notebooks", "exercises"] + ["solutions"] * solutions:
        for original in sorted((material / part).glob("*.ipynb")):
            name, content = f"{part}/{original.name}", original.read_bytes()
            copy = folder / name
            if not copy.exists():
                report[name] = "added"
            elif (theirs := copy.read_bytes()) == content:
                report[name] = "current"
            elif _digest(theirs) == handed_out.get(name):
                report[name] = "refreshed"
            else:
                report[name] = "kept"
                continue
            if report[name] != "current":
                _write(copy, content)
            handed_out[name] = _digest(content)
            notary.sign(nbformat.read(original, as_version=4))  # trust only what we wrote
    _write(folder / RECORD, json.dumps({"format": FORMAT, "files": handed_out}, indent=1).encode())
    return report


def launch(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab on the first lesson, until it is shut down."""
    from jupyterlab.labapp import LabApp

    settings = [f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", f"--ServerApp.root_dir={folder}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container
        settings.append("--allow-root")
    os.environ.setdefault("PYTHONSTARTUP", str(Path(__file__).with_name("kernel_startup.py")))
    LabApp.launch_instance([*settings, *options])


def _read_record(path: Path) -> dict[str, str]:
    try:
        record = json.loads(path.read_bytes())
        if record["format"] <= FORMAT:
            return dict(record["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # with no record, every file that differs counts as the student's
    raise ValueError(f"{path.parent} was laid out by a newer sa-course. Upgrade this one.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    """Write all or nothing: half a file would pass for the student's work ever after."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)
