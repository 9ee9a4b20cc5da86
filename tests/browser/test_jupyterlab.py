"""A learner's first minutes, in real JupyterLab."""

import os
import shutil

from playwright.sync_api import expect

from tests.browser.driving import changing, chromium_page, open_notebook, run_all, serving


def rewrite(page, cell, code):
    """Type over a cell, then run it and the check below it."""
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(code)
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")


def test_a_learner_errs_then_passes_and_moves_a_slider(tmp_path, monkeypatch):
    # As under `make lab`, the environment is not activated.
    monkeypatch.setenv(
        "PATH", os.pathsep.join(p for p in os.get_exec_path() if not shutil.which("labkit", path=p))
    )
    with serving("start", tmp_path / "my labs") as address, chromium_page() as page:
        assert page.request.get(address.split("/lab")[0] + "/api/contents").status == 403
        page.goto(address)
        expect(page.locator(".jp-Notebook h1")).to_contain_text("00 · Start here")
        open_notebook(page, address, "00_start_here.ipynb")
        run_all(page)
        notebook = page.locator(".jp-Notebook")
        expect(notebook).to_contain_text("as_column is not attempted yet")
        assert "Jupyter news" not in page.locator("body").inner_text()

        exercise = page.locator(".jp-CodeCell", has_text="def as_column").first.first
        rewrite(page, exercise, "def as_column(v):\n    return v.reshape(1, -1)")
        expect(notebook).to_contain_text("That is a row")
        rewrite(page, exercise, "def as_column(v):\n    return v[:, None]")
        expect(notebook).to_contain_text("as_column passed")

        picture = page.locator(".labkit-picture")
        before = picture.screenshot()
        with changing(picture):
            page.locator(".noUi-handle").first.press("End")
            page.locator(".noUi-base").first.click(position={"x": 5, "y": 2})
        assert picture.screenshot() != before

        page.locator(".jp-RenderedMarkdown", has_text="Click here, press Enter").first.click()
        page.keyboard.press("Enter")
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type("Setosa stands apart.")
        page.keyboard.press("Shift+Enter")
        expect(notebook.locator("p", has_text="Setosa stands apart.").last).to_have_text(
            "Setosa stands apart."
        )

        rewrite(page, exercise, "!labkit progress --help")
        output = page.locator(".jp-CodeCell", has_text="!labkit").locator(".jp-OutputArea-output")
        expect(output).to_be_visible()
        assert "usage: labkit progress" in output.inner_text()
