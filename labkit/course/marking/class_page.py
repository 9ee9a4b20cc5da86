"""The lecturer's page: what needs a look, which exercises were hard, and what went wrong."""

from collections import Counter, defaultdict
from html import escape
from statistics import median
from urllib.parse import quote

from labkit.course import rendering
from labkit.course.marking import pages
from labkit.course.marking.mistakes import Mistake, ranked
from labkit.course.marking.pages import SIGNS, counted, sentence, style_of
from labkit.course.marking.sheets import figure
from labkit.course.marking.work import Work
from labkit.course.running.jobs import NOT_ATTEMPTED, PASSED, STATUSES, WRONG
from labkit.worked import Lab, labs

MOST_NAMES = 40


def class_page(works: list[Work], feedback: dict[str, str]) -> str:
    """`feedback` has the address of each student's page."""
    page = _ClassPage(feedback)
    read = defaultdict(list)
    for work in works:
        if work.file and work.lab:
            read[work.lab.number].append(work)
    # A stray notebook of another lab must not come before the lab that was set.
    taught = sorted((lab for lab in labs() if read[lab.number]), key=lambda x: -len(read[x.number]))
    unmarked = sum(work.unmarked for work in works)
    waiting = f"{counted(unmarked, 'written answer')} to mark in <code>answers.csv</code>."
    body = [
        "<h1>How the class did</h1>",
        f"<p>{counted(len(feedback), 'student')}. {waiting if unmarked else ''}</p>",
        _overview([(lab, read[lab.number]) for lab in taught]) if len(taught) > 1 else "",
        pages.notice(map(sentence, filter(None, [without_assignment(works)]))),
        page.attention("Without a mark", [work for work in works if work.points is None]),
        *(page.lab(lab, read[lab.number]) for lab in taught),
    ]
    return rendering.page("How the class did", f"<main>{''.join(body)}</main>", pages.STYLE)


def without_assignment(works: list[Work]) -> str:
    lacking = sum(work.lacks_assignment for work in works)
    advice = "It counts for everyone: if you did not set it, add `--no-assignments`."
    return f"The assignment is missing from {counted(lacking, 'notebook')}. {advice}" * (
        lacking > 0
    )


def _overview(taught: list[tuple[Lab, list[Work]]]) -> str:
    rows = []
    for lab, works in taught:
        wrong = Counter(n for w in works for n, v in w.verdicts.items() if v.status == WRONG)
        worst = "".join(f"<code>{name}</code> ({count})" for name, count in wrong.most_common(1))
        rows.append(
            f'<tr><td><a href="#lab{lab.number}">{escape(lab.title)}</a>'
            f"<td class=number>{len(works)}<td class=number>{_median(works)}<td>{worst}"
        )
    heads = "<th>Lab<th>Handed in<th>Median passed<th>Most often wrong"
    return f"<div class=scroll><table><tr>{heads}{''.join(rows)}</table></div>"


class _ClassPage:
    def __init__(self, feedback: dict[str, str]) -> None:
        self.feedback = feedback

    def link(self, work: Work, text: str = "", exercise: str = "") -> str:
        address = quote(self.feedback[work.student]) + (exercise and f"#{exercise}")
        return f'<a href="{address}">{escape(text or work.student)}</a>'

    def names(self, works: list[Work], exercise: str = "") -> str:
        links = [self.link(work, exercise=exercise) for work in works[:MOST_NAMES]]
        more = len(works) - len(links)
        return " · ".join(links) + (f" and {more} more" if more else "")

    def attention(self, heading: str, works: list[Work]) -> str:
        noted = defaultdict(list)
        for work in works:
            for note in work.notes:
                noted[note].append(work)
        items = [f"{self.names(its)}: {sentence(note)}" for note, its in noted.items()]
        return f"<h3>{heading}</h3>{pages.notice(items)}" if items else ""

    def lab(self, lab: Lab, works: list[Work]) -> str:
        names = list(works[0].verdicts)
        mistakes = ranked(works)
        shown = [self.mistake(m, works, rank) for rank, m in enumerate(mistakes)]
        return "".join(
            [
                f'<h2 id="lab{lab.number}">{escape(lab.title)}</h2>',
                _summary(works),
                f"<h3>Pass rates</h3>{_rates(lab, names, works, mistakes)}",
                "<h3>Mistakes, the commonest first</h3>",
                "<p class=muted>Each exercise is judged with right versions of the earlier ones, "
                "so a slip is counted only where it was made.</p>",
                "".join(shown) or "<p>Nobody got an exercise wrong.</p>",
                self.attention("Notes", [work for work in works if work.points is not None]),
                _questions(lab, works),
                f"<h3>Students</h3>{self.grid(names, works)}",
            ]
        )

    def mistake(self, mistake: Mistake, works: list[Work], rank: int) -> str:
        name, example = mistake.exercise, mistake.example
        return (
            f'<details class=mistake id="{name}-{rank}"{" open" * (rank == 0)}><summary>'
            f"<span class=count><b>{len(mistake.made_by)}</b> of {len(works)}</span>"
            f"<span><code class=exercise>{name}</code>{sentence(example.reason)}</span></summary>"
            f"<div>{pages.diagnosis(example)}<details><summary class=who>Who made it</summary>"
            f"<p>{self.names(mistake.made_by, name)}</p></details></div></details>"
        )

    def grid(self, names: list[str], works: list[Work]) -> str:
        def cell(work: Work, name: str) -> str:
            verdict = work.verdicts[name]
            sign = SIGNS[verdict.status]
            title = escape(f"{name}: {verdict.reason or verdict.status}")
            shown = self.link(work, sign, name) if verdict.status == WRONG else sign
            return f'<td class="status {style_of(verdict.status)}" title="{title}">{shown}'

        heads = "".join(f"<th class=exercise><code>{name}</code>" for name in names)
        rows = "".join(
            f"<tr><td>{self.link(work)}{''.join(cell(work, name) for name in names)}"
            f"<td class=number>{figure(work.points) or '?'} / {figure(work.out_of)}"
            f"<td class=number>{work.unmarked or ''}"
            for work in sorted(works, key=_passed)
        )
        return (
            "<p class=muted>Those who may need help come first. A ✗ leads to its diagnosis.</p>"
            f"<div class=scroll><table class=grid><tr><th>Student{heads}<th class=number>Points"
            f"<th class=number>Answers<br>to mark{rows}</table></div>"
        )


def _passed(work: Work) -> int:
    return sum(verdict.status == PASSED for verdict in work.verdicts.values())


def _median(works: list[Work]) -> str:
    return f"{median(map(_passed, works)):g} of {len(works[0].verdicts)}"


def _summary(works: list[Work]) -> str:
    most, counts = len(works[0].verdicts), Counter(map(_passed, works))
    bars = "".join(
        f'<div>{counts[n] or ""}<i style="height:{3 * counts[n] / max(counts.values()):.2f}rem">'
        f"</i>{n}</div>"
        for n in range(most + 1)
    )
    return (
        f"<div class=facts><div><b>{len(works)}</b>handed it in</div>"
        f"<div><b>{_median(works)}</b>exercises passed, the median</div>"
        f"<div><b>{counts[most]}</b>passed them all</div>"
        f"<div><div class=histogram>{bars}</div>students, by exercises passed</div></div>"
    )


def _rates(lab: Lab, names: list[str], works: list[Work], mistakes: list[Mistake]) -> str:
    rows = []
    for name in names:
        counts = Counter(work.verdicts[name].status for work in works)
        bar = "".join(
            f'<span class={style_of(status)} style="flex:{count}" title="{count} {status}"></span>'
            for status in STATUSES
            if (count := counts[status])
        )
        rank = next((i for i, mistake in enumerate(mistakes) if mistake.exercise == name), None)
        wrong = "" if rank is None else f'<a href="#{name}-{rank}">{counts[WRONG]}</a>'
        if [name] == [each for each in names if each in lab.assignment][:1]:
            rows.append("<tr><th colspan=5>The assignment")
        rows.append(
            f"<tr><td><code>{name}</code><td><div class=bar>{bar}</div>"
            f"<td class=number><b>{counts[PASSED] / counts.total():.0%}</b>"
            f"<td class=number>{wrong}<td class=number>{counts[NOT_ATTEMPTED] or ''}"
        )
    heads = "".join(f"<th class=number>{pages.status(status)}" for status in STATUSES[:3])
    table = f"<table class=rates><tr><th>Exercise<th>{heads}{''.join(rows)}</table>"
    return f"<div class=scroll>{table}</div>"


def _questions(lab: Lab, works: list[Work]) -> str:
    rows = []
    for answers in zip(*(work.answers for work in works)):
        number, out_of = answers[0].number, answers[0].out_of
        asked = rendering.markdown(lab.questions.get(number, number).partition("**Rubric**")[0])
        marks = [answer.mark for answer in answers if answer.mark is not None]
        mean = f"{sum(marks) / len(marks):.2g}" if marks else ""
        cells = [sum(bool(answer.text) for answer in answers), len(marks), mean, figure(out_of)]
        rows.append(f"<tr><td>{asked}" + "".join(f"<td class=number>{cell}" for cell in cells))
    heads = "<th>Question<th>Answered<th>Marked<th>Mean mark<th>Out of"
    table = f"<div class=scroll><table class=asked><tr>{heads}{''.join(rows)}</table></div>"
    return f"<h3>Written answers</h3>{table}" if rows else ""
