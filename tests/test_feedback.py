"""What a student reads: evidence, crashes, hints and the scoreboard."""

import io
import linecache
import subprocess
import sys
from contextlib import redirect_stdout

import numpy as np
import pytest

import sa_course
from authoring import ROOT
from sa_course import check, checks, hint, scoreboard
from sa_course.checks import exercises, judging, salesmen, worksheets
from sa_course.checks.cutoff import TooLong, cut_off
from sa_course.checks.record import Worksheet, core


def checked(name, code):
    """Check the answer that a notebook's cell gives."""
    linecache.cache["<cell>"] = (0, None, code.splitlines(keepends=True), "")
    names = {"__name__": "__main__", "np": np, "___": ""}  # IPython keeps an old output in ___
    exec(compile(code, "<cell>", "exec"), names)
    return check(name, names[exercises()[name].variable])


ENERGY = "def Energy(path, cities):\n"
FAN = """from sa_course.problems.hemlock import curve, log_likelihood
fan_likelihood = lambda d, a, s, cv: log_likelihood(d, a, s, cv * curve(d.light, a, s))"""
RECUIT = "def Recuit(X, Tinit, Tf, Ampli, MaxTconst, itermax, *, J, g, rng):\n"


@pytest.mark.parametrize(
    ("name", "code", "kind", "words"),
    [
        ("linear_five", "linear_five = np.linspace(222, 0.1, 6)", "N steps", "five numbers"),
        ("chance", "chance = lambda d, T, k: np.exp(-k * abs(d) / T)", "downhill as uphill", "fall"),
        ("energy", ENERGY + " return ___", "gap not filled", "`___`"),
        ("energy", ENERGY + " return 2 / ___", "gap not filled", "`___`"),
        ("energy", ENERGY + " raise NotImplementedError\n return len(path)", "raise left in", "Delete"),
        ("energy", ENERGY + " L = []\n L += [L] * 9\n return L", "list inside itself", ""),
        ("energy", ENERGY + " k = 7\n return path[k]", "IndexError", "`Energy([2, 0, 3, 1], np.array("),
        ("energy", ENERGY + " k = 7\n return path[k]", "IndexError", "k = 7"),
        ("energy", "Energy = lambda path, cities: cities[path[0], 1] + 0.3", "wrong value", "legs = [5, 8,"),
        ("recuit", RECUIT + " return Xopt, [X]", "NameError", "never gives it a value"),
        ("stretch", "stretch = lambda x, i, j: x[i or 1 : j + 1]", "wrong value", "only when `i == 0`"),
        ("best_of", "best_of = lambda xs, f: np.argmin([*map(f, xs)])", "index for value", ""),
        ("light_needed", "light_needed = lambda q, a, s: a / s * q / (1 + q)", "flipped sign", "`1 + share`"),
        ("light_needed", "light_needed = lambda q, a, s: (a / s * q / (1 - q)) ** 2", "square root missing", ""),
        ("temperature_for", "temperature_for = lambda rises, p: 1e12", "wrong direction", "a lower T"),
        ("temperature_for", "temperature_for = lambda rises, p: 1e-12", "wrong direction", "a higher T"),
        ("fan_likelihood", FAN, "TypeError", "`log_likelihood` takes one number for `sigma`"),
        ("cure", "cure = [1000, 100, 8]", "trapped", "left the first dip. Start hotter"),
        ("pooled_rate", "pooled_rate = 0.4321", "wrong value", "the answer = 0.2"),
    ],
)  # fmt: skip
def test_a_message_holds_what_is_confirmed(name, code, kind, words):
    feedback = checked(name, code)
    assert (feedback.mistake, words in feedback.message) == (kind, True), feedback
    assert not any(guess in feedback.message for guess in ("comma", "Run All", "quotes"))


def test_a_wrong_value_never_gives_the_right_one_away():
    assert "0.081" not in check("pooled_rate", 0.4321).message


def test_the_courses_own_function_is_not_right():
    for answer in (sa_course.Energy, lambda path, cities: sa_course.Energy(path, cities)):
        assert check("energy", answer).mistake == judging.BORROWED


def test_a_fault_in_a_check_is_not_blamed_on_the_student():
    exercise = Worksheet("99_x", "X").exercise(core("X", 1), function=False)(np.linalg.inv)
    assert judging.judge(exercise, 3).mistake == "fault in the check"


@pytest.mark.parametrize("guard", ["", "\n  try:\n   leg(k)\n  except:\n   pass"])
def test_an_endless_loop_is_pointed_at_and_not_the_helper_that_it_calls(guard, monkeypatch):
    monkeypatch.setattr(judging, "SECONDS", 0.1)
    helper = "def leg(k):\n while k < 50:\n  k += 1\n return k\n"
    loop = " k = 0\n while k < len(path):" + (guard or "\n  total = leg(0)")
    feedback = checked("energy", helper + ENERGY + loop)
    assert feedback.mistake == "endless loop"
    assert "while k < len(path):" in feedback.message
    assert "k = 0" in feedback.message


@pytest.mark.parametrize(
    ("cooling", "words"),
    [
        ("T = T0 * np.exp(-t / tau)", "changes `T0` or `Tmin` or `t` or `tau`. So `T` always"),
        ("T = T + t", "still true"),
        ("t += 1; T = T0 + t", "still true"),
    ],
)
def test_an_endless_loop_shows_what_its_condition_rests_on(cooling, words, monkeypatch):
    monkeypatch.setattr(judging, "SECONDS", 0.1)
    head = "def salesman(cities, T0, Tmin, tau, *, rng):\n a = b = c = d = e = f = t = 0\n T = T0\n"
    message = checked("salesman", f"{head} while T > Tmin:\n  {cooling}").message
    assert all(part in message for part in (words, "\n    t = ", "\n    T = ")), message


def test_praise_speaks_of_a_loop_only_if_there_is_one():
    head = "def keep_bests(best, low, points, E):\n return "
    looped = checked(
        "keep_bests", head + "[(b, p)[int(e < x)] for b, x, p, e in zip(best, low, points, E)]"
    )
    masked = checked("keep_bests", head + "np.where((E < low)[:, None], points, best)")
    assert looped and "has a loop" in looped.message
    assert masked and "loop" not in masked.message


def test_a_rise_is_not_told_as_a_negative_fall():
    def relabel(state, B, n_modules, rng):
        labels, k = np.append(*state), rng.integers(9)
        labels[k] = rng.integers(n_modules)
        delta = np.sum(B * np.equal.outer(*state)) - np.sum(
            B * np.equal.outer(labels[:4], labels[4:])
        )
        return sa_course.Proposal((labels[:4], labels[4:]), abs(delta))

    assert "Q rises by 0." in check("relabel", relabel).message


def test_an_import_is_never_cut_off(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("for k in range(999):\n    pass", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)

    def load_then_loop(done):
        done.append(__import__("slow_to_load").k)
        while True:
            pass

    with pytest.raises(TooLong), cut_off(60, steps=50):
        load_then_loop(done := [])
    assert done == [998]


def test_a_check_needs_no_thread_and_no_heavy_library():
    code = """
import sys, _thread, numpy
_thread.start_new_thread = None
sys.modules.update(dict.fromkeys(["ctypes", "subprocess", "scipy", "numba", "matplotlib"]))
from sa_course import check
assert check("route_lengths", lambda a, b: numpy.linalg.norm(a[:, None] - b, axis=2))
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_each_tour_of_the_salesmans_map_has_its_own_length():
    assert len(salesmen._tours()) == 60


def test_the_scoreboard_shows_what_each_check_last_said(monkeypatch):
    monkeypatch.setattr(checks, "_latest", {})
    assert repr(scoreboard("02")).count("Not checked") == 8
    check("which_schedule", "a")
    check("endless_run", "c")
    check("linear_five", ...)
    board = repr(scoreboard(2))
    assert board.startswith("1 of 7 core exercises right, and 0 of 1 optional.")
    assert all(words in board for words in ("Not yet: chose a", "Not attempted", "Run All"))


def test_the_scoreboard_remembers_the_sitting_before_a_restart(monkeypatch):
    monkeypatch.setattr(checks, "_latest", {})
    # Here a later cell checks "recuit" again, to show a demo and no verdict.
    monkeypatch.setenv("JPY_SESSION_NAME", str(ROOT / "solutions/05_recuit.ipynb"))
    assert repr(scoreboard("05")).startswith("10 of 10")
    check("misfit", ...)
    assert repr(scoreboard("05")).startswith("9 of 10")


@pytest.mark.parametrize("name", ["name", "recuitt_c", "", 3, None])
def test_a_wrong_name_gets_one_plain_line(name):
    for reply in (hint(name), check(name, 1), scoreboard(f"x{name}")):
        assert not reply
        assert "\n" not in repr(reply)


def test_a_functions_name_finds_its_exercise():
    assert hint("RecuitC") == hint(sa_course.RecuitC) == hint("recuit_c")


@pytest.mark.parametrize("encoding", ["cp1252", "cp437", "ascii"])
def test_feedback_prints_on_any_code_page(encoding):
    with redirect_stdout(terminal := io.TextIOWrapper(io.BytesIO(), encoding)):
        print(check("hot_or_cold", "a"), scoreboard("03"))
        for name in exercises():
            print(hint(name, 1), hint(name, 2), hint(name, 3))
    terminal.seek(0)
    assert terminal.read().startswith("+ Right. A large T makes k deltaE / T small")


def test_the_released_worksheets_keep_their_91_exercises():
    first = [sheet for sheet in worksheets() if sheet.number.isdigit() and sheet.number < "13"]
    assert sum(len(sheet.as_released().exercises) for sheet in first) == 91


def test_two_checks_cannot_share_a_name(monkeypatch):
    twin = Worksheet("99_twin", "Twin")
    twin.choice("energy", core("Twin", 1), "a", {"a": "So it is."})
    every = [*worksheets(), twin]
    monkeypatch.setattr(checks, "worksheets", lambda: every)
    with pytest.raises(ValueError, match="99_twin reuses the name 'energy'"):
        exercises.__wrapped__()
