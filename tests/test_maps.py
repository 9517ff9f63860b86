import itertools

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from sa_course import Cities, anneal, anneal_many, load_cities, plots, solve_tsp
from sa_course.plots.maps import LAND, SEA, city_map, points_of

BERING = Cities([(177.5, 64.7), (-150, 61), (158.6, 53)], metric="great-circle")


def drawn(cities):
    canvas = FigureCanvasAgg(Figure())
    ax = canvas.figure.subplots()
    city_map(ax, cities)
    canvas.draw()
    return ax, np.asarray(canvas.buffer_rgba())[::-1] / 255


@pytest.mark.parametrize(
    ("cities", "land", "sea"),
    [
        (load_cities("europe"), (32, 53), (-15, 50)),
        (BERING, (360 - 157, 63), (182, 57)),
        (Cities([(40, 35), (60, 48)], metric="great-circle"), (58, 41), (51, 38.5)),  # the Caspian
    ],
)
def test_land_and_sea_are_where_they_belong(cities, land, sea):
    ax, pixels = drawn(cities)
    for place, colour in ((land, LAND), (sea, SEA)):
        x, y = ax.transData.transform(place).astype(int)
        assert to_hex(pixels[y, x]) == colour.lower()


def test_cities_across_the_date_line_stay_together_under_true_longitudes():
    assert points_of(BERING)[:, 0] == pytest.approx([177.5, 210, 158.6])
    assert BERING.coordinates[1, 0] == -150
    ax, _ = drawn(BERING)
    assert np.ptp(ax.get_xlim()) < 70 and ax.xaxis.get_major_formatter()(200) == "-160"


def test_streets_and_points_in_the_plane_get_no_coast():
    streets = Cities([(12.33, 45.43), (12.35, 45.44)], metric="great-circle")
    for cities in (streets, load_cities("europe").coordinates):
        assert not drawn(cities)[0].patches


def shown(result=None):
    """Return the panels of a result's picture, or of the current figure, as they are drawn."""
    if result is not None:
        result.plot()
    figure = pyplot.gcf()
    figure.draw_without_rendering()
    pyplot.close(figure)
    return figure.axes


def ticks(axis):
    low, high = axis.get_view_interval()
    pairs = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
    return [label for place, label in pairs if low <= place <= high]


def words(axis):
    return [label.get_text() for label in ticks(axis)]


def test_places_in_a_line_still_get_a_map():
    ax, _ = drawn([(x, 0) for x in range(10)])
    assert ax.bbox.height > ax.bbox.width / 5


def test_a_leg_across_the_pacific_leaves_by_one_edge_and_returns_by_the_other():
    world = Cities([(-122, 37), (0, 51), (140, 36)], metric="great-circle")
    plots.tour(plots.panels(), world, [0, 1, 2])
    (ax,) = shown()
    assert len(legs := ax.lines[1:]) == 2 and np.ptp(ax.get_xlim()) < 300
    assert all(abs(np.diff(line.get_xdata())).max() <= 180 for line in legs)


def test_long_names_are_not_cut_off():
    names = [f"Warehouse number {i}" for i in range(8)]
    (ax,) = shown(solve_tsp(Cities(matrix=1 - np.eye(8), names=names), steps=100, rng=0))
    boxes = [text.get_window_extent() for text in ax.texts if text.get_text()]
    assert [ax.bbox.count_contains(box.corners()) for box in boxes] == [4] * 8


@pytest.mark.parametrize(
    ("values", "scale", "tick"),
    [
        ([0.001, 10], "log", "0.01"),
        ([-3e6, 3e6], "linear", "−2,000,000"),
        ([2.5e6, 2.5e6 + 30], "linear", "2,500,010"),
        ([500, 500.04], "linear", "500.020"),
        ([1e-10, 1], "log", r"$\mathdefault{10^{-4}}$"),
    ],
)
def test_ticks_are_written_out_where_that_is_short(values, scale, tick):
    ax = plots.panels()
    ax.plot(["first", "second"], values)
    ax.set_yscale(scale)
    shown()
    assert tick in words(ax.yaxis) and not ax.yaxis.get_offset_text().get_text()
    assert words(ax.xaxis) == ["first", "second"]


@pytest.mark.parametrize("last", [1e-4, 9e4, 1.5e5, 2.7e5, 9e5, 2.7e6, 2.7e7])
def test_long_ticks_do_not_touch(last):
    for ax in plots.panels(3):
        plots.trace(ax, [0, 1], "Energy", steps=[0, last])
    boxes = [label.get_window_extent() for label in ticks(shown()[0].xaxis)]
    assert len(boxes) > 1 and all(a.x1 + 5 < b.x0 for a, b in itertools.pairwise(boxes))


def test_a_runs_panels_line_up_and_a_constant_gets_one_tick():
    problem = 3, abs, lambda x, rng: x - 1, [0] * 100
    energy, temperature, accepted = shown(anneal(*problem))
    assert accepted.get_xlim() == energy.get_xlim() and words(temperature.yaxis) == ["0"]
    _, results = shown(anneal_many(*problem, runs=1))
    assert (words(results.xaxis), words(results.yaxis)) == (["1"], ["0"])
