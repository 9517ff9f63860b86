"""The "Your own" cells, run on data of other sizes and units than their examples'."""

import re

import jupytext
import matplotlib.pyplot as plt
import numpy as np
import pytest

from authoring import ROOT

plt.switch_backend("agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def your_own(number, old, new):
    """Run that section with `new` for the pattern `old`, after the lesson's imports and functions."""
    (path,) = ROOT.glob(f"authoring/lessons/{number}_*.py")
    above, section = re.split(r"# ##+ Your own", path.read_text(encoding="utf-8"))
    section, changes = re.subn(old, lambda _: new, section.split("# ## Summary")[0])
    assert changes == 1
    names = {}
    for cell in jupytext.reads(above, "py:percent").cells:
        for statement in re.findall(r"(?m)^(?:from|import|def) .*(?:\n+[ )].*)*", cell.source):
            exec(statement if cell.cell_type == "code" else "", names)
    exec(f"# {section}", names)
    assert plt.get_fignums(), "it should end in a picture"
    return names


@pytest.mark.parametrize(("n", "m", "unit"), [(1, 2, 1e-6), (12, 30, 1e6)])
def test_a_transport_problem_of_any_size_and_unit(n, m, unit):
    costs = (unit * np.random.default_rng(0).uniform(1, 9, (n, m))).tolist()
    problem = f"mine = Transport({[4000 * m] * n}, {[3000 * n] * m}, {costs})"
    names = your_own("07", r"mine = Transport.*", problem)
    assert names["solved"].best_energy == pytest.approx(names["mine"].optimum(), rel=0.01)


@pytest.mark.parametrize("number", ["08", "09"])
@pytest.mark.parametrize("unit", [1e-4, 1e6])
def test_towns_in_any_unit_are_toured_and_named(number, unit, tmp_path):
    angles = np.random.default_rng(0).permutation(12) * np.pi / 6
    rows = [f"town {k},{unit * np.cos(a)},{unit * np.sin(a)}" for k, a in enumerate(angles)]
    (file := tmp_path / "towns.csv").write_text("\n".join(["name,x,y", *rows]), encoding="utf-8")
    names = your_own(number, r"example_file\(\)", repr(str(file)))
    length = names["drive"].best_energy if number == "08" else names["trip"].length
    assert length == pytest.approx(24 * np.sin(np.pi / 12) * unit)
    assert "town 5" in [text.get_text() for text in plt.gca().texts]


@pytest.mark.parametrize(("x", "y"), [(1, 1000), (1e-5, 1e-6), (1e4, 1e6)])
def test_the_s_shaped_fit_follows_the_units(x, y, capsys):
    plots = (0, 0), (10, 1.9), (20, 3.4), (40, 4.7), (80, 6.3), (120, 6.6), (160, 7.2)
    rows = "\n".join(["nitrogen,yield", *(f"{x * dose},{y * crop}" for dose, crop in plots)])
    names = your_own("10", r"rows = .*", f"rows = {rows!r}")
    assert names["least"].x / [y, x, 1] == pytest.approx([8.244, 29.29, 1.083], rel=0.005)
    assert "bound" not in capsys.readouterr().out


def test_a_fit_on_a_bound_says_so(capsys):
    your_own("10", r"rows = .*", r'rows = "nitrogen,yield\n1,0\n2,0\n3,0\n4,9\n5,9\n9,9\n20,9"')
    assert "p = 10, on a bound" in capsys.readouterr().out


@pytest.mark.parametrize(("n", "m"), [(2, 2), (30, 36), (50, 90)])
def test_a_network_of_any_size_is_drawn(n, m):
    rng = np.random.default_rng(0)
    links = 500 * (
        rng.random((n, m)) < 0.05 + 0.9 * np.equal.outer(np.arange(n) % 3, np.arange(m) % 3)
    )
    lines = [["plant", *(f"bee {j}" for j in range(m))]]
    lines += [[f"herb {i}", *map(str, row)] for i, row in enumerate(links)]
    rows = "\n".join(map(",".join, lines))
    names = your_own("11", r'rows = """[^"]*"""', f"rows = {rows!r}")
    assert names["modules"].plants.max() + 1 == min(n, 3)
    assert sum(len(line.get_xdata()) for line in plt.gca().lines) == np.count_nonzero(links)
