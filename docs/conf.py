"""Sphinx's settings. `python run.py site` builds with them, from the top of the repository."""

from typing import Any

from authoring.site import prepare
from authoring.slides import MATHJAX

project = html_title = "Simulated annealing"
language = "en"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.viewcode"]
root_doc = "docs/index"
include_patterns = ["README.md", "docs/*.md"]
include_patterns += [f"{folder}/*.ipynb" for folder in ("notebooks", "exercises", "solutions")]
exclude_patterns = [".*", "build"]

nb_execution_mode = "off"  # the built notebooks have their outputs
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
mathjax_path = MATHJAX

default_role = "code"  # docstrings quote names as Markdown does
autodoc_typehints = "none"
autodoc_preserve_defaults = True

html_theme = "furo"
html_show_copyright = False
html_sourcelink_suffix = ""  # so that a notebook downloads as a notebook
html_theme_options: dict[str, Any] = {"top_of_page_buttons": []}


def setup(app: Any) -> None:
    app.connect("source-read", prepare)
