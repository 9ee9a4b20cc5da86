import re
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup

from labkit.course.site import build_site
from labkit.worked import labs
from tests.notebook_tools import worked_notebook


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    build_site(folder := tmp_path_factory.mktemp("site"))
    return {
        path.name: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for path in folder.iterdir()
    }


def test_no_link_is_broken_and_nothing_is_fetched(pages):
    for page in pages.values():
        for link in page.select("a"):
            assert link["href"] in pages or link["href"].startswith("https://")
        assert not page.select("script")
        assert all(image["src"].startswith("data:") for image in page.select("img"))


def test_the_index_and_the_arrows_reach_every_lab(pages):
    names = [f"{lab.path.stem}.html" for lab in labs()]
    assert [link["href"] for link in pages["index.html"].select("a")] == names
    for earlier, later in pairwise(names):
        assert pages[earlier].select_one("a[rel=next]")["href"] == later
        assert pages[later].select_one("a[rel=prev]")["href"] == earlier


@pytest.mark.parametrize("lab", labs(), ids=lambda lab: f"lab{lab.number}")
def test_mathematics_is_rendered_and_every_picture_is_there(pages, lab):
    page = pages[f"{lab.path.stem}.html"]
    assert len(page.select("math[display=block]")) == "".join(lab.text).count("$$") // 2
    for prose in page.select(".prose"):
        assert not re.findall(r".*(?:\$|\\[a-z]{2}).*", prose.get_text())
    outputs = [o for cell in worked_notebook(lab.number).cells for o in cell.get("outputs", [])]
    assert len(page.select("img")) == sum("image/png" in o.get("data", {}) for o in outputs)
