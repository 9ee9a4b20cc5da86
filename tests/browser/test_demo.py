"""The lecture view, in real Voilà."""

from playwright.sync_api import expect

from labkit.cli import main
from labkit.worked import labs
from tests.browser.driving import changing, chromium_page, serving


def test_one_lab_shows_live_explorers_and_no_code():
    with serving("demo", "1") as address, chromium_page() as page:
        page.set_viewport_size({"width": 1920, "height": 1080})
        page.goto(address)
        pictures = page.locator(".labkit-picture")
        expect(pictures).to_have_count(2)
        assert pictures.first.bounding_box()["width"] > 1200
        assert "import" not in page.locator("body").inner_text()
        with changing(pictures.first):
            page.locator(".noUi-base").first.click(position={"x": 5, "y": 2})


def test_with_no_lab_it_offers_all_and_play_steps_through_a_run():
    with serving("demo") as address, chromium_page() as page:
        page.goto(address)
        for lab in labs():
            expect(page.get_by_text(lab.path.name)).to_be_visible()
        with page.expect_popup() as opened:
            page.get_by_text("06_kmeans.ipynb").click()
        demo = opened.value
        picture = demo.locator(".labkit-picture").first
        expect(picture).to_be_visible()
        with changing(picture):
            demo.locator(".widget-play button").first.click()


def test_an_unknown_lab_lists_the_known_ones(capsys):
    assert main(["demo", "99"]) == 1
    assert "01_linear_regression" in capsys.readouterr().err
