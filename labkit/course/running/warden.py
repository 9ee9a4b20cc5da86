"""The process that watches over notebooks as they run: jobs come in, and judgements go out.

It runs no code of a learner's. It imports the libraries once, and forks a shell for each notebook.
When a statement hangs or ends Python, it starts the notebook again without that statement.
"""

import ast
import gc
import json
import multiprocessing
import os
import sys
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from labkit.course.running.jobs import (
    NOT_ATTEMPTED,
    NOT_JUDGED,
    PASSED,
    STATEMENTS_PER_NOTEBOOK,
    WRONG,
    Job,
    Judgement,
    Verdict,
)
from labkit.course.running.names import IMPORTS
from labkit.course.running.plan import Moment, Step, plan
from labkit.course.running.shell import Orders, first_line, run_orders, shell, verdict_from
from labkit.exercises.catalogue import find_exercise
from labkit.exercises.feedback import Result
from labkit.exercises.reference import right
from labkit.exercises.repair.isolation import FORKS
from labkit.worked import find_lab

TICK = 0.05  # seconds between looks at the shell
NEEDLESS_SHARE = 1 / 12  # of the time limit, for a cell on which no verdict seems to rest
MOST_RESTARTS, MOST_NOTES, LONGEST_EVENT = 30, 10, 2**20
PROCESSES: Any = multiprocessing.get_context("fork" if FORKS else "spawn")


class Ended(Exception):
    """The shell went no further. The text completes "A cell ..."."""


class Watch:
    """One notebook, run as often as it takes."""

    def __init__(self, job: Job) -> None:
        self.job, self.steps = job, plan(job)
        self.skipped: dict[int, str] = {}
        self.notes: dict[str, None] = {}
        self.seconds_left = job.seconds * STATEMENTS_PER_NOTEBOOK

    def judgement(self) -> Judgement:
        if FORKS:
            self.load_libraries()
        verdicts = self.verdicts(self.job.names, mended=[])
        if self.job.marking:
            verdicts |= self.followed_through(verdicts)
        return Judgement(verdicts, list(self.notes)[:MOST_NOTES])

    def load_libraries(self) -> None:
        """Whatever fails here fails again in the shell, where it is reported."""
        gc.disable()  # imports leave little garbage, and TensorFlow's would be searched 1,000 times
        shell()
        for step in self.steps:
            with suppress(Exception):
                if step.sets_up and isinstance(step.node, IMPORTS):
                    exec(compile(ast.Module([step.node], []), "<imports>", "exec"), {})
                for name in step.names.binds.intersection(self.job.names):
                    find_exercise(name)
                    getattr(right, name)
        gc.freeze()
        gc.enable()

    def followed_through(self, verdicts: dict[str, Verdict]) -> dict[str, Verdict]:
        """Make tables and figures again with right functions. `judge` does so for the rest."""
        solutions = find_lab(self.job.lab).solutions
        mended, again = [], []
        for name, verdict in verdicts.items():
            if f"def {name}(" in solutions[name]:
                mended += [name] if verdict.status in (WRONG, NOT_ATTEMPTED) else []
            elif verdict.status == WRONG and mended:
                again.append(name)
        if not again:
            return {}
        for number in [number for number in self.skipped if self.steps[number].needed]:
            if not self.steps[number].judges:  # it may have hung in a function that is now right
                del self.skipped[number]
        second = self.verdicts(again, mended)
        return {name: v for name, v in second.items() if v.status in (PASSED, WRONG)}

    def verdicts(self, names: list[str], mended: list[str]) -> dict[str, Verdict]:
        wanted = {number for number, step in enumerate(self.steps) if step.judges in names}
        found: dict[int, Verdict] = {}
        finished = False
        while not finished and self.seconds_left > 0 and len(self.skipped) < MOST_RESTARTS:
            steps = self.steps[: max(wanted) + 1]
            taken = set(range(len(steps))) - wanted | found.keys()
            finished = self.run(Orders(self.job, steps, self.skipped, taken, mended), found)
        chosen = {}
        for name in names:
            its = [(self.steps[n].moment, found[n]) for n in sorted(found) if self.judges(n, name)]
            chosen[name] = _chosen(its)
        return chosen

    def judges(self, number: int, name: str) -> bool:
        return self.steps[number].judges == name

    def run(self, orders: Orders, found: dict[int, Verdict]) -> bool:
        """Add to `found`, and say whether the run reached its end."""
        events, sender = PROCESSES.Pipe(duplex=False)
        with events, TemporaryDirectory(dir=Path.cwd(), ignore_cleanup_errors=True) as scratch:
            child = PROCESSES.Process(target=run_orders, args=(orders, Path(scratch), sender))
            child.start()
            sender.close()
            self.at, self.spent, cut_short = -1, 0.0, True
            try:
                self.follow(psutil.Process(child.pid), events, found)
                cut_short = False
                return True
            except Ended as ending:
                self.pass_over(str(ending), found)
                return False
            finally:
                with suppress(psutil.Error):
                    for helper in psutil.Process(child.pid).children() if cut_short else ():
                        helper.kill()
                child.kill()
                child.join()

    def follow(self, child: psutil.Process, events: Connection, found: dict[int, Verdict]) -> None:
        used = 0.0
        try:
            while True:
                if not events.poll(TICK):
                    used = self.account(child, used)
                    continue
                event = json.loads(events.recv_bytes(LONGEST_EVENT))
                if "finished" in event:
                    return
                if "step" in event:
                    self.at, self.spent = event["step"], 0.0
                elif "note" in event:
                    self.notes[event["note"][:300]] = None
                else:
                    found[self.at] = Verdict(**event["verdict"])
        except (EOFError, OSError, ValueError, psutil.Error):
            raise Ended("ended Python") from None

    def account(self, child: psutil.Process, used_before: float) -> float:
        """Count work and sleep, but not time spent waiting for a busy machine."""
        with child.oneshot():
            used, memory = sum(child.cpu_times()[:2]), child.memory_info().rss
            asleep = child.status() != psutil.STATUS_RUNNING or not FORKS
        seconds = used - used_before or TICK * asleep
        seconds = max(seconds, TICK) if asleep and FORKS else seconds
        self.spent += seconds
        self.seconds_left -= seconds
        needless = self.at >= 0 and not self.steps[self.at].needed
        limit = self.job.seconds * (NEEDLESS_SHARE if needless else 1)
        if memory > self.job.megabytes * 2**20:
            raise Ended(f"was stopped for using over {self.job.megabytes:,} MB of memory")
        if self.spent > limit or self.seconds_left <= 0:
            raise Ended(f"was stopped after running for {min(self.spent, limit):.3g} seconds")
        return used

    def pass_over(self, ending: str, found: dict[int, Verdict]) -> None:
        if self.at < 0 or self.at in self.skipped:
            self.seconds_left = 0  # another run would end in the same way
            return
        self.skipped[self.at] = ending
        step: Step = self.steps[self.at]
        if step.judges:
            result = Result(step.judges, WRONG, f"When it was checked, it {ending}.")
            found.setdefault(self.at, verdict_from(result))
        else:
            self.notes[f"a cell {ending}, at `{first_line(step)}`"] = None


def _chosen(found: list[tuple[Moment, Verdict]]) -> Verdict:
    """An exercise's verdict, from all those taken in the notebook.

    A pass at any check stands. Where a check finds the work wrong, only a later pass overrules it.
    """
    failed = [i for i, (moment, v) in enumerate(found) if (moment, v.status) == ("check", WRONG)]
    checks = [verdict for moment, verdict in found if moment == "check"]
    others = [v for moment, v in found[max(failed, default=0) :] if moment != "check"]
    if passed := [verdict for verdict in checks + others if verdict.status == PASSED]:
        return passed[0]
    # By the end, a variable may have taken the name: that says little about the work.
    written = [verdict for moment, verdict in found if moment == "definition"]
    candidates = [*checks[::-1], *written[::-1]] or others
    attempted = [verdict for verdict in candidates if verdict.status != NOT_ATTEMPTED]
    unreached = Verdict(NOT_JUDGED, "The notebook ran out of time, or kept ending Python.")
    return [*attempted, *candidates, unreached][0]


if __name__ == "__main__":
    for fields in json.load(sys.stdin):
        print(json.dumps(asdict(Watch(Job(**fields)).judgement())), flush=True)
    os._exit(0)  # TensorFlow would take most of a second to say goodbye
