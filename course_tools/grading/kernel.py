"""A student's kernel: nbgrader's executor, under a watchdog, started anew whenever it is lost."""

import logging
import os
import subprocess
import tempfile
import threading
from contextlib import ExitStack, suppress
from typing import Any

from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute

from course_tools.executing import OwnKernel
from course_tools.grading.watchdog import Watchdog

STARTS = 3  # Another program can take a port between its being chosen and being opened.
# One thread, so that CPU time means the same on every machine.
ENVIRONMENT = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
ENVIRONMENT |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "agg"}

QUIET = logging.Logger(__name__, logging.CRITICAL)  # A lost kernel is reported with its task.


class KernelLost(Exception):
    """Holds the limit that the code passed, or nothing if the kernel died by itself."""


class NoKernel(Exception):
    """No kernel would start. That is not the student's doing."""


class ResultsOnly(Execute):  # type: ignore[misc]
    def output(self, outs: list[Any], msg: Any, display_id: Any, cell_index: int) -> Any:
        """Keep only a cell's last result or error, so that a flood of output fills nothing."""
        if msg["msg_type"] not in ("execute_result", "error"):
            return None
        outs.clear()
        return super().output(outs, msg, None, cell_index)


class Kernel:
    def __init__(self, warm_up: str, cancelled: threading.Event) -> None:
        self.warm_up, self.cancelled = warm_up, cancelled
        self.cleanup = ExitStack()
        self.executor: Any = None

    def run(self, code: str) -> Any:
        """Return the result or the error as a notebook output, or None if there is neither."""
        if self.executor is None:
            self._start()
        try:
            with self.watchdog.watching():
                output = self._execute(code)
        except (DeadKernelError, TimeoutError):
            pass
        else:
            if not self.watchdog.reason:
                return output
        self.close()
        raise KernelLost(self.watchdog.reason)

    def close(self) -> None:
        self.executor = None
        with suppress(OSError):  # Its process may be gone already.
            self.cleanup.close()

    def _execute(self, code: str) -> Any:
        cell = new_code_cell()  # type: ignore[no-untyped-call]
        cell.source = code
        self.executor.nb.cells = [cell]
        self.executor.execute_cell(cell, 0, store_history=False)
        return cell.outputs[-1] if cell.outputs else None

    def _start(self) -> None:
        cause = "cancelled"
        for _ in range(STARTS):
            if self.cancelled.is_set():
                break
            try:
                self._launch()
                if (output := self._execute(self.warm_up)) is None:
                    return
                cause = f"{output.ename}: {output.evalue}"
            except (RuntimeError, OSError) as error:
                cause = str(error)
            self.close()
        raise NoKernel(cause)

    def _launch(self) -> None:
        scratch = self.cleanup.enter_context(
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        )
        self.executor = ResultsOnly(
            kernel_manager_class=OwnKernel,
            log=QUIET,
            timeout=None,  # The watchdog counts CPU time instead.
            iopub_timeout=300,
            startup_timeout=300,
            record_timing=False,
            shutdown_kernel="immediate",
            extra_arguments=["--InteractiveShell.xmode=Minimal"],
        )
        self.executor.nb = new_notebook()  # type: ignore[no-untyped-call]
        self.executor.km = self.executor.create_kernel_manager()
        self.executor.km.log = QUIET
        started = self.executor.setup_kernel(
            cwd=scratch,
            env=os.environ | ENVIRONMENT | {"IPYTHONDIR": scratch},  # No start-up files.
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.cleanup.enter_context(started)
        self.watchdog = Watchdog(self.executor.km.provisioner.pid, self.cancelled)
        self.cleanup.callback(self.watchdog.kill)
