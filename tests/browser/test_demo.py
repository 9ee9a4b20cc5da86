"""The lecture view, in real Voilà."""

from playwright.sync_api import expect

from labkit.cli import main
from labkit.paths import course_title
from labkit.worked import labs
from tests.browser.driving import changing, chromium_page, serving


def test_the_browser_opens_on_live_explorers_that_fill_the_screen(tmp_path):
    opened = tmp_path / "opened"
    browser = f"""sh -c 'echo "$0" > "{opened}"' %s"""
    with serving("demo", "1", browser=browser), chromium_page() as page:
        page.wait_for_timeout(1000)  # the server opens the browser just after it prints its address
        assert "token" not in opened.read_text()  # other users can read a program's arguments
        page.goto(opened.read_text().strip())
        pictures = page.locator(".labkit-picture")
        expect(pictures).to_have_count(2)
        for width, height in [(1280, 720), (1920, 1080)]:
            page.set_viewport_size({"width": width, "height": height})
            box = pictures.first.bounding_box()
            assert box["y"] + box["height"] <= height and box["height"] > height / 2
        assert "import" not in page.locator("body").inner_text()
        with changing(pictures.first):
            page.locator(".noUi-base").first.click(position={"x": 5, "y": 2})


def test_with_no_lab_it_offers_all_and_play_steps_through_a_run():
    with serving("demo") as address, chromium_page() as page:
        page.goto(address.partition("?")[0])
        assert "/login" in page.url
        page.goto(address)
        expect(page.get_by_role("heading")).to_have_text(course_title())
        expect(page.get_by_role("link")).to_have_text([lab.title for lab in labs()])
        page.get_by_text("06 · k-means").click()
        picture = page.locator(".labkit-picture").first
        expect(picture).to_be_visible()
        with changing(picture):
            page.locator(".widget-play button").first.click()


def test_an_unknown_lab_lists_the_known_ones(capsys):
    assert main(["demo", "99"]) == 1
    assert "01_linear_regression" in capsys.readouterr().err
