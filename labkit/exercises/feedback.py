"""What the learner sees, as plain text and as HTML that suits a light or a dark theme."""

import html
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
from IPython.core.getipython import get_ipython
from IPython.display import display

from labkit.exercises.attempt import Trial
from labkit.exercises.calling import Outcome

Status = Literal["passed", "not attempted", "wrong"]
COLOURS = {"passed": "#009E73", "not attempted": "#888888", "wrong": "#D55E00"}
LONGEST_VALUE = 900  # characters


class Shown:
    """Shows itself from any line of a cell, and not again for being the cell's value."""

    _shown_in: int | None = None

    def shown(self) -> Self:
        if shell := get_ipython():
            self._ipython_display_()
            self._shown_in = shell.execution_count
        return self

    def _ipython_display_(self) -> None:
        # Not a cell's result, which nbgrader would try to read as a number of points.
        shell = get_ipython()
        if not shell or self._shown_in != shell.execution_count:
            display(self._bundle(), raw=True)

    def _bundle(self) -> dict[str, str]:
        raise NotImplementedError


@dataclass
class Prose(Shown):
    """Markdown, such as a model answer."""

    data: str

    def _bundle(self) -> dict[str, str]:
        return {"text/plain": self.data, "text/markdown": self.data}


@dataclass(repr=False)
class Note(Shown):
    """A heading, sentences in which `backticks` mark code, and labelled values."""

    heading: str
    sentences: list[str] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    footer: str = ""
    colour: str = "#0072B2"

    def __repr__(self) -> str:
        values = [
            f"  {label:>10}: {textwrap.indent(value, ' ' * 14).lstrip()}" if label else value
            for label, value in self.values.items()
        ]
        return "\n".join(filter(None, [self.heading, *self.sentences, *values, self.footer]))

    def _bundle(self) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        rows = [
            f'<div style="display:flex;gap:1em;margin-top:.3em">'
            f'<span style="flex:0 0 {7 * bool(label)}em;text-align:right">'
            f"{html.escape(label)}</span>"
            '<pre style="margin:0;overflow-x:auto;background:none">'
            f"{html.escape(value)}</pre></div>"
            for label, value in self.values.items()
        ]
        body = [*map(_paragraph, self.sentences), *rows, _paragraph(self.footer)]
        return (
            f'<div class="mathjax_ignore" style="border-left:4px solid {self.colour};'
            f'background:{self.colour}18;padding:.5em .9em">'
            f"<b>{_marked_up(self.heading)}</b>{''.join(body)}</div>"
        )


class Result(Note):
    """The verdict on an exercise: `.status`, and `.mistake` if one was recognised."""

    def __init__(
        self, name: str, status: Status, mistake: str | None = None, trials: Sequence[Trial] = ()
    ) -> None:
        self.name, self.status, self.mistake = name, status, mistake
        self.trials = list(trials)
        self.lines: list[int] = []
        trial = next((trial for trial in trials if not trial.passed), None)
        super().__init__(f"✓ `{name}` passed.", colour=COLOURS[status])
        if status == "not attempted":
            self.heading = f"○ `{name}` is not attempted yet."
            self.sentences = [
                "Put your code in place of `raise NotImplementedError`, run that cell, "
                "and check again."
            ]
        elif status == "wrong":
            self.heading = f"✗ `{name}` is not right yet."
            self.sentences = [mistake] if mistake else [_unrecognised(trial)] if trial else []
            self.values = _example(trial) if trial else {}
        if status != "passed":
            self.footer = f'Stuck? Run `hint("{name}")` in a new cell, or `solution("{name}")`.'

    def __bool__(self) -> bool:
        return self.status == "passed"


def _unrecognised(trial: Trial) -> str:
    advice = "This is not a mistake that the check knows. Work this example by hand, and compare."
    wrong = [f"`{name}`" for name in trial.wrong_parts if name]
    return f"What differs: {', '.join(wrong)}. {advice}" if wrong else advice


def _example(trial: Trial) -> dict[str, str]:
    values = {name: _shown(value) for name, value in trial.given.items()}
    if trial.got.printed:
        values["it printed"] = _shortened(trial.got.printed.rstrip())
    for name, after in zip(trial.given, trial.got.arguments):
        if name in trial.modified:
            values[f"{name} after"] = _shown(after)
    parts = trial.exercise.parts
    return {
        **values,
        "you gave": _ending(trial.got, parts),
        "expected": _ending(trial.expected, parts),
    }


def _ending(outcome: Outcome, parts: Any) -> str:
    if outcome.stopped:
        return "no answer: it was still running"
    if outcome.error:
        return _shortened(f"{type(outcome.error).__name__}: {outcome.error}")
    if isinstance(outcome.value, tuple) and len(outcome.value) == len(parts):
        return _shown(dict(zip(parts, outcome.value)))
    return _shown(outcome.value)


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(_hanging(f"{key} = ", _shown(part)) for key, part in value.items())
    if isinstance(value, np.ndarray):
        tiny = value.dtype.kind == "f" and bool(((value != 0) & (abs(value) < 1e-30)).any())
        text = np.array2string(
            value, precision=4, suppress_small=not tiny, separator=", ", threshold=80
        )
        return _shortened(text + ("  (uint8)" if value.dtype == np.uint8 else ""))
    if isinstance(value, list | tuple):
        items = [_shown(item) for item in value]
        inside = (",\n" if any("\n" in item for item in items) else ", ").join(items)
        opening, closing = "[]" if isinstance(value, list) else "()"
        return _shortened(_hanging(opening, inside) + closing)
    if isinstance(value, np.generic):
        value = value.item()
    return repr(float(f"{value:.6g}")) if isinstance(value, float) else _shortened(repr(value))


def _hanging(label: str, text: str) -> str:
    return label + text.replace("\n", "\n" + " " * len(label))


def _shortened(text: str) -> str:
    start = "\n".join(text[:LONGEST_VALUE].split("\n")[:20])
    return text if start == text else start + " ..."


def _paragraph(text: str) -> str:
    return f'<div style="margin-top:.3em">{_marked_up(text)}</div>' if text else ""


def _marked_up(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))
