"""The steps of "Marking written answers" in docs/grading.md, as a marker takes them."""

import base64
import io
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from browser.lab import TIMEOUT_SECONDS, find_chromium
from grading.classroom import (
    ESSAY,
    RISK,
    WRITTEN,
    Work,
    course,
    feedback_of,
    log_of,
    rows_in,
    write_zip,
)
from PIL import Image
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.slow
SCRIPT = "<script>window.obeyed = true</script>"


@contextmanager
def marking_page(out, home):
    """Run `course mark` with nothing on PATH, and open the address that it prints."""
    (home / ".jupyter").mkdir(exist_ok=True)
    (home / ".jupyter/nbgrader_config.py").write_text("c.CourseDirectory.root = '/other'", "utf-8")
    with subprocess.Popen(
        [sys.executable, "-m", "course_tools", "mark", out, "--no-browser", "--ip", "127.0.0.1"],
        env={"PATH": os.devnull, "HOME": str(home)},
        stderr=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    ) as server:
        (timer := threading.Timer(TIMEOUT_SECONDS, server.terminate)).start()
        try:
            address = next(line.strip() for line in server.stderr if "?token=" in line)
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=find_chromium())
                page = browser.new_page(viewport={"width": 1300, "height": 1100})
                page.route(re.compile("^https:"), lambda route: route.abort())  # MathJax.
                page.goto(address)
                yield page
        finally:
            os.killpg(server.pid, signal.SIGINT)  # As Ctrl+C does.
            server.wait()
            timer.cancel()
        assert not re.search(r"ERROR|\[E |Unwritable", said := server.stderr.read()), said
    assert server.returncode == 0


def grade(download, out):
    return course("grade", "05", download, "--out", out)


def saving(page):
    return page.expect_response(lambda response: response.request.method == "PUT" and response.ok)


def type_into(page, box, text):
    with saving(page):
        page.locator(f'[id="{box}"]').fill(text)
        page.locator(f'[id="{box}"]').blur()


def wait_for_marks(page):
    expect(page.locator(f'[id="{RISK}"]')).to_have_attribute("placeholder", "2")
    expect(page.locator(".comment").last).to_have_attribute("placeholder", re.compile("Type"))


def test_marks_and_comments_reach_the_table_and_the_feedback(tmp_path):
    out = tmp_path / "grades 100%?" / "05"
    work = Work().answer(WRITTEN, f"{ESSAY} {SCRIPT}\n\n![](attachment:a.png)")
    Image.new("RGB", (120, 40), "teal").save(png := io.BytesIO(), "png")
    encoded = base64.b64encode(png.getvalue()).decode()
    work[WRITTEN]["attachments"] = {"a.png": {"image/png": encoded}}
    work.cells[17]["outputs"][-1]["data"]["text/html"] = SCRIPT
    first = write_zip(tmp_path / "first.zip", {"ada_11_501_work.ipynb": work})
    assert "course mark" in grade(first, out)

    with marking_page(out, tmp_path) as page:
        page.get_by_role("link", name="Submission #1").click()
        wait_for_marks(page)
        for text in (ESSAY, SCRIPT, "Rubric.", "plain: mean"):
            expect(page.get_by_role("main")).to_contain_text(text)
        expect(page.locator(".output_html table")).to_be_visible()
        expect(page.locator(".output_html td").first).not_to_have_css("padding-left", "0px")
        expect(page.get_by_alt_text("A pasted picture")).to_have_js_property("naturalWidth", 120)
        assert page.evaluate("window.obeyed") is None
        type_into(page, WRITTEN, "1.5")
        type_into(page, f"{WRITTEN}-comment", "Give a second reason.")
        type_into(page, RISK, "1")

        grade(first, out)
        row = rows_in(out)["ada"]
        assert [row[c] for c in ("status", "total", WRITTEN, RISK)] == ["graded", "8.5", "1.5", "1"]
        assert "Give a second reason." in feedback_of(out, "ada")
        assert "replaces the automatic mark of 2" in feedback_of(out, "ada")

        second = write_zip(tmp_path / "second.zip", {"ada_11_502_work.ipynb": Work()})
        assert "is about an earlier answer" in grade(second, out)
        assert rows_in(out)["ada"]["status"] == "needs_marking"
        assert "earlier version" in feedback_of(out, "ada")

        page.reload()
        wait_for_marks(page)
        with saving(page):
            page.get_by_role("button", name="Resolve").click()
        type_into(page, f"{WRITTEN}-comment", "Clearer now.")

        page.set_viewport_size({"width": 360, "height": 700})
        for path in (out / "report.html", *out.glob("feedback/*.html")):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") == 360

    grade(second, out)
    assert not re.search("changed after|earlier answer", log_of(out))
    assert [rows_in(out)["ada"][column] for column in ("status", WRITTEN)] == ["graded", "1.5"]
    assert "Clearer now." in feedback_of(out, "ada")
    assert "earlier version" not in feedback_of(out, "ada")
