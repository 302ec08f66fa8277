"""A browser, and the site. That is built once, because it runs every lesson."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from browser.lab import find_chromium
from course_files import ROOT
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Its address. To test a site that was built like this before, name it in COURSE_SITE."""
    if built := os.environ.get("COURSE_SITE"):
        return Path(built).resolve().as_uri()
    folder = tmp_path_factory.mktemp("site")
    build = [sys.executable, ROOT / "scripts/build_site.py", folder]
    subprocess.run([*build, "--repository", "https://example.org/course"], check=True)
    return folder.as_uri()
