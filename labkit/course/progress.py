"""`labkit progress`: how a learner's exercises stand, lab by lab."""

import itertools
import os
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from labkit.course.finding import Saved, holds_none, notebooks_in
from labkit.course.judge import absent_from, job_for, judging
from labkit.course.matching import makes
from labkit.course.merge import best_copies
from labkit.course.running.jobs import NOT_ATTEMPTED, NOT_JUDGED, PASSED, WRONG, Job, Judgement
from labkit.worked import Lab, labs

MOST_WARDENS = 4  # each imports the libraries for itself


def report(place: Path, *, assignments: bool | None = None) -> Iterator[str]:
    """The lines for every lab in a folder, or for the one in a notebook."""
    found, unreadable = notebooks_in(place)
    if not found and not unreadable:
        raise holds_none(place)
    copies = best_copies(found)
    jobs = [
        job_for(saved.notebook, saved.lab, assignments=assignments, folder=saved.path.parent)
        for _, saved in sorted(copies.items())
    ]
    width = max(len(lab.path.stem) for lab in labs())
    with ExitStack() as stack:
        replies: dict[str, Iterator[Judgement]] = {}
        for batch in _batches([job for job in jobs if job.names], copies):
            judgements = stack.enter_context(judging(batch))
            replies |= {job.lab: judgements for job in batch}
        for lab in [saved.lab for saved in found] if place.is_file() else labs():
            if lab.number in replies:
                summary, *details = _lines(copies[lab.number], next(replies[lab.number]))
            else:
                summary, details = _why_not(lab, place, copies, unreadable), []
            yield f"{lab.path.stem:{width}}  {summary}"
            yield from details
    for path, cause in unreadable.items():
        yield f"{path.name} could not be checked: {cause}"


def _batches(jobs: list[Job], copies: dict[str, Saved]) -> list[list[Job]]:
    """Exercises take less time than imports do, so only assignments are spread over the cores."""
    count = min(os.cpu_count() or 1, MOST_WARDENS)
    turns = itertools.count(1)

    def batch_of(job: Job) -> int:
        saved = copies[job.lab]
        if "labkit.backend" in saved.lab.code[0]:
            return 0  # TensorFlow loads just once, while the other labs run beside it
        parts = [name for name in job.names if name in saved.lab.assignment]
        begun = any(makes(cell, name) for cell in saved.notebook.cells for name in parts)
        return (next(turns) if begun else 1) % count

    batches = defaultdict(list)
    for job in jobs:
        batches[batch_of(job)].append(job)
    return list(batches.values())


def _why_not(lab: Lab, folder: Path, copies: dict[str, Saved], unreadable: dict[Path, str]) -> str:
    if lab.number in copies:
        return "has no exercises"
    if cause := unreadable.pop(folder / lab.path.name, None):
        return f"could not be checked: {cause}"
    return "missing: `labkit start` writes it again"


def _lines(saved: Saved, judgement: Judgement) -> list[str]:
    verdicts = judgement.verdicts
    passed, wrong, waiting, unjudged = (
        [name for name in verdicts if verdicts[name].status == status]
        for status in (PASSED, WRONG, NOT_ATTEMPTED, NOT_JUDGED)
    )
    parts = [f"{len(passed)} of {len(verdicts)} passed"]
    for label, names in {WRONG: wrong, NOT_ATTEMPTED: waiting, NOT_JUDGED: unjudged}.items():
        if names:
            everything = len(names) == len(verdicts) and label != WRONG
            parts.append(f"{label}: {'all' if everything else ', '.join(names)}")
    renamed = f" (in {saved.path.name})" if saved.path.name != saved.lab.path.name else ""
    reasons = defaultdict(list)
    for name in wrong + unjudged:
        # Where the mistake has no name, the example that fails is the reason.
        example = "" if verdicts[name].mistake else verdicts[name].text.partition("\n")[2]
        reasons[example or verdicts[name].reason].append(name)
    details = [f"{', '.join(names)}: {reason}" for reason, names in reasons.items()]
    details += [f"Note: {note}." for note in judgement.notes]
    if absent := absent_from(saved.notebook, waiting):
        details.append(
            f"Your copy lacks {', '.join(absent)}: `labkit update` adds what is missing."
        )
    return ["; ".join(parts) + renamed, *map(_indented, details)]


def _indented(detail: str) -> str:
    lines = [textwrap.fill(line, 92) for line in detail.split("\n")]
    return " " * 4 + "\n".join(lines).replace("\n", "\n" + " " * 8)
