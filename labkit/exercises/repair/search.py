"""A best-first search through edits, the likeliest and the most promising first."""

import ast
import heapq
import linecache
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, count

from labkit.exercises.attempt import Trial, solved_cases, try_case
from labkit.exercises.earlier import functions_before
from labkit.exercises.exercise import Exercise, Function, Namespace
from labkit.exercises.inspecting import Source, globals_read, parameters, source_of
from labkit.exercises.reference import right
from labkit.exercises.repair.edit import Edit, applied, changes_of
from labkit.exercises.repair.expressions import expression_edits
from labkit.exercises.repair.nearness import nearness
from labkit.exercises.repair.statements import statement_edits
from labkit.exercises.repair.survey import EDITED, LineHook, Survey
from labkit.exercises.watching import Budget, Watch

MOST_EDITS = 4
EACH_EDIT = 2  # fewer slips are likelier than more
PULL = 18  # the cost that is forgiven for coming all the way from wrong to right

Edits = tuple[Edit, ...]


@dataclass
class Version:
    """The function after some edits, which is still wrong."""

    edits: Edits
    priority: float
    trials: list[Trial] = field(default_factory=list)
    """Empty until it has looked promising enough to be tried on every case."""
    untried: Iterator[Edit] | None = None
    next_edit: Edit | None = None
    base: float = 0

    @property
    def failure(self) -> Trial:
        return next(trial for trial in self.trials if not trial.passed)


def tools_for(name: str, namespace: Namespace) -> Namespace:
    """The notebook's functions that a missing step might call."""
    names = sorted({*functions_before(name), *globals_read(getattr(right, name))} - {name})
    return {each: namespace[each] for each in names if callable(namespace.get(each))}


def edits_of(survey: Survey) -> list[Edit]:
    return sorted([*statement_edits(survey), *expression_edits(survey)], key=lambda e: e.cost)


class Search:
    """It edits the tree and runs in the namespace that it is given, so give it copies."""

    def __init__(self, exercise: Exercise, source: Source, namespace: Namespace) -> None:
        self.tree, self.namespace = source.tree, namespace
        self.tree.decorator_list = []
        linecache.cache[EDITED] = (0, None, [f"{line}\n" for line in source.lines], EDITED)
        tools = tools_for(exercise.name, namespace).items()
        self.tools = [n for n, tool in tools if getattr(tool, "nin", len(parameters(tool))) == 1]
        self.shown, self.every = solved_cases(exercise), solved_cases(exercise, fresh=True)
        worked = source_of(getattr(right, exercise.name))
        numbers = (getattr(node, "value", None) for node in ast.walk(worked.tree)) if worked else ()
        self.constants = sorted({str(n) for n in numbers if type(n) in (int, float)})
        self.usual: dict[Trial, int] = {}
        self.queue: list[tuple[float, int, Version]] = []
        self.order = count()
        self.best: Edits = ()

    def run(self, seconds: float) -> Edits:
        """Edits that make the function pass every case, and fresh ones; or none."""
        self.deadline = time.thread_time() + seconds
        root = Version((), 0, self.try_all((), self.shown))
        if all(trial.passed for trial in root.trials):
            root.trials = self.try_all((), self.every)
        if all(trial.passed for trial in root.trials):
            return ()
        # An edit can make a loop endless, so each run gets little more than the learner's own took.
        self.usual = {t.case: t.got.watch.lines for t in root.trials if not t.got.error}
        self.seen = {_behaviour(root.trials)}
        self.start = nearness(root.trials[: len(self.shown)])
        self.failure = root.failure
        # One edit is the likeliest repair, and the surest sign of the line: all those go first.
        for edit in edits_of(self.survey((), root.failure)):
            if time.thread_time() > self.deadline:
                return ()
            if self._try(root, edit):
                return (edit,)
        return self._combine()

    def _combine(self) -> Edits:
        """Nearness can mislead, so following it takes turns with plainly trying likely pairs."""
        spent = {self._pairs([entry[-1] for entry in self.queue]): 0.0, self._following(): 0.0}
        while spent and (start := time.thread_time()) < self.deadline:
            way = min(spent, key=spent.__getitem__)
            if (repair := next(way, None)) is None:
                del spent[way]
                continue
            spent[way] += time.thread_time() - start
            if repair:  # Two wrongs can make a right, so look a little longer for a likelier one.
                self.best = self._needed(repair)
                self.deadline = min(self.deadline, time.thread_time() + 0.05 * _cost(self.best))
        return self.best

    def _pairs(self, singles: list[Version]) -> Iterator[Edits]:
        """Try two edits that each change the result. It yields after every try."""
        ranked = sorted((_cost(v.edits) + v.priority, n, v.edits) for n, v in enumerate(singles))
        pairs = sorted(combinations(ranked[:150], 2), key=lambda pair: pair[0][0] + pair[1][0])
        for (*_, first), (*_, second) in pairs:
            edits = first + second
            slots = [(id(holder), key) for (holder, key), _ in changes_of(edits)]
            if len(set(slots)) == len(slots) and self._is_likelier(edits):
                passed = any(trial.passed for trial in self.try_all(edits, [self.failure]))
                yield edits if passed and self.is_repair(edits) else ()

    def _following(self) -> Iterator[Edits]:
        """Build on the most promising version so far. It yields after every step."""
        while self.queue:
            version = heapq.heappop(self.queue)[-1]
            edits = (*version.edits, version.next_edit) if version.next_edit else version.edits
            if not self._is_likelier(edits):
                continue
            if not version.trials:
                self._measure(version)
                yield ()
                continue
            if version.untried is None:
                version.base = version.priority
                version.untried = iter(self._edits_after(version))
            yield edits if version.next_edit and self._try(version, version.next_edit) else ()
            version.next_edit = next(version.untried, None)
            if version.next_edit:
                version.priority = version.base + version.next_edit.cost
                self._queue(version)

    def _is_likelier(self, edits: Edits) -> bool:
        return not self.best or _cost(edits) < _cost(self.best)

    def _edits_after(self, version: Version) -> list[Edit]:
        survey = self.survey(version.edits, version.failure)
        with applied(changes_of(version.edits)):
            return edits_of(survey)

    def survey(self, edits: Edits, case: Trial) -> Survey:
        def run(extra: Namespace, hook: LineHook) -> None:
            self.namespace |= extra
            if function := self.compiled(()):
                try_case(case, function, self._watch(case, hook))

        with applied(changes_of(edits)):
            return Survey(self.tree, self.tools, self.constants).take(run)

    def compiled(self, edits: Edits) -> Function | None:
        try:
            with applied(changes_of(edits)):
                exec(compile(ast.Module([self.tree], []), EDITED, "exec"), self.namespace)
        except Exception:  # as when `break` has moved out of its loop
            return None
        return self.namespace[self.tree.name]

    def try_all(self, edits: Edits, cases: Sequence[Trial]) -> list[Trial]:
        function = self.compiled(edits)
        return [try_case(case, function, self._watch(case)) for case in cases] if function else []

    def is_repair(self, edits: Edits) -> bool:
        function = self.compiled(edits)
        watches = (Watch(Budget(300_000, seconds=0.5)) for _ in self.every)
        trials = (try_case(case, function, w) for case, w in zip(self.every, watches) if function)
        return function is not None and all(trial.passed for trial in trials)

    def _watch(self, case: Trial, hook: LineHook | None = None) -> Watch:
        lines = 2000 + 8 * self.usual.get(case.case, 3000 if self.usual else 10_000)
        return Watch(Budget(lines, seconds=0.1, megabytes=64), hook)

    def _try(self, parent: Version, edit: Edit) -> bool:
        """Whether this edit finishes the repair. If it only helps, it is kept to build on."""
        edits, failure = (*parent.edits, edit), parent.failure
        for trial in self.try_all(edits, [failure]):
            if trial.passed and self.is_repair(edits):
                return True
            crashes_sooner = trial.got.error and not (
                failure.got.error and trial.got.watch.lines > failure.got.watch.lines
            )
            if len(edits) == MOST_EDITS or crashes_sooner or trial.got.stopped:
                return False
            if _behaviour([trial]) != _behaviour([failure]):
                gain = max(nearness([trial]) - nearness([failure]), 0)
                self._queue(Version(edits, parent.base + _cost([edit]) - PULL * gain))
        return False

    def _measure(self, version: Version) -> None:
        version.trials = self.try_all(version.edits, self.shown)
        behaviour = _behaviour(version.trials)
        if behaviour not in self.seen and not all(trial.passed for trial in version.trials):
            self.seen.add(behaviour)
            gain = (nearness(version.trials) - self.start) / (1.2 - self.start)
            version.priority = _cost(version.edits) - PULL * gain
            self._queue(version)

    def _queue(self, version: Version) -> None:
        # Measuring and surveying cost as much as many tries, so they wait their turn a little.
        delay = 0 if version.untried else 2.5
        heapq.heappush(self.queue, (version.priority + delay, next(self.order), version))

    def _needed(self, edits: Edits) -> Edits:
        for edit in edits:
            if self.is_repair(rest := tuple(each for each in edits if each is not edit)):
                return self._needed(rest)
        return edits


def _cost(edits: Sequence[Edit]) -> float:
    return sum(edit.cost + EACH_EDIT for edit in edits)


def _behaviour(trials: Sequence[Trial]) -> tuple[object, ...]:
    def plain(value: object) -> object:
        if isinstance(value, tuple):
            return tuple(map(plain, value))
        return value.tobytes() if hasattr(value, "tobytes") else repr(value)

    return tuple((trial.passed, plain(trial.got.value), repr(trial.got.error)) for trial in trials)
