"""Whatever a notebook holds, its page shows it, runs nothing and loads nothing."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell, new_output

from labkit.course import rendering

ACTIVE = [
    "<script>alert(1)</script>",
    '<img src="http://localhost/a.png" onerror="alert(1)">',
    '<a href="javascript:alert(1)">a</a> [b](javascript:alert(1)) [c](data:text/html,a)',
    "![a](http://localhost/a.png) ![b](attachment:gone.png)",
    '<div style="position:fixed;background:url(http://localhost/a)">a</div>',
    r'<p style="background:\75rl(http://localhost/a)">a</p>',
    "<style>body { display: none }</style><iframe src=a></iframe><meta http-equiv=refresh>",
    r"$\text{<script>alert(1)</script>}$ $\href{javascript:alert(1)}{a}$",
    "</div></main><details><b>",
    "\ud83d",
]


def parsed(markup):
    return BeautifulSoup(markup, "html.parser")


def shown(data):
    return rendering.outputs([{"output_type": "display_data", "data": data}])


@pytest.mark.parametrize("content", ACTIVE, ids=range(len(ACTIVE)))
def test_nothing_runs_loads_or_reaches_past_its_cell(content):
    kinds = ["text/html", "text/markdown", "text/plain", "image/png", "image/svg+xml"]
    fragments = [rendering.markdown(content), rendering.code(content), rendering.text(content)]
    for fragment in [*fragments, *(shown({kind: content}) for kind in kinds)]:
        page = parsed(rendering.page(content, f"<main>{fragment}<hr></main>").encode())
        assert page.select("main > hr")
        assert not page.main.select("script, style, iframe, meta, [onerror]")
        for tag in page.main.find_all():
            assert tag.get("src", "data:image/").startswith("data:image/")
            assert not tag.get("href", "").startswith(("javascript", "data"))
            assert "localhost" not in tag.get("style", "") and "fixed" not in tag.get("style", "")


def test_tags_in_an_answer_stay_text_but_for_plain_layout():
    page = parsed(rendering.markdown("When x <y and z> 0, <script>a</script> H<sub>2</sub>O"))
    assert page.get_text().strip() == "When x <y and z> 0, <script>a</script> H2O"
    assert page.sub.string == "2"


def test_mathematics_is_mathml_and_a_broken_formula_is_shown_as_typed():
    page = parsed(rendering.markdown(r"$\frac{a}{b} < 1$ and $x^$"))
    assert [part.get_text() for part in page.mfrac.children] == ["a", "b"]
    assert page.math.get_text() == "ab<1"
    assert page.code.string == "x^"


def test_letters_keep_their_style_and_words_in_a_formula_stay_text():
    page = parsed(rendering.markdown(r"$\mathbf w \boldsymbol\mu \mathbb R \text{<b>}$"))
    assert page.math.get_text() == "𝐰𝝁ℝ<b>"


def test_a_pasted_picture_is_kept():
    pasted = {"my plot.png": {"image/png": "AAAA"}}
    cell = new_markdown_cell("![plot](attachment:my%20plot.png)", attachments=pasted)
    assert parsed(rendering.cell(cell)).img["src"] == "data:image/png;base64,AAAA"


def test_a_large_picture_within_the_text_is_kept():
    address = "data:image/png;base64," + "A" * 1_000_000
    page = parsed(rendering.markdown(f"**See** ![plot]({address})"))
    assert page.strong and page.img["src"] == address


def test_a_very_long_answer_is_shown_whole():
    assert parsed(rendering.markdown("word " * 10_000)).get_text().count("word") == 10_000


def test_outputs_read_as_they_did_in_the_notebook():
    saved = [
        new_output("stream", text="10%\r100%\r\ndone\n"),
        new_output("error", ename="E", evalue="", traceback=["\x1b[31mKeyError\x1b[0m: <a>"]),
        new_output("display_data", {"text/html": "<table><tr><td>7</td></tr></table>"}),
        new_output("display_data", {"text/html": "<script></script>", "text/plain": "a chart"}),
    ]
    texts = [output.get_text() for output in parsed(rendering.outputs(saved)).select(".output")]
    assert texts == ["100%\ndone", "KeyError: <a>", "7", "a chart"]


def test_a_flood_of_printing_keeps_its_two_ends():
    page = rendering.text("first\n" + "again\n" * 1_000_000 + "last")
    assert len(page) < 21_000 and "first" in page and "last" in page and "left out" in page


@given(st.lists(st.sampled_from([*"$${}^_\\[]()<>`|*\n a", r"\frac", r"\begin{a}", "```", "!"])))
def test_any_markdown_renders(pieces):
    assert parsed(rendering.markdown("".join(pieces))).div["class"] == ["prose"]
