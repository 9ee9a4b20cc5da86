"""The site and its mathematics, as Chromium draws them."""

import pytest

from labkit.course import rendering
from labkit.course.site import build_site
from tests.browser.driving import chromium_page

PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        page.set_viewport_size(PHONE)
        yield page


def boxes(page, latex, *symbols):
    page.set_content(rendering.page("A formula", rendering.markdown(f"$${latex}$$")))
    found = [page.get_by_text(symbol, exact=True).all() for symbol in symbols]
    return [symbol.bounding_box() for group in found for symbol in group]


def test_the_two_bars_of_a_norm_are_of_one_height(page):
    left, right = boxes(page, r"\frac{1}{n} \sum_{i=1}^n \lVert x - c \rVert^2", "‖")
    assert left["height"] == pytest.approx(right["height"], abs=1)


def test_the_name_of_a_function_stands_apart(page):
    y, log, h = boxes(page, r"y \log h", "y", "log", "h")
    assert log["x"] - (y["x"] + y["width"]) > 2 and h["x"] - (log["x"] + log["width"]) > 2


def test_on_a_phone_no_page_scrolls_sideways_and_a_tap_enlarges_a_figure(page, tmp_path):
    build_site(tmp_path)
    for path in sorted(tmp_path.iterdir()):
        page.goto(path.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path.name
    page.goto(next(tmp_path.glob("01_*")).as_uri())
    figure = page.locator("img").first
    figure.tap()
    assert figure.bounding_box()["width"] > 2 * PHONE["width"]
    page.touchscreen.tap(100, 100)
    assert figure.bounding_box()["width"] < PHONE["width"]
