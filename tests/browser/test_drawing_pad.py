"""Real strokes on the drawing pad, with a mouse and with a finger."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from labkit.course.refresh import KERNEL
from tests.browser.driving import chromium_page, open_notebook, run_all, serving

# The caption is part of the picture, so a label repeats it where the test can read it.
CELL = """
from ipywidgets import Label, VBox
from labkit.explorers.lab05 import explore_drawing

explorer = explore_drawing()
pad, label = explorer.controls["strokes"], Label().add_class("caption")

def repeat_caption(change):
    label.value = f"{len(pad.value)} strokes: {explorer.caption.get_text()}"

pad.observe(repeat_caption, "value")
VBox([explorer, label])
"""


def on_page(pad, points):
    box = pad.bounding_box()
    return [
        {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]} for x, y in points
    ]


def draw_with_mouse(pad, *points):
    first, *rest = on_page(pad, points)
    pad.page.mouse.move(**first)
    pad.page.mouse.down()
    for point in rest:
        pad.page.mouse.move(**point, steps=4)
    pad.page.mouse.up()


def draw_with_finger(pad, *points):
    first, *rest = on_page(pad, points)
    browser = pad.page.context.new_cdp_session(pad.page)
    touches = [("touchStart", [first]), *(("touchMove", [each]) for each in rest), ("touchEnd", [])]
    for kind, fingers in touches:
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def has_ink(pad):
    return pad.evaluate(
        "pad => pad.getContext('2d').getImageData(0, 0, pad.width, pad.height).data.some(Boolean)"
    )


def test_digits_drawn_with_a_mouse_and_a_finger_are_read(tmp_path):
    notebook = new_notebook(cells=[new_code_cell(CELL)], metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "pad.ipynb")
    with serving("start", tmp_path) as address, chromium_page() as page:
        open_notebook(page, address, "pad.ipynb")
        run_all(page)
        pad, caption = page.locator(".labkit-pad"), page.locator(".caption")

        draw_with_mouse(pad, (0.1, 0.1), (0.4, 0.1))  # small, in a corner, and over the example
        draw_with_mouse(pad, (0.4, 0.1), (0.22, 0.5))
        expect(caption).to_contain_text("2 strokes: read as 7")
        assert has_ink(pad)

        draw_with_mouse(pad, (0.9, 0.9))  # a click is no part of the digit
        draw_with_mouse(pad, (0.22, 0.5), (0.2, 0.56))
        expect(caption).to_contain_text("3 strokes: read as 7")

        page.get_by_role("button", name="Clear", exact=True).click()
        expect(caption).to_contain_text("0 strokes: draw a digit")
        assert not has_ink(pad)

        draw_with_finger(pad, (0.52, 0.1), (0.5, 0.5), (0.48, 1.2))  # which runs off the pad
        expect(caption).to_contain_text("1 strokes: read as 1")
