"""What goes to the judging process, and what comes back."""

from dataclasses import dataclass, field
from typing import Final

PASSED: Final = "passed"
WRONG: Final = "wrong"
NOT_ATTEMPTED: Final = "not attempted"
NOT_JUDGED: Final = "not judged"
STATUSES = (PASSED, WRONG, NOT_ATTEMPTED, NOT_JUDGED)

SECONDS, MEGABYTES = 120, 4096
# A notebook may take this many times as long as one of its statements.
STATEMENTS_PER_NOTEBOOK = 10


@dataclass(frozen=True)
class Job:
    lab: str
    names: list[str]
    cells: list[tuple[str, bool]]
    """Each code cell's source, and whether it is the course's own, untouched."""
    marking: bool = False
    folder: str | None = None
    """Where the files are that lay beside the notebook."""
    seconds: float = SECONDS
    megabytes: int = MEGABYTES


@dataclass(frozen=True)
class Verdict:
    """Its text comes from a process that ran the learner's code, so it is never trusted as HTML."""

    status: str
    """One of `check`'s, or "not judged" where the work could not be given a verdict."""
    mistake: str = ""
    text: str = ""
    """All that `check` shows."""
    html: str = ""
    code: str = ""
    """What the learner wrote for it."""

    @property
    def reason(self) -> str:
        unknown = "Its result differs from the expected one, in a way that the check cannot name."
        return self.mistake or (unknown if self.status == WRONG else "")


@dataclass
class Judgement:
    verdicts: dict[str, Verdict]
    notes: list[str] = field(default_factory=list)
    """What else befell the notebook, such as a cell that had to be stopped."""
