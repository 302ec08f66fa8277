"""The site's sliders, questions and downloads, from disk and with the network off."""

import statistics
import subprocess
import sys

import nbformat
import pytest
from course_files import LESSONS, ROOT, code_cells, each
from PIL import Image
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# From the slider's event until the new picture can be painted, for each step of each slider.
TIME_MOVES = """async explorer => {
    const times = [];
    for (const slider of explorer.querySelectorAll("input")) {
        for (let step = 0; step <= slider.max; step++) {
            await new Promise(rested => setTimeout(rested, 50)); // The last move is painted.
            slider.value = step;
            const start = performance.now();
            slider.dispatchEvent(new Event("input", {bubbles: true}));
            await explorer.querySelector("img").decode();
            times.push(performance.now() - start);
        }
    }
    return times;
}"""


@pytest.fixture
def phone(browser):
    with browser.new_context(offline=True, **PHONE) as context:
        yield context.new_page()


@each(LESSONS)
def test_frames_load_on_the_first_touch_and_the_median_move_takes_under_30_ms(site, phone, path):
    frames, failed = set(), []
    phone.on("request", lambda request: "/frames/" in request.url and frames.add(request.url))
    phone.on("requestfailed", lambda request: failed.append(request.url))
    phone.goto(f"{site}/notebooks/{path.stem}.html")
    explorers = phone.locator(".live-explorer").all()
    assert (
        len(frames) == len(explorers) == sum("explore(" in c.source for c in code_cells(path)) > 0
    )
    for explorer in explorers:
        slider, picture = explorer.get_by_role("slider").first, explorer.locator("img")
        before = picture.get_attribute("src"), slider.get_attribute("aria-valuetext")
        at_start = slider.input_value() == "0"
        slider.tap(position={"x": slider.bounding_box()["width"] - 2 if at_start else 2, "y": 15})
        assert picture.get_attribute("src") != before[0]
        assert slider.get_attribute("aria-valuetext") != before[1]
        phone.wait_for_timeout(500)
        assert statistics.median(explorer.evaluate(TIME_MOVES)) < 30
    assert not failed


def test_a_question_takes_a_guess_before_it_answers(site, phone):
    phone.goto(f"{site}/notebooks/09_calibration.html")
    choice, number = phone.locator("form.quiz").all()[:2]
    expect(choice.get_by_text("Show the answer")).to_be_hidden()
    choice.get_by_label("Only Ada").tap()
    choice.get_by_text("Show the answer").tap()
    expect(choice.locator(".reply:visible")).to_contain_text("Why not “Only Ada”?")

    number.get_by_role("textbox").press("Enter")
    expect(number.locator(".answer")).to_be_hidden()
    number.get_by_role("textbox").fill("0.2")
    number.get_by_role("textbox").press("Enter")
    expect(number.locator(".answer")).to_be_visible()


def test_a_step_shows_its_folded_answer(site, phone):
    phone.goto(f"{site}/notebooks/09_calibration.html")
    expect(phone.get_by_text("NOT ATTEMPTED YET")).to_have_count(0)
    answer = phone.locator("details", has_text="def brier_by_hand")
    expect(answer.locator("pre")).to_be_hidden()
    answer.locator("summary").tap()
    expect(answer.locator("pre")).to_contain_text("(said - outcome) ** 2", use_inner_text=True)


def test_a_lesson_offers_its_notebook_without_the_results(site, phone):
    phone.goto(f"{site}/notebooks/{LESSONS[5].stem}.html")
    with phone.expect_download() as offered:
        phone.get_by_role("link", name="Download this notebook").tap()
    cells = nbformat.read(offered.value.path(), as_version=4).cells
    assert offered.value.suggested_filename == LESSONS[5].name
    assert [(c.source, c.outputs) for c in cells if c.cell_type == "code"] == [
        (cell.source, []) for cell in code_cells(LESSONS[5])
    ]


def test_a_lesson_leads_to_the_repository(site, phone):
    phone.goto(f"{site}/notebooks/{LESSONS[5].stem}.html")
    phone.get_by_role("link", name="install the course").tap()
    expect(phone.get_by_role("link", name="https://example.org/course")).to_be_visible()


def test_the_script_draws_the_readmes_animation(tmp_path):
    script, drawn = ROOT / "scripts/make_animation.py", tmp_path / "new.gif"
    subprocess.run([sys.executable, script, drawn], check=True)
    with Image.open(drawn) as new, Image.open(ROOT / "docs/explorer.gif") as stored:
        assert (new.size, new.n_frames) == (stored.size, stored.n_frames)
