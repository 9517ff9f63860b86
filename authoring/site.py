"""Build the website from the built notebooks and docs/: `python run.py site`."""

import argparse
import html
import shutil
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell, new_output

from authoring import ROOT, lessons, title
from authoring.gallery import shown_demo
from authoring.slides import write_slides

PLACEHOLDER = "<!-- the table of lessons -->"
FRONT_DOOR = """<!DOCTYPE html><title>Simulated annealing</title>
<meta http-equiv="refresh" content="0; url=docs/index.html"><a href="docs/index.html">The course</a>
"""


def prepare(app: Any, name: str, source: list[str]) -> None:
    """Add to a page what only the site has. Sphinx calls this on reading each source."""
    folder, _, stem = name.partition("/")
    if folder == "docs":
        source[0] = source[0].replace(PLACEHOLDER, _table_of_lessons())
    elif folder in ("notebooks", "exercises", "solutions"):
        notebook = nbformat.reads(source[0], as_version=4)
        for cell in notebook.cells:
            if demo := shown_demo(cell):
                cell.outputs.append(new_output("display_data", {"text/html": _caption(demo[1])}))
                cell.metadata.mystnb = {"image": {"alt": demo[0]}}
        links = f'<a href="../_sources/{name}.ipynb" download>Download this notebook</a>'
        if stem != "gallery":
            links += f" · {_slides(stem)}"
        notebook.cells.append(new_markdown_cell(f"<hr><p>{links}</p>"))
        source[0] = nbformat.writes(notebook)


def _caption(text: str) -> str:
    note = "A still picture: run the notebook to get the sliders."
    return f'<p style="white-space: pre-line">{html.escape(text)}<br><small>{note}</small></p>'


def _slides(stem: str) -> str:
    return f'<a href="../slides/{stem}.html">slides</a>'


def _table_of_lessons() -> str:
    rows = ["| Lesson | Practise | Compare | Lecture |", "|---|---|---|---|"]
    for lesson in lessons():
        file = f"{lesson.stem}.ipynb"
        rows.append(
            f"| [{title(lesson)}](../notebooks/{file}) | [worksheet](../exercises/{file}) "
            f"| [solutions](../solutions/{file}) | {_slides(lesson.stem)} |"
        )
    return "\n".join(rows)


def build(folder: Path) -> int:
    """Build the site afresh in `folder`/site. Return Sphinx's exit code: any warning fails."""
    from sphinx.cmd.build import build_main

    site, scratch = folder / "site", folder / "doctrees"
    for old in (site, scratch):
        shutil.rmtree(old, ignore_errors=True)
    write_slides(site / "slides", on_site=True)
    (site / "index.html").write_text(FRONT_DOOR, encoding="utf-8")
    # The source is the whole repository, so that links are the same here as on GitHub.
    options = ["-W", "--keep-going", "-q", "-c", str(ROOT / "docs"), "-d", str(scratch)]
    return build_main([*options, str(ROOT), str(site)])


if __name__ == "__main__":
    argparse.ArgumentParser(prog="python run.py site", description=__doc__).parse_args()
    if build(ROOT / "build"):
        sys.exit("The site has the warnings above, which count as errors.")
    print(f"Open {ROOT / 'build' / 'site' / 'index.html'} in a browser.")
