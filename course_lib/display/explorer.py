"""A figure with sliders: live in JupyterLab, a still picture anywhere else."""

import html
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from course_lib.display.pictures import Picture, canvas_of, encode, image_tag
from course_lib.display.plotted_data import summarise

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
TO_MOVE = "To move the sliders, choose Run > Run All Cells in JupyterLab."
# A widget dies with its kernel, so a still picture is stored under it. The live widget hides that
# picture. When a saved notebook is reopened, the picture hides the dead widget's error.
WHILE_LIVE = """<style onload="%s">
.%s, .explorer .stopped { display: none; }
.explorer.jupyter-widgets-disconnected .stopped { display: block; font-weight: bold; }
.explorer.jupyter-widgets-disconnected .slider-container { display: none; }
.explorer.jupyter-widgets-disconnected .widget-readout { pointer-events: none; }
.explorer.jupyter-widgets-disconnected::before, .explorer .jupyter-widgets-disconnected::before {
  display: none;
}
</style>"""
# Notebook 7 takes the arrow keys for its own shortcuts, unless their target has this attribute.
# It is set for arrows only, so that Shift+Enter still runs the cell.
FREE_ARROWS = """window.addEventListener('keydown', ({target, key}) => {
  if (target.matches('.explorer .noUi-handle'))
    target.toggleAttribute('data-lm-suppress-shortcuts', key.startsWith('Arrow'));
}, {capture: true})"""
WHEN_REOPENED = """<style>
.jp-OutputArea-child:has(> .jupyter-widgets):has(+ * .still):not(:has(.explorer)) {
  display: none;
}
</style>"""


@dataclass(frozen=True)
class Slider:
    values: list[Any]
    start: Any


def slider(values: Iterable[Any], *, start: Any = None) -> Slider:
    """A control that steps through `values`, which may be numbers or words."""
    steps = [_tidy(value) for value in values]
    if len(set(steps)) < 2:
        raise ValueError(f"values is {steps}. A slider needs at least two different values.")
    start = steps[0] if start is None else _tidy(start)
    if start not in steps:
        raise ValueError(f"start is {start!r}. Choose one of the slider's values.")
    return Slider(steps, start)


def _tidy(value: Any) -> Any:
    """np.arange gives 0.30000000000000004, which would not flag a score of 0.3."""
    value = value.item() if isinstance(value, np.generic) else value
    return round(value, 12) if isinstance(value, float) else value


def _label(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:,}"


class Explorer:
    """The fixed part of the figure is drawn once. Each move draws only what `move` adds."""

    def __init__(
        self,
        axes: Axes | Sequence[Axes],
        move: Callable[..., str],
        alt: str,
        sliders: dict[str, Slider],
    ) -> None:
        self._axes, self._move, self._alt = axes, move, alt
        self._canvas = canvas_of(axes)
        self._controls = {
            name: ipywidgets.SelectionSlider(
                options=[(_label(value), value) for value in control.values],
                value=control.start,
                description=name.replace("_", " "),
                style={"description_width": "11em"},
                layout={"width": "42em", "max_width": "98%"},
            )
            for name, control in sliders.items()
        }
        self._draw_background()
        self._view = ipywidgets.HTML(self._frame())
        self._still_name = f"still-{zlib.crc32(alt.encode())}"
        stopped = (
            f'<p class="stopped">The kernel was stopped or restarted. {html.escape(TO_MOVE)}</p>'
        )
        note = ipywidgets.HTML(WHILE_LIVE % (FREE_ARROWS, self._still_name) + stopped)
        self._widget = ipywidgets.VBox([*self._controls.values(), self._view, note])
        self._widget.add_class("explorer")
        for control in self._controls.values():
            control.observe(self._refresh, names="value")

    def _draw_background(self) -> None:
        figure = self._canvas.figure
        with self._moving_parts():  # A first move settles the axis limits and the layout.
            figure.draw_without_rendering()
            for ax in figure.axes:
                ax.set_autoscale_on(False)
        figure.set_layout_engine("none")
        self._canvas.draw()  # type: ignore[no-untyped-call]
        self._background = self._canvas.copy_from_bbox(figure.bbox)  # type: ignore[no-untyped-call]
        self._frozen = self._fixed_parts()

    def _fixed_parts(self) -> list[object]:
        return [
            (ax.get_xlim(), ax.get_ylim(), ax.get_title("left"), ax.get_xlabel(), ax.get_ylabel())
            for ax in self._canvas.figure.axes
        ]

    @contextmanager
    def _moving_parts(self) -> Iterator[tuple[list[Artist], str]]:
        """Call `move`, hand over the artists that it added, then take them away again."""
        axes = self._canvas.figure.axes
        before = {ax: (set(ax.get_children()), len(ax.containers)) for ax in axes}

        def added() -> list[Artist]:
            return [a for ax, (old, _) in before.items() for a in ax.get_children() if a not in old]

        try:
            for ax in before:
                ax.set_prop_cycle(None)
            readout = self._move(self._axes, **{k: c.value for k, c in self._controls.items()})
            yield sorted(added(), key=lambda artist: artist.get_zorder()), readout or ""
        finally:
            for artist in added():
                artist.remove()
            for ax, (_, containers) in before.items():
                del ax.containers[containers:]

    def _paint(self, artists: list[Artist]) -> None:
        if self._fixed_parts() != self._frozen:
            raise ValueError(
                "move changed an axis's limits, title or label. Set those before explore(), "
                "and return changing words as text."
            )
        self._canvas.restore_region(self._background)  # type: ignore[no-untyped-call]
        for artist in artists:
            self._canvas.figure.draw_artist(artist)

    def _draw(self) -> str:
        """Paint the canvas for the sliders' present values, and return the read-out."""
        with self._moving_parts() as (artists, readout):
            self._paint(artists)
        return readout

    def _frame(self) -> str:
        readout = self._draw()
        return image_tag(encode(self._canvas, compression=1), self._alt) + _paragraph(readout)

    def _refresh(self, _change: object) -> None:
        try:
            self._view.value = self._frame()
        except Exception as error:  # JupyterLab would hide it, and the picture would just stop.
            self._view.value = _paragraph(f"This setting failed. {type(error).__name__}: {error}")

    def _ipython_display_(self) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self._widget.model_id}
        display({WIDGET_VIEW: view}, self._repr_mimebundle_(), raw=True)  # type: ignore[no-untyped-call]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        with self._moving_parts() as (artists, readout):
            self._paint(artists)
            still = Picture(encode(self._canvas), self._alt, summarise(self._canvas.figure))
        settings = ", ".join(
            f"{c.description} = {_label(c.value)}" for c in self._controls.values()
        )
        note = html.escape(f"Still picture at {settings}. {TO_MOVE}")
        return {
            "text/html": f'<div class="still {self._still_name}">{WHEN_REOPENED}'
            f"{image_tag(still.png, still.alt)}{_paragraph(readout)}<p><em>{note}</em></p></div>",
            "image/png": still.png,
            "text/plain": f"{still!r}\nExplorer at {settings}\n{readout}",
        }


def _paragraph(text: str) -> str:
    style = "white-space:pre-wrap;line-height:1.5;font-family:monospace;margin:0.4em 0"
    return f'<div class="readout" aria-live="polite" style="{style}">{html.escape(text)}</div>'


def explore(
    axes: Axes | Sequence[Axes], move: Callable[..., str], *, alt: str, **sliders: Slider
) -> Explorer:
    """Put sliders on a figure.

    Draw what stays still on `axes` first. `move(axes, **values)` then draws what changes, with
    ordinary matplotlib calls, and returns a few lines of text to show under the picture.
    """
    return Explorer(axes, move, alt, sliders)
