"""What an explorer says when its picture cannot speak: that it is busy, or what went wrong."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display

# The browser holds it back for a moment, so that quick work does not make it flash.
WORKING = """
<style>@keyframes labkit-wait { from, to { visibility: hidden } }</style>
<div class="labkit-working" role="status" style="animation: labkit-wait 0.4s; padding: 0.5em 1em;
  position: relative; z-index: 1; background: white; color: black; border: 1px solid grey">
<progress></progress> Working…</div>
"""
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def as_html(sentence: str) -> str:
    """The sentence as text, with whatever stands in backticks as code."""
    text = re.sub("`([^`]*)`", r"<code>\1</code>", html.escape(sentence))
    return sentence and f'<div role="alert" style="line-height: 1.5">{text}</div>'


@contextmanager
def working() -> Iterator[None]:
    """Show a sign of life under the running cell for the length of the block, and leave none."""
    if not hasattr(get_ipython(), "kernel"):
        yield
        return
    sign = widgets.HTML(WORKING)
    view = {WIDGET_VIEW: sign._repr_mimebundle_()[WIDGET_VIEW]}  # no text, for nbval to compare
    place = display(view, raw=True, display_id=True)
    try:
        yield
    finally:
        place.update({}, raw=True)
        sign.close()
