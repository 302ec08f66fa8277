"""`course mark`: open nbgrader's formgrader on an output folder."""

import os
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import typer

from course_tools.errors import CourseError
from course_tools.grading import require_extra
from course_tools.grading.folder import SETTINGS
from course_tools.starting import serve


def open_formgrader(folder: Path, options: list[str]) -> int:
    require_extra("mark")
    if not (folder / SETTINGS).is_file():
        inside = sorted(path.parent for path in folder.glob(f"*/{SETTINGS}"))
        advice = f"Try {inside[0]}." if inside else "Name the folder that you gave it as --out."
        raise CourseError(f"{folder} is not an output folder of `course grade`. {advice}")
    database, graded = folder / "gradebook.db", next(folder.glob("autograded/*/*/*.ipynb"), None)
    if not graded or not database.is_file():
        raise CourseError(f"{folder} holds nothing to mark. Run `course grade` first.")
    if not (os.access(folder, os.W_OK) and os.access(database, os.W_OK)):
        raise CourseError(f"{folder} is read-only, so your marks could not be saved.")
    if config := next(folder.glob("*_config.*"), None):
        raise CourseError(
            f"Formgrader would obey {config}, which `course grade` did not write. Move it away."
        )
    name = quote(graded.stem)
    command = [
        *(sys.executable, "-P", "-m", "jupyter_server"),  # -P: import nothing from the folder.
        *("--allow-root", "-y", "--ServerApp.log_level=ERROR"),
        f"--ServerApp.default_url=/formgrader/gradebook/{name}/{name}",
        "--IdentityProvider.cookie_options=path=/",  # Formgrader would log in this one page only.
        # In JupyterLab, a student's code would be one click from running outside the sandbox.
        "--ServerApp.jpserver_extensions={'jupyterlab': False, 'notebook': False}",
        "--CourseDirectory.db_url=sqlite:///gradebook.db",  # A ? in a full path would be misread.
    ]
    typer.echo("Opening the marking page. When you are done, press Ctrl+C and grade again.")
    # The user's own nbgrader settings may name another course's gradebook.
    with tempfile.TemporaryDirectory() as settings:
        Path(settings, "nbgrader_config.py").touch()  # Formgrader warns if it finds none.
        command.append(f"--Exchange.root={settings}")  # Unused, but its absence is an error.
        env = os.environ | {"JUPYTER_CONFIG_DIR": settings}
        env.pop("JUPYTER_TOKEN", None)  # The server prints its address only with its own token.
        return serve([*command, *options], folder, env)
