"""Runs inside a lesson's kernel, and checks what nbval cannot see in the stored outputs."""

import itertools
import socket
import warnings

from course_lib.display.explorer import Explorer


class Watcher:
    """Make one before the lesson's first cell, and call its checks after the last."""

    def __init__(self, shell):
        self.explorers, self.connections = [], []
        shell.events.register("post_run_cell", self._note_explorer)
        socket.socket.connect = self._refuse

    def _note_explorer(self, cell):
        if isinstance(cell.result, Explorer):
            self.explorers.append((cell.result, cell.result._view.value))

    def _refuse(self, address):
        self.connections.append(address)  # The lesson might catch the error.
        raise OSError("A lesson must run offline.")

    def check_offline(self):
        assert not self.connections, f"used the network: {self.connections}"

    def check_explorers(self):
        assert self.explorers, "the lesson has no explorer"
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            for explorer, first_view in self.explorers:
                # After Run All, a later cell may have rebound a name that `move` reads.
                assert explorer._frame() == first_view, "a later cell changed this explorer"
                move_to_both_ends(explorer)


def move_to_both_ends(explorer):
    controls = list(explorer._controls.values())
    for control in controls:
        start, ends = control.index, []
        for end in (0, len(control.options) - 1):
            control.index = end
            ends.append(picture_and_readout(explorer))
        control.index = start
        assert ends[0][0] != ends[1][0], f"{control.description} leaves the picture alone"
        assert ends[0][1] != ends[1][1], f"{control.description} leaves the text alone"
    for corner in itertools.product(*[(0, len(c.options) - 1) for c in controls]):
        for control, end in zip(controls, corner, strict=True):
            control.index = end
        picture_and_readout(explorer)


def picture_and_readout(explorer):
    picture, _, readout = explorer._view.value.partition("<div")
    assert picture.startswith("<img"), readout
    assert "nan" not in readout.split(), readout
    return picture, readout
