"""The process that runs a plan in IPython, and reports each step and verdict to the warden."""

import ast
import json
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from itertools import groupby
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
from traitlets.config import Config

from labkit.course.running.guard import Refused, confine_to, copy_surroundings
from labkit.course.running.jobs import NOT_ATTEMPTED, NOT_JUDGED, PASSED, WRONG, Job, Verdict
from labkit.course.running.names import DEFINITIONS
from labkit.course.running.plan import Step
from labkit.exercises.checker import judge
from labkit.exercises.feedback import Result
from labkit.exercises.reference import right

LARGEST_FILE = 200 * 2**20
LONGEST_TEXT = 20_000
# The verdicts rest on these, so marking undoes any change that a notebook makes to them.
TRUSTED = ("labkit.exercises", "labkit_checks", "numpy.testing", "numpy.linalg")


class QuietShell(InteractiveShell):
    """IPython as JupyterLab has it, but with nobody watching."""

    around_statements: Callable[[Callable[[ast.stmt], Any]], Any] | None = None

    async def run_ast_nodes(  # type: ignore[override]
        self, nodes: list[ast.stmt], cell_name: str, **options: Any
    ) -> bool:
        """The cell that `Run` started has its statements chosen there. A nested one runs whole."""
        run, around = super().run_ast_nodes, self.around_statements
        self.around_statements = None
        if around is None:
            return await run(nodes, cell_name, **options)

        async def run_one(node: ast.stmt) -> BaseException | None:
            result = ExecutionResult(None)
            await run([node], cell_name, **options | {"result": result})
            return result.error_before_exec or result.error_in_exec

        await around(run_one)
        return False

    def _ignore(self, *_arguments: Any, **_options: Any) -> None:
        pass

    # `exit()` ends nothing, and `!pip install` or `!labkit progress` is not run again.
    ask_exit = system = showtraceback = showsyntaxerror = enable_gui = _ignore

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")


@cache
def shell() -> QuietShell:
    made = QuietShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    formatter: Any = made.display_formatter
    formatter.format = lambda *_, **__: ({}, {})  # drawing a figure is slow
    return made


@dataclass(frozen=True)
class Orders:
    job: Job
    steps: list[Step]
    skipped: dict[int, str]
    """The steps that ended an earlier run, and how."""
    taken: set[int]
    """The verdicts that are known already, or not wanted."""
    mended: list[str]
    """The functions to replace by right ones, so that what is built on them can earn marks."""


def run_orders(orders: Orders, scratch: Path, warden: Connection) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the user's own limit is lower
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE,) * 2)
    folder = orders.job.folder
    os.chdir(copy_surroundings(Path(folder) if folder else None, scratch))
    sys.path.append(str(Path.cwd()))
    tempfile.tempdir = str(scratch)
    run = Run(orders, warden)
    confine_to(scratch.parent)
    leave = os._exit
    run.all_cells()
    leave(0)  # the learner's threads and exit handlers are not waited for


class Run:
    def __init__(self, orders: Orders, warden: Connection) -> None:
        self.orders, self.warden, self.namespace = orders, warden, shell().user_ns
        self.passed: set[str] = set()
        self.code: dict[str, str] = {}
        self.troubles: dict[str, str] = {}
        self.is_given: dict[str, bool] = {}
        self.mended = {name: getattr(right, name) for name in orders.mended}
        self.trusted = _trusted_functions() if orders.job.marking else []

    def tell(self, **event: Any) -> None:
        self.warden.send_bytes(json.dumps(event).encode())

    def all_cells(self) -> None:
        for _, cell in groupby(enumerate(self.orders.steps), lambda pair: pair[1].cell):
            self.cell(list(cell))
        self.tell(finished=True)

    def cell(self, steps: list[tuple[int, Step]]) -> None:
        number, first = steps[0]
        if first.node:
            shell().around_statements = lambda run: self.statements(steps, run)
            self.tell(step=number)
            shell().run_cell(first.source, store_history=True)
            if shell().around_statements is None:
                return
            shell().around_statements = None  # IPython took the cell for a magic, or refused it
        elif first.judges:
            self.verdict(number, first)
            if steps[1:]:
                self.cell(steps[1:])
            return
        elif number not in self.orders.skipped:
            self.tell(step=number)
            result = shell().run_cell(first.source, store_history=True)
            error = result.error_before_exec or result.error_in_exec
            self.record(first, _described(error, first) if error else "")
        for number, step in steps:
            if step.judges:
                self.verdict(number, step)

    async def statements(self, steps: list[tuple[int, Step]], run: Callable[..., Any]) -> None:
        trouble, halted = "", False
        for number, step in steps:
            if step.judges:
                self.verdict(number, step)
            elif halted:
                self.record(step, trouble)
            elif number in self.orders.skipped:
                trouble = f"Its cell {self.orders.skipped[number]}, at `{first_line(step)}`."
                self.record(step, trouble)
            else:
                self.tell(step=number)
                self.mend()
                if error := await run(step.node):
                    trouble = trouble or _described(error, step)
                    # The student's machine had other libraries and files, so marking goes on.
                    halted = not (self.orders.job.marking or isinstance(error, Refused | EOFError))
                    if isinstance(error, ModuleNotFoundError) and self.orders.job.marking:
                        self.tell(note=f"it imports {error.name}, which is not installed here")
                    if isinstance(error, FileNotFoundError) and self.orders.job.marking:
                        self.tell(note=f"a file was not handed in, for `{first_line(step)}`")
                self.record(step, trouble if error else "")
        for _, step in steps:  # a table or a figure may be left half made
            if trouble and not isinstance(step.node, DEFINITIONS):
                self.troubles |= dict.fromkeys(step.names.binds, trouble)

    def record(self, step: Step, trouble: str) -> None:
        for name in step.names.binds:
            self.code[name] = step.code if isinstance(step.node, DEFINITIONS) else step.source
            self.troubles[name] = trouble
            self.is_given[name] = step.ours

    def mend(self) -> None:
        for name, function in self.mended.items():
            if name not in self.namespace or callable(self.namespace[name]):
                self.namespace[name] = function

    def verdict(self, number: int, step: Step) -> None:
        name = step.judges
        if number in self.orders.taken or name in self.passed:
            return
        self.tell(step=number)
        self.mend()
        for module, functions in self.trusted:
            if any(module.get(key) is not function for key, function in functions.items()):
                module.update(functions)
                self.tell(note=f"it replaces functions of {module['__name__']}, which was undone")
        try:
            # An earlier text may have given what this one asks for.
            theirs = {} if self.is_given.get(name) else self.namespace
            result = judge(name, theirs, marking=self.orders.job.marking)
            verdict = self.worded(result)
        except Exception as error:
            verdict = Verdict(NOT_JUDGED, str(error).partition("\n")[0] or repr(error))
        if verdict.status == PASSED and step.moment == "check":
            self.passed.add(name)
        self.tell(verdict={key: text[:LONGEST_TEXT] for key, text in asdict(verdict).items()})

    def worded(self, result: Result) -> Verdict:
        name = result.name
        unfinished = result.status == NOT_ATTEMPTED or not callable(self.namespace.get(name))
        if not result and unfinished and self.troubles.get(name):
            result = Result(name, WRONG, self.troubles[name])
        return verdict_from(result, self.code.get(name, ""))


def verdict_from(result: Result, code: str = "") -> Verdict:
    mistake, result.footer = result.mistake or "", ""  # on a page, no `hint` can be run
    return Verdict(result.status, mistake, repr(result), result._repr_html_(), code)


def first_line(step: Step) -> str:
    return step.code.strip().partition("\n")[0][:100]


def _described(error: BaseException, step: Step) -> str:
    if isinstance(error, SyntaxError):
        line = (error.text or "").strip()
        return f"Its cell has a syntax error ({error.msg}), at `{line[:100]}`."
    if isinstance(error, NotImplementedError):
        return f"Its cell uses an exercise that is not written yet, at `{first_line(step)}`."
    words = str(error).partition("\n")[0].replace(str(Path.cwd()), "the notebook's folder")[:200]
    return f"Its cell stops with `{type(error).__name__}: {words}`, at `{first_line(step)}`."


def _trusted_functions() -> list[tuple[dict[str, Any], dict[str, Any]]]:
    names = ["numpy", "math", __name__, *(name for name in sys.modules if name.startswith(TRUSTED))]
    modules = [vars(sys.modules[name]) for name in names]
    return [(m, {key: value for key, value in m.items() if callable(value)}) for m in modules]
