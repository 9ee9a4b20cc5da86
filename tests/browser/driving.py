"""Driving real servers in Chromium."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 180_000


@contextmanager
def chromium_page():
    """A page that cannot reach past this machine, and fails the test if it tries."""
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("chromium is not on the path")
    outside = []

    def is_outside(url):
        parts = urlsplit(url)
        return parts.scheme.startswith("http") and parts.hostname not in ("localhost", "127.0.0.1")

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 1000}, has_touch=True)
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.route(is_outside, refuse)
        yield page
        browser.close()
    assert not outside, outside


@contextmanager
def serving(*arguments, browser="true"):
    """Run `labkit` with these arguments, and give the address that it prints."""
    with TemporaryDirectory() as home:
        log = Path(home, "log")
        settings = {"BROWSER": browser, "JUPYTER_CONFIG_DIR": home, "JUPYTER_RUNTIME_DIR": home}
        with log.open("w") as output:
            server = subprocess.Popen(
                [sys.executable, "-m", "labkit", *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=os.environ | settings,
                start_new_session=True,
            )
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not (address := re.search(r"http://localhost:\d+\S*(?=\s)", log.read_text())):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield address[0]
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGINT)
                server.wait(60)


def open_notebook(page, address, name):
    """Open a notebook in JupyterLab with every cell in the page, and wait for its kernel."""
    origin, token = re.match(r"(http://[^/]+).*token=(\w+)", address).groups()
    page.request.put(
        f"{origin}/lab/api/settings/@jupyterlab/notebook-extension:tracker?token={token}",
        data={"raw": '{"windowingMode": "none"}'},
    )
    page.goto(f"{origin}/lab/tree/{name}?token={token}&reset")
    page.get_by_text("| Idle").wait_for()


def run_all(page):
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    last = page.locator(".jp-CodeCell:visible .jp-InputPrompt").last
    expect(last).to_have_text(re.compile(r"\[\d+\]"))
    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()


@contextmanager
def changing(picture):
    """Wait, after the block, until an explorer's picture is another one."""
    before = picture.get_attribute("src")
    yield
    expect(picture).not_to_have_attribute("src", before)
