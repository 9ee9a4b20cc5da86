"""A student's page of feedback, and the pieces that the lecturer's page shares with it."""

import re
from collections.abc import Iterable
from hashlib import sha256
from html import escape
from pathlib import Path

from labkit.course import rendering
from labkit.course.marking.sheets import figure
from labkit.course.marking.work import Work, Written
from labkit.course.running.jobs import NOT_ATTEMPTED, NOT_JUDGED, PASSED, WRONG, Verdict

STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
SIGNS = {PASSED: "✓", WRONG: "✗", NOT_ATTEMPTED: "○", NOT_JUDGED: "?"}


def page_names(students: Iterable[str]) -> dict[str, str]:
    """A file name for each student, safe on any system, and unlike the rest in any case."""
    names, taken = {}, {"con", "prn", "aux", "nul"}
    for student in students:
        name = re.sub(r"[^\w-]+", "_", student).strip("_-")[:50]
        if not name or name.casefold() in taken:
            name += "-" + sha256(student.encode(errors="replace")).hexdigest()[:8]
        taken.add(name.casefold())
        names[student] = f"{name}.html"
    return names


def feedback_page(student: str, works: list[Work]) -> str:
    body = f"<h1>Feedback for {escape(student)}</h1>" + "".join(map(_lab, works))
    return rendering.page(f"Feedback for {student}", f"<main>{body}</main>", STYLE)


def _lab(work: Work) -> str:
    title = f"<h2>{escape(work.lab.title)}</h2>" if work.lab else ""
    notes = notice(sentence(note) for note in work.notes)
    if not work.file:
        return f"{title}<p><b>This has no mark yet.</b> Please speak to your lecturer.</p>{notes}"
    score = f"{figure(work.points)} of {figure(work.out_of)} points"
    score = "No mark yet" if work.points is None else score
    waiting = f", with {counted(work.unmarked, 'written answer')} still to be marked"
    rows = "".join(
        f"<tr><td>{_name(name, verdict)}<td>{status(verdict.status)}<td class=number>"
        f"{figure(points * (verdict.status == PASSED))} / {figure(points)}"
        for (name, verdict), points in zip(work.verdicts.items(), work.exercise_points.values())
    )
    shown = [
        f'<h3 id="{name}"><code>{name}</code> {status(verdict.status)}</h3>'
        + (diagnosis(verdict) if verdict.status != PASSED else "")
        + work.outputs.get(name, "")
        for name, verdict in work.verdicts.items()
        if verdict.status in (WRONG, NOT_JUDGED) or work.outputs.get(name)
    ]
    return (
        f"{title}<p><b>{score}</b>{waiting if work.unmarked else ''}. "
        f"<span class=muted>From {escape(work.file)}.</span></p>{notes}<table>{rows}</table>"
        + "".join([*shown, *map(_answer, work.answers)])
    )


def _name(name: str, verdict: Verdict) -> str:
    code = f"<code>{name}</code>"
    return f'<a href="#{name}">{code}</a>' if verdict.status == WRONG else code


def _answer(answer: Written) -> str:
    mark = 0 if answer.mark is None and not answer.text else answer.mark
    score = "not marked yet" if mark is None else f"{figure(mark)} / {figure(answer.out_of)}"
    text = rendering.markdown(answer.text or "*No answer was found.*")
    comment = f"<p class=comment><b>Your marker says:</b> {escape(answer.comment)}</p>"
    return (
        f"<h3>Question {answer.number} <span class=muted>· {score}</span></h3>"
        f"{rendering.markdown(answer.question)}<div class=answer>{text}</div>"
        + (comment if answer.comment.strip() else "")
    )


def diagnosis(verdict: Verdict) -> str:
    """The student's code, and what `check` says of it."""
    shown = {"output_type": "display_data", "data": {"text/html": verdict.html}}
    said = rendering.outputs([shown]) or f"<p>{sentence(verdict.reason)}</p>"
    is_listed = re.search(r"(?m)^[→ ] +\d+  def ", verdict.text)  # `check` shows the code itself
    return (rendering.code(verdict.code) if verdict.code and not is_listed else "") + said


def status(name: str) -> str:
    return f'<span class="status {style_of(name)}">{SIGNS[name]} {name}</span>'


def style_of(status: str) -> str:
    return status.replace(" ", "-")


def notice(items: Iterable[str]) -> str:
    listed = "".join(f"<li>{item}" for item in items)
    return f"<div class=notice><ul>{listed}</ul></div>" if listed else ""


def sentence(text: str) -> str:
    """Text as HTML, in which `backticks` mark code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
