"""Everything that demos share, so that each is only its controls, its run and its picture."""

import base64
import html
import inspect
import io
from collections.abc import Callable
from typing import Any, ClassVar

import ipywidgets as widgets
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from sa_course import plots
from sa_course.demos.controls import Controls, Scrubber

# Widgets die with their kernel, and a reopened notebook has an error in their place.
# The first two rules swap that error, and only that error, for a still picture.
# The others flag a demo whose kernel has restarted, and let a control wrap in a narrow window.
STILL = """<style>
.jp-OutputArea:has(.sa-still):not(:has(.sa-demo)) .jupyter-widgets {{ display: none }}
.jp-OutputArea:has(.jupyter-widgets):not(:has(.sa-demo)) .sa-still {{ display: block !important }}
.sa-demo.jupyter-widgets-disconnected::before {{
  content: "The kernel has restarted. Run this cell again to bring the controls back to life.";
  font: bold 1.2em var(--jp-ui-font-family); background: none; border: none; color: #D55E00;
}}
.sa-demo .widget-inline-hbox {{ flex-wrap: wrap; height: auto }}
/* it would ignore a typed value */
.sa-stops .widget-readout {{ pointer-events: none }}
</style><div class="sa-still" style="display: none"><img alt="{text}" src="data:image/png;base64,{png}">
<p><i>This is a still picture. Run the cell to bring it back to life.</i></p></div>"""


class Demo:
    """Controls above one picture, which is updated in place.

    A subclass writes `controls` and up to three stages. `backdrop` and `draw` get the panels
    first, one for each of `widths`. After that, each stage gets the controls that it names, and
    `result` if it names that:

    - `compute` makes a long run and returns `result`.
    - `backdrop` sets the axes' limits and labels, and draws what stays still.
    - `draw` adds what moves, and returns a caption. It must leave limits and titles alone.

    A control that only `draw` names follows the drag. The others fire on release.
    """

    title: ClassVar[str]
    show: ClassVar[str]  # for the gallery: what the instructor shows
    ask: ClassVar[str]  # and asks the class
    widths: ClassVar[tuple[float, ...]] = (1, 1)  # of the panels
    height: ClassVar[float] = plots.HEIGHT

    controls: Callable[..., Controls]
    compute: Callable[..., Any] = lambda self: None
    backdrop: Callable[..., None]
    draw: Callable[..., str]

    def __init__(self) -> None:
        self.inputs = self.controls()
        self.caption = ""
        self.error: str | None = None
        self.picture = widgets.Image(format="png", layout={"width": "100%", "margin": "0"})
        self._note = widgets.HTML(layout={"min_height": "3.2em"})
        self._figure = Figure(figsize=(plots.WIDTH, self.height), **plots.FIGURE)
        self._canvas = FigureCanvasAgg(self._figure)
        self._computed_for: dict[str, Any] | None = None
        self._backdrop_for: dict[str, Any] | None = None
        self.result: Any = None

        self.on_release = [*self._settings(self.compute) | self._settings(self.backdrop)]
        row = []
        for name, control in self.inputs.items():
            if control.has_trait("continuous_update"):
                control.continuous_update = name not in self.on_release
            control.observe(self._refresh, "value")
            row += [control, control.play] if isinstance(control, Scrubber) else [control]
        top = widgets.Box(row, layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([top, self.picture, self._note], layout={"max_width": "1000px"})
        self.widget.add_class("sa-demo")
        self._refresh()

    def set(self, **values: Any) -> "Demo":
        """Move controls from code, by their names in `.inputs`."""
        for name, value in values.items():
            self.inputs[name].value = value
        return self

    def _settings(self, stage: Callable[..., Any]) -> dict[str, Any]:
        wanted = inspect.signature(stage).parameters
        return {name: control.value for name, control in self.inputs.items() if name in wanted}

    def _paint(self, stage: Callable[..., Any]) -> Any:
        result = {"result": self.result} if "result" in inspect.signature(stage).parameters else {}
        return stage(*self._axes, **self._settings(stage), **result)

    def _refresh(self, change: object = None) -> None:
        try:
            self._prepare()
            self.caption, self.error = self._draw_frame(), None
        except KeyboardInterrupt:
            self.caption = self.error = "Interrupted. Move a control to try again."
        except Exception as error:  # JupyterLab would hide an exception in a callback
            self.caption = self.error = f"Cannot draw this. {type(error).__name__}: {error}"
        self._say(self.caption)

    def _say(self, text: str) -> None:
        colour = f"color: {plots.RED}; font-weight: bold" if text == self.error else ""
        style = f"font-size: 1.2em; line-height: 1.3; white-space: pre-wrap; {colour}"
        self._note.value = f'<div role="status" style="{style}">{html.escape(text)}</div>'

    def _prepare(self) -> None:
        """Redo the run and the backdrop, if a control that they name has moved."""
        for_run = self._settings(self.compute)
        for_backdrop = for_run | self._settings(self.backdrop)
        if for_backdrop == self._backdrop_for:
            return
        self._say("Working…")
        self._backdrop_for = None
        if for_run != self._computed_for:
            self.result, self._computed_for = self.compute(**for_run), for_run
        self._figure.clear()
        self._axes = plots.add_panels(self._figure, self.widths)
        self._paint(self.backdrop)
        self._canvas.draw()
        for ax in self._figure.axes:
            ax.set_autoscale_on(False)
        self._background = self._canvas.copy_from_bbox(self._figure.bbox)
        self._backdrop_for = for_backdrop

    def _draw_frame(self) -> str:
        """Draw the moving parts over a copy of the backdrop, then take them off again."""
        still = {artist for ax in self._axes for artist in ax.get_children()}
        try:
            caption = self._paint(self.draw)
        finally:
            self._canvas.restore_region(self._background)
            for ax in self._axes:
                moving = [artist for artist in ax.get_children() if artist not in still]
                for artist in sorted(moving, key=lambda artist: artist.get_zorder()):
                    ax.draw_artist(artist)
                    artist.remove()
                ax.containers.clear()
        png, size = io.BytesIO(), self._canvas.get_width_height()
        pixels = Image.frombytes("RGB", size, self._canvas.buffer_rgba(), "raw", "RGBX")
        pixels.save(png, "png", compress_level=1)
        self.picture.value = png.getvalue()
        return caption

    def __repr__(self) -> str:
        return f"[{self.title}] {self.caption}"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        png = base64.b64encode(self.picture.value).decode()
        return self.widget._repr_mimebundle_() | {"image/png": png, "text/plain": repr(self)}

    def _ipython_display_(self) -> None:
        bundle = self._repr_mimebundle_()
        display(bundle, raw=True)
        still = STILL.format(text=html.escape(repr(self)), png=bundle["image/png"])
        # Sent as an update, which nbval does not compare: pixels differ between machines.
        display({}, raw=True, display_id=True).update({"text/html": still}, raw=True)
