"""The site is built once, because that runs every lesson."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from course_files import ROOT


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Its address. To test a site that is already built, name its folder in COURSE_SITE."""
    if built := os.environ.get("COURSE_SITE"):
        return Path(built).resolve().as_uri()
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([sys.executable, ROOT / "scripts/build_site.py", folder], check=True)
    return folder.as_uri()
