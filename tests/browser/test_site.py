"""The built site, opened from disk with the network off."""

import pytest
from browser.lab import find_chromium
from course_files import LESSONS, each
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


@each(LESSONS)
def test_a_lesson_shows_its_figures_and_asks_for_nothing_outside(site, page, path):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{site}/notebooks/{path.stem}.html")
    pictures = page.locator("article img").evaluate_all(
        "images => images.map(image => [image.naturalWidth, image.alt])"
    )
    assert pictures
    assert all(width > 0 and len(alt) >= 40 for width, alt in pictures)
    assert [url for url in requested if not url.startswith((site, "data:"))] == []


def test_maths_is_drawn(site, page):
    page.goto(f"{site}/notebooks/02_precision_recall.html")
    top, bottom = (part.bounding_box() for part in page.locator("mfrac").first.locator(">*").all())
    assert top["y"] + top["height"] <= bottom["y"]


def test_search_finds_a_lesson_and_a_function(site, page):
    page.goto(f"{site}/search.html?q=smote")
    expect(page.locator("#search-results")).to_contain_text("06 · Resampling")
    expect(page.locator("#search-results")).to_contain_text("course_lib.smote")
