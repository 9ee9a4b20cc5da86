"""What the learner sees, as plain text and as HTML that suits a light or a dark theme."""

import html
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from IPython.core.getipython import get_ipython
from IPython.display import display

from labkit.exercises.attempt import Trial
from labkit.exercises.repair.locating import Lead
from labkit.exercises.showing import example

Status = Literal["passed", "not attempted", "wrong"]
COLOURS = {"passed": "#009E73", "not attempted": "#888888", "wrong": "#D55E00"}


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
    code: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """Those lines of the code that are marked, counting from 1."""
    folded: dict[str, list[str]] = field(default_factory=dict)
    """Rows that a page shows only when their title is clicked."""

    def __repr__(self) -> str:
        values = [
            f"  {label:>10}: {textwrap.indent(value, ' ' * 14).lstrip()}" if label else value
            for label, value in self.values.items()
        ]
        folded = [f"{title}:\n  " + "\n  ".join(rows) for title, rows in self.folded.items()]
        pieces = [self.heading, *self.sentences, *self._listing(), *values, *folded, self.footer]
        return "\n".join(filter(None, pieces))

    def _listing(self) -> list[str]:
        return [
            f"{'→' if number in self.lines else ' '} {number:>2}  {line}".rstrip()
            for number, line in enumerate(self.code, start=1)
        ]

    def _bundle(self) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        rows = [
            f'<div style="display:flex;gap:1em;margin-top:.3em">'
            f'<span style="flex:0 0 {7 * bool(label)}em;text-align:right">'
            f"{html.escape(label)}</span>"
            f"{_block([value])}</div>"
            for label, value in self.values.items()
        ]
        listing = f'<div style="margin:.6em 0">{_block(self._listing(), self.lines)}</div>'
        folded = [
            f'<details style="margin-top:.3em"><summary style="cursor:pointer;display:list-item">'
            f"{html.escape(title)}</summary>{_block(steps)}</details>"
            for title, steps in self.folded.items()
        ]
        body = [*map(_paragraph, self.sentences), listing * bool(self.code), *rows, *folded]
        body.append(_paragraph(self.footer))
        return (
            f'<div class="mathjax_ignore" style="border-left:4px solid {self.colour};'
            f'background:{self.colour}18;padding:.5em .9em">'
            f"<b>{_marked_up(self.heading)}</b>{''.join(body)}</div>"
        )


class Result(Note):
    """The verdict on an exercise: `.status`, and the `.mistake` and its `.lines` where found."""

    def __init__(
        self, name: str, status: Status, mistake: str | None = None, trials: Sequence[Trial] = ()
    ) -> None:
        self.name, self.status, self.mistake = name, status, mistake
        self.trials = list(trials)
        self.leads: list[Lead] = []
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
            self.sentences = [mistake or "Work this example by hand, and compare."]
            self.values = example(trial) if trial else {}
        if status != "passed":
            self.footer = f'Stuck? Run `hint("{name}")` in a new cell, or `solution("{name}")`.'

    def point_at(self, leads: list[Lead], code: list[str], *, named: bool) -> None:
        """Mark the lines of a repair, and say what to look at unless the mistake's name does."""
        self.leads, self.code = leads, code
        self.lines = sorted({lead.line for lead in leads})
        questions = {
            line: " ".join(dict.fromkeys(lead.question for lead in leads if lead.line == line))
            for line in self.lines
        }
        numbers = in_words([str(line) for line in self.lines])
        self.sentences = [self.mistake] if self.mistake else []
        if len(questions) > 1:
            self.sentences.append(f"Changes at lines {numbers} make it pass.")
            self.sentences += [f"Line {line}: {question}" for line, question in questions.items()]
        else:
            question = "" if named else f" {questions[self.lines[0]]}"
            self.sentences.append(f"A change at line {numbers} makes it pass.{question}")
        self.mistake = self.mistake or leads[0].question

    def __bool__(self) -> bool:
        return self.status == "passed"


def in_words(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _block(rows: list[str], marked: Sequence[int] = ()) -> str:
    mark = '<b style="background:#E69F0055">{}</b>'
    shown = [
        (mark if number in marked else "{}").format(html.escape(row))
        for number, row in enumerate(rows, start=1)
    ]
    return '<pre style="margin:0;overflow-x:auto;background:none">' + "\n".join(shown) + "</pre>"


def _paragraph(text: str) -> str:
    return f'<div style="margin-top:.3em">{_marked_up(text)}</div>' if text else ""


def _marked_up(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text, quote=False))
