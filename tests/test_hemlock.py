import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit

from sa_course import fit_hemlock, load_hemlock
from sa_course.data.hemlock import Trees, load_puromycin
from sa_course.problems.hemlock import PUBLISHED, best_log_likelihood, curve, simulate

ROWS = "light,growth\n5,30\n20,95.5\n50,150\n90,190\n"


def test_the_values_of_the_outside_table(outside_data):
    data = load_hemlock(outside_data / "hemlock.txt")
    for seed in range(20):
        fit = fit_hemlock(data, rng=seed)
        found = fit.a, fit.s, fit.sigma, fit.log_likelihood
        assert found == approx((279.148, 7.119, 21.705, -337.237), abs=0.002)
    assert fit.interval("a") == approx((245.8, 325.4), abs=0.05)
    assert fit.interval("s") == approx((5.85, 8.80), abs=0.005)
    line = np.polyval(np.polyfit(data.light, data.growth, 1), data.light)
    assert best_log_likelihood(data.growth - line) == approx(-351.562, abs=0.001)


def test_puromycin():
    fit = fit_hemlock(load_puromycin(), rng=0)
    assert (fit.a, fit.a / fit.s) == approx((212.684, 0.064121), rel=1e-5)


@pytest.mark.parametrize("unit", [1, 1000, 1e-6])
def test_it_agrees_with_scipy_in_any_unit(unit):
    for data in (load_hemlock(), simulate(10_000, *PUBLISHED, 22, rng=0)):
        fit = fit_hemlock(Trees(data.light, data.growth * unit), rng=0)
        expected = curve_fit(curve, data.light, data.growth, PUBLISHED)[0] * unit
        assert [fit.a, fit.s] == approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    ("growth", "cause"),
    [([2, 4, 6, 8], "level off"), ([5, 5, 5, 5], "not rise"), ([-1, -2, -2, -3], "negative")],
)
def test_a_fit_on_a_bound_is_refused(growth, cause):
    with pytest.raises(ValueError, match=cause):
        fit_hemlock(Trees([1, 2, 3, 4], growth), rng=0)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("5,30\n", "", "Too few rows"),
        ("95.5", "", r"row 2\): growth is missing"),
        ("50,", "-50,", r"row 3\): light is '-50'"),
        ("190\n", "190\n165,465.5\n", "line 6: these are the totals"),
        ("190\n", "190\n41.25,116.38\n37.5,69.4\n", "line 6: these are the means"),
        ("190\n", "190\n41,465.5\n", "line 6: these are the means"),
        ("growth", "height", "columns 'light' and 'growth'"),
    ],
)
def test_a_bad_table_is_named(tmp_path, old, new, cause):
    (tmp_path / "t.csv").write_text(ROWS.replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=cause):
        load_hemlock(tmp_path / "t.csv")


def test_a_point_is_refused_only_where_it_may_group_thousands(saved):
    text = "light\tgrowth\n100\t{}\n400\t2.250\n900\t3.375\n950\t4.500\n"
    for first in ("1.125", "1", "0"):
        assert load_hemlock(saved(text.format(first))).growth[1:].tolist() == [2.25, 3.375, 4.5]
    with pytest.raises(ValueError, match="line 3 .*decimals or thousands"):
        load_hemlock(saved(text.format(980)))


def test_a_spreadsheets_file_from_a_path_and_from_a_url(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    text = ROWS.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    (tmp_path / "t.csv").write_bytes(text.encode("utf-8-sig"))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            for source in (tmp_path / "t.csv", f"{url}/t.csv"):
                assert load_hemlock(source).growth.tolist() == [30, 95.5, 150, 190]
            with pytest.raises(OSError, match="404"):
                load_hemlock(f"{url}/absent.csv")
        finally:
            server.shutdown()


def test_thousands_may_be_set_apart_as_french_spreadsheets_do(saved):
    text = "light;growth\n10;900\n20;3\u202f100,5\n40;4\xa0900\n80;1\xa0006\xa0200\n"
    assert load_hemlock(saved(text)).growth.tolist() == [900, 3100.5, 4900, 1_006_200]
