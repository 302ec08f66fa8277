"""Run programs for the tests that install the course."""

import os
import subprocess

from course_files import ROOT


def run(*command, cwd, env=None):
    result = subprocess.run(
        command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, encoding="utf-8"
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def repository(folder):
    """Commit the checkout as it stands to a new repository, so that uncommitted work is tested."""
    run("git", "init", folder, cwd=ROOT)
    git = ["git", f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}"]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "add", ".", cwd=ROOT)
    run(*git, *author, "commit", "--no-gpg-sign", "--message=Test", cwd=ROOT)
    return folder


def programs_of(environment):
    return environment / ("Scripts" if os.name == "nt" else "bin")
