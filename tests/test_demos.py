import gc
import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from sa_course.demos import catalogue
from sa_course.demos.background import Background
from sa_course.demos.controls import ends
from sa_course.demos.lesson04 import SpreadOfK
from sa_course.demos.lesson05 import TuneRecuit
from sa_course.demos.lesson10 import Recovery
from sa_course.demos.lesson12 import Posterior

DEMOS = [demo for demos in catalogue().values() for demo in demos]


@pytest.mark.parametrize("kind", DEMOS, ids=lambda kind: f"{kind.__module__[-2:]}-{kind.__name__}")
@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
def test_every_control_changes_the_picture_from_end_to_end(kind):
    demo = kind()
    assert kind.title and kind.show and kind.ask
    size = Image.open(io.BytesIO(demo.picture.value)).size
    for name, control in demo.inputs.items():
        start, pictures = control.value, set()
        for value in ends(control):
            control.value = value
            assert demo.error is None, (name, value)
            assert Image.open(io.BytesIO(demo.picture.value)).size == size
            pictures.add(bytes(demo.picture.value))
        assert len(pictures) > 1, name
        control.value = start


@pytest.mark.parametrize(
    ("kind", "settings"),
    [(SpreadOfK, {"M": 2, "p": 0.01}), (Recovery, {"sigma": 80}), (Posterior, {"T": 9})],
)
def test_the_widest_cloud_of_dots_fits_its_panel(kind, settings):
    demo, clouds = kind().set(**settings), []

    def look(*axes):
        demo._painter(demo.draw)(*axes)
        clouds.append(axes[0].lines[0].get_xydata())
        return ""

    demo._easel().frame(look)
    low, high = demo._easel().figure.axes[0].viewLim.get_points()
    assert np.all((low <= clouds[0]) & (clouds[0] <= high))


def test_a_frame_leaves_nothing_behind():
    demo = DEMOS[0]()
    first = demo.picture.value
    assert demo.set(frame=60).picture.value != first
    assert demo.set(frame=0).picture.value == first


def test_an_error_shows_in_the_demo_and_then_clears():
    def annealer(Xinit, Tinit, *args, **kwargs):
        if Tinit > 100:
            raise ValueError("<too hot>")
        return Xinit, [Xinit]

    demo = TuneRecuit(annealer=annealer).set(Tinit=1000)
    assert "ValueError: &lt;too hot&gt;" in demo.widget.children[-1].value
    assert demo.set(Tinit=1).error is None


def test_an_interrupted_demo_says_so_and_recovers():
    def annealer(Xinit, Tinit, *args, **kwargs):
        if Tinit > 100:
            raise KeyboardInterrupt
        return Xinit, [Xinit]

    demo = TuneRecuit(annealer=annealer).set(Tinit=1000)
    assert "Interrupted" in demo.widget.children[-1].value
    assert demo.set(Tinit=2).error is None


def test_dragging_keeps_no_objects_alive():
    demo = DEMOS[0]()

    def alive_after(moves):
        for move in range(moves):
            demo.set(frame=move % 100, seed=1 + move // 50 % 2)
        gc.collect()
        return len(gc.get_objects())

    before = alive_after(100)
    assert alive_after(100) < before + 100


def test_rerunning_a_cell_keeps_one_figure_and_earlier_demos_still_work():
    def figures():
        gc.collect()
        return sum(type(thing) is Figure for thing in gc.get_objects())

    first = DEMOS[0]().set(seed=2, frame=50)
    picture, before = first.picture.value, figures()
    later = [DEMOS[0]() for _ in range(3)]
    assert figures() == before and later[0].picture.value != picture
    assert first.set(frame=49).set(frame=50).picture.value == picture


def test_a_background_run_without_threads_is_brief_and_says_so(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("threading.Thread.start", refuse)
    monkeypatch.setattr("sa_course.demos.background.WITHOUT_THREADS", 0.1)
    job = Background(50.0, abs, lambda x, rng: x + rng.normal(), steps=10**8, rng=0)
    assert not job.running and job.error is None and "no threads" in job.widget.children[-1].value
    assert job.stop().stop_reason == "callback"
