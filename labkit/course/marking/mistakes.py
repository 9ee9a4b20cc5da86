"""A class's mistakes, gathered so that students who made the same one are counted together."""

import re
from collections import defaultdict
from dataclasses import dataclass

from labkit.course.marking.work import Work
from labkit.course.running.jobs import WRONG, Verdict


@dataclass(frozen=True)
class Mistake:
    exercise: str
    made_by: list[Work]

    @property
    def example(self) -> Verdict:
        """The shortest, which is the easiest to show in a lecture."""
        verdicts = (work.verdicts[self.exercise] for work in self.made_by)
        return min(verdicts, key=lambda verdict: len(verdict.code) or 10**9)


def ranked(works: list[Work]) -> list[Mistake]:
    """The commonest first, and then in the lab's order."""
    groups = defaultdict(list)
    for name in works[0].verdicts:
        for work in works:
            if (verdict := work.verdicts[name]).status == WRONG:
                groups[name, _kind(verdict)].append(work)
    mistakes = [Mistake(name, made_by) for (name, _), made_by in groups.items()]
    return sorted(mistakes, key=lambda mistake: -len(mistake.made_by))


def _kind(verdict: Verdict) -> str:
    """The diagnosis, less what is one student's own: their lines, names and numbers."""
    if not verdict.mistake:  # the same wrong result on the same example is one mistake
        return verdict.text.partition("you gave:")[2] or verdict.text
    lines = {line.strip() for line in verdict.code.splitlines()}
    words = re.sub("`([^`]+)`", lambda span: "" if span[1] in lines else span[0], verdict.mistake)
    words = re.sub(r"name '\w+'", "", words)
    # Results of an experiment differ from student to student. A factor of 2 or 0.5 does not.
    return re.sub(r"\d+\.\d{2,}(e-?\d+)?", "", words)
