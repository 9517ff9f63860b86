import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from authoring import ROOT, lessons
from authoring.gallery import shown_demo
from authoring.notebooks import GALLERY
from authoring.slides import render
from sa_course.demos import catalogue
from sa_course.demos.lesson08 import OneReversal

prose, code = new_markdown_cell, new_code_cell


def slides(*cells, **options):
    page = BeautifulSoup(render(new_notebook(cells=list(cells)), **options), "html.parser")
    return page.select("section > section")


def words(*cells):
    return [" ".join(slide.get_text().split()) for slide in slides(*cells)]


def demo_cell(caption):
    data = {"image/png": "AAAA", "text/plain": f"[{OneReversal.title}] {caption}"}
    return code("OneReversal()", outputs=[new_output("display_data", data)])


def test_the_gallery_shows_every_demo_with_its_notes():
    cells = nbformat.read(GALLERY, as_version=4).cells
    demos = [demo for lesson in catalogue().values() for demo in lesson]
    assert [shown[0] for shown in map(shown_demo, cells) if shown] == [d.title for d in demos]
    text = " ".join(words(*cells))
    assert not [note for demo in demos for note in (demo.show, demo.ask) if note not in text]


def test_slides_need_no_tags():
    assert words(
        prose("# Title\n\nStory\n\n## Part\n\n### Detail\n\nLead"),
        code("import math\nfrom os import (\n    sep,\n)"),
        code("one"),
        prose("Remark\n\nSecond lead"),
        code("two"),
    ) == ["Title Story", "Part Detail Lead one Remark", "Second lead two"]


def test_tags_override_the_default():
    def tagged(cell, tag):
        cell.metadata.tags = [tag]
        return cell

    cells = [
        prose("# A"),
        prose("b"),
        tagged(prose("c\n\nd"), "subslide"),
        tagged(code("e"), "skip"),
    ]
    cells += [tagged(prose("## F"), "continue"), tagged(prose("g"), "fragment")]
    cells += [tagged(code("import h"), "slide")]
    assert words(*cells) == ["A b", "c d F g", "import h"]
    assert slides(*cells)[1].select_one(".fragment").get_text().strip() == "g"


def test_long_prose_is_spread_over_slides_and_a_fenced_block_stays_whole():
    assert len(slides(prose("\n\n".join(["word " * 60] * 12)))) >= 3
    assert slides(prose("```\na\n\n# b\n```"))[0].pre.get_text() == "a\n\n# b\n"


def test_long_plotting_code_is_left_out_unless_tagged():
    plot = code("draw\n" * 6, outputs=[new_output("display_data", {"image/png": "AAAA"})])
    assert slides(plot)[0].img and words(plot) == [""]
    plot.metadata.tags = ["continue"]
    assert "draw" in words(plot)[0]


def test_a_demo_waits_for_the_prediction_and_points_to_the_gallery():
    cells = prose("**Predict:** p"), demo_cell("x <b> y"), prose("**Move** m\n\n**Explain:** e")
    question, answer = slides(*cells, on_site=True)
    assert question.select(".fragment img") and answer.img
    assert question.a["href"] == "../notebooks/gallery.html"
    assert "x <b> y" in question.get_text()
    assert "Explain" in answer.get_text() and "Explain" not in question.get_text()


def test_a_prediction_leaves_room_for_its_result():
    assert (
        words(prose("row\n" + "| row\n" * 9 + "\n**Predict:** p"), code("x"))[1] == "Predict: p x"
    )


def test_links_lead_to_the_site_or_become_text():
    cell = prose("[sheet](../exercises/08_x.ipynb) and [SciPy](https://scipy.org)")
    on_site = [a["href"] for a in slides(cell, on_site=True)[0].select("a")]
    assert on_site == ["../notebooks/../exercises/08_x.html", "https://scipy.org"]
    assert [a.get_text() for a in slides(cell)[0].select("a")] == ["SciPy"]


@pytest.mark.parametrize("source", lessons(), ids=lambda path: path.name[:2])
def test_a_lessons_slides_have_all_its_pictures_and_give_no_answer_away(source):
    cells = nbformat.read(ROOT / "notebooks" / f"{source.stem}.ipynb", as_version=4).cells
    cells = [cell for cell in cells if "skip" not in cell.metadata.get("tags", [])]
    deck = slides(*cells)
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    pictures = {f"data:image/png;base64,{o['image/png']}" for o in outputs if "image/png" in o}
    assert {image["src"] for slide in deck for image in slide.select("img")} >= pictures
    for slide in deck:
        bold = " ".join(strong.get_text() for strong in slide.select("strong"))
        assert not re.search("Predict.*Explain", bold)


def test_the_site_links_its_pages_and_fails_on_a_broken_link(tmp_path):
    pytest.importorskip("myst_nb", reason="`python run.py site` installs what the site needs")
    shutil.copytree(ROOT / "authoring", tmp_path / "authoring", ignore=lambda *_: ["lessons"])
    for folder in ("docs", "notebooks"):
        (tmp_path / folder).mkdir()
    shutil.copy(ROOT / "docs/conf.py", tmp_path / "docs")
    index = "# Home\n\n[a](../notebooks/00_a.ipynb) [b](lost.md)\n\n```{toctree}\n../notebooks/00_a\n```"
    (tmp_path / "docs/index.md").write_text(index)
    lesson = new_notebook(cells=[prose("# A"), demo_cell("x <b> y")])
    nbformat.write(lesson, tmp_path / "notebooks/00_a.ipynb")
    command = [sys.executable, "-m", "authoring.site"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "lost.md" in done.stderr
    site = tmp_path / "build/site"
    assert '"../notebooks/00_a.html"' in (site / "docs/index.html").read_text(encoding="utf-8")
    page = BeautifulSoup((site / "notebooks/00_a.html").read_bytes(), "html.parser").article
    assert "x <b> y" in page.get_text()
    links = [a["href"] for a in page.select("a:not(.headerlink)")]
    assert [(site / "notebooks" / link).exists() for link in links] == [True, True]
