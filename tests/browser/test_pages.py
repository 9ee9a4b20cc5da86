"""The site and its mathematics, as Chromium draws them."""

import re

import pytest
from nbformat import v4

from labkit import datasets
from labkit.course import rendering, report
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


@pytest.mark.parametrize("load", [datasets.load_wine, datasets.load_breast_cancer])
def test_a_printed_report_keeps_a_wide_tables_numbers_whole_and_on_the_paper(page, load):
    as_in_jupyter = load().to_html(max_rows=10, max_cols=20)
    output = v4.new_output("display_data", {"text/html": as_in_jupyter})
    table = rendering.cell(v4.new_code_cell("table", outputs=[output]))
    sheet = page.context.browser.new_page(
        viewport={"width": 672, "height": 900}
    )  # A4, less margins
    sheet.emulate_media(media="print")
    sheet.set_content(rendering.page("A report", f"{report.OPENING}{table}</main>", report.STYLE))
    lines_of = """cells => cells.map(cell => {
        const text = document.createRange();
        text.selectNodeContents(cell);
        return text.getClientRects().length;
    })"""
    numbers = sheet.locator("tbody :is(th, td)", has_text=re.compile(r"^[\d.]+$"))
    assert set(numbers.evaluate_all(lines_of)) == {1}
    assert sheet.evaluate("document.documentElement.scrollWidth") <= 672
    sheet.close()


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
