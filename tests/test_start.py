import io
import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.sign import NotebookNotary

from authoring.notebooks import ROOT, sources
from sa_course.classroom.workfolder import FIRST_LESSON, RECORD, lay_out
from sa_course.cli import main

WORKSHEET = "exercises/00_start_here.ipynb"


@pytest.fixture(autouse=True)
def private_trust_store(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


@pytest.fixture
def material(tmp_path):
    for name in (FIRST_LESSON, WORKSHEET):
        (tmp_path / "material" / name).parent.mkdir(parents=True)
        shutil.copy(ROOT / name, tmp_path / "material" / name)
    return tmp_path / "material"


def revise(path):
    path.write_bytes(path.read_bytes().replace(b"00", b"zero", 1))
    return path.read_bytes()


def test_start_lays_out_a_trusted_course(tmp_path):
    folder = tmp_path / "cours d'été"
    assert main(["start", str(folder), "--no-launch", "--no-solutions"]) == 0
    assert {path.name for path in folder.iterdir()} == {RECORD, "notebooks", "exercises"}
    for name in (FIRST_LESSON, "notebooks/gallery.ipynb"):
        assert NotebookNotary().check_signature(nbformat.read(folder / name, 4))
    assert main(["start", str(folder), "--no-launch"]) == 0
    assert (folder / "solutions").is_dir()


def test_start_copes_with_an_output_that_cannot_spell_the_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert main(["start", str(tmp_path / "Łukasz"), "--no-launch", "--no-solutions"]) == 0


def test_starting_again_updates_everything_but_the_students_work(tmp_path, material):
    folder = tmp_path / "work"
    lay_out(folder, material=material)
    (folder / WORKSHEET).write_bytes(b"my work")
    shutil.copy(material / FIRST_LESSON, material / "notebooks/13_new.ipynb")
    revise(material / WORKSHEET)
    revised = revise(material / FIRST_LESSON)
    report = lay_out(folder, material=material)
    assert report == {
        FIRST_LESSON: "refreshed",
        "notebooks/13_new.ipynb": "added",
        WORKSHEET: "kept",
    }
    assert lay_out(folder, material=material)[WORKSHEET] == "kept"
    assert (folder / WORKSHEET).read_bytes() == b"my work"
    assert (folder / FIRST_LESSON).read_bytes() == revised


@pytest.mark.parametrize("record", ["", "[]", '{"format": 1}'])
def test_a_damaged_record_loses_nothing(tmp_path, material, record):
    lay_out(tmp_path / "work", material=material)
    mine = revise(tmp_path / "work" / WORKSHEET)
    (tmp_path / "work" / RECORD).write_text(record)
    lay_out(tmp_path / "work", material=material)
    assert (tmp_path / "work" / WORKSHEET).read_bytes() == mine


def test_a_bad_folder_gets_a_message(tmp_path, capsys):
    (tmp_path / RECORD).write_text(json.dumps({"format": 2}))
    assert main(["start", str(tmp_path), "--no-launch"]) == 1
    assert "newer sa-course" in capsys.readouterr().err
    assert main(["start", str(tmp_path / RECORD), "--no-launch"]) == 1
    assert "is a file" in capsys.readouterr().err


def test_a_built_wheel_carries_the_course(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    code = (
        "import sa_course.cli as cli; cli.main(['start', '../work', '--no-launch']);"
        "import sa_course; sa_course.load_cities('europe'); print(cli.__file__)"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path / "site", text=True)
    assert str(tmp_path / "site") in said
    copies = {path.relative_to(tmp_path / "work") for path in tmp_path.glob("work/*/*.ipynb")}
    assert copies == {path.relative_to(ROOT) for path in sources()}
