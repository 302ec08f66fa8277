"""From a key press on a slider to the new picture, in JupyterLab in Chromium."""

import statistics
import tempfile
from pathlib import Path

import nbformat

from benchmarks.tables import duration, table
from tests.browser.lab import jupyter_lab, move_slider, run_all

MOVES = 15
FIGURE = """
import ipywidgets
import numpy as np
from IPython.display import Image, display
from course_lib import threshold_sweep
from course_lib.display import explore, new_plots, slider

rng = np.random.default_rng(0)
y = rng.random(5000) < 0.05
scores = rng.normal(size=len(y)) + 2 * y
sweep = threshold_sweep(y, scores)
thresholds = [step / 10 for step in range(30)]

def background():
    left, right = axes = new_plots(2)
    for rows, label in ((~y, "negatives"), (y, "positives")):
        left.hist(scores[rows], bins=30, density=True, alpha=0.6, label=label)
    left.set(xlabel="Score", ylabel="Density")
    left.legend(loc="upper left")
    right.plot(sweep.recall, sweep.precision)
    right.set(xlabel="Recall", ylabel="Precision")
    return axes

def move(axes, threshold):
    counts = sweep.at(threshold)
    axes[0].axvline(threshold, color="black")
    axes[1].plot(counts.recall, counts.precision, "o", color="black")
    return repr(counts)
"""
EXPLORE = 'explore(background(), move, alt="A threshold.", threshold=slider(thresholds))'
INTERACT = """
import io

@ipywidgets.interact(threshold=ipywidgets.SelectionSlider(options=thresholds))
def redraw(threshold):
    axes = background()
    readout = move(axes, threshold)
    # The same pixels as the explorer, and quicker than pyplot's default of cropping the figure.
    axes[0].figure.savefig(file := io.BytesIO(), format="png")
    display(Image(file.getvalue()))
    print(readout)
"""


def run() -> None:
    cells = [nbformat.v4.new_code_cell(code.strip()) for code in (FIGURE, EXPLORE, INTERACT)]
    kernel = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory() as folder:
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, Path(folder, "slider.ipynb"))
        with jupyter_lab(folder) as lab:
            page = lab.open("slider.ipynb")
            run_all(page)
            both = [page.locator(".jp-Notebook .jp-CodeCell").nth(i) for i in (1, 2)]
            times = []
            for _ in range(MOVES + 1):  # In turns, so that a busy moment slows both.
                times.append([])
                for cell in both:
                    cell.scroll_into_view_if_needed()
                    page.wait_for_timeout(300)  # Let the page finish the previous move.
                    times[-1].append(move_slider(cell))
            version = lab.browser.version
    ours, theirs = (statistics.median(column) for column in zip(*times[1:], strict=True))
    table(
        ["Browser", "`explore`", "`ipywidgets.interact`", "Ratio"],
        [[f"Chromium {version}", duration(ours), duration(theirs), f"{theirs / ours:.1f}x"]],
    )
