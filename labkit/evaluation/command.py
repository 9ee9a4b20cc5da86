"""What `labkit evaluate` does with its options."""

import re
import shlex
import sys
import warnings
from argparse import Namespace
from ast import literal_eval
from collections.abc import Iterator

from labkit.evaluation.catalogue import choose_models
from labkit.evaluation.problem import READER, pose_problem
from labkit.evaluation.report import left_out_notes, score_lines
from labkit.evaluation.scoring import compare
from labkit.tables import GuessWarning, read_table

_READING = ("header", "skip", "sep", "decimal", "missing", "text", "day_first", "sheet", "encoding")
_ARGUMENT = re.compile(
    rf"(?<= )({'|'.join(_READING)}|target|task|drop|keep|model)="
    r"""(True|False|\d+|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
)


def evaluate(options: Namespace) -> Iterator[str]:
    """The lines to print. The notes come before the training, which may take a while."""
    try:
        with warnings.catch_warnings(action="ignore", category=GuessWarning):  # they are notes too
            table = read_table(options.file, **{name: getattr(options, name) for name in _READING})
        problem = pose_problem(
            table, options.target, task=options.task, drop=options.drop, keep=options.keep
        )
        models, left_out = choose_models(problem, options.model)
        yield f"{options.file.name}: {problem}."
        for note in [*problem.notes, *left_out_notes(left_out)]:
            yield f"- {with_flags(note.removeprefix(READER))}"
        scores = compare(
            problem,
            models,
            train=options.train,
            repeats=options.repeats,
            seed=options.seed,
            progress="training" if sys.stderr.isatty() else None,
        )
    except ValueError as error:
        raise ValueError(with_flags(str(error))) from None
    yield ""
    yield from score_lines(problem, scores)


def with_flags(message: str) -> str:
    """The same advice for the command line: header=False becomes --no-header."""

    def flag(argument: re.Match[str]) -> str:
        name, value = argument[1].replace("_", "-"), literal_eval(argument[2])
        if isinstance(value, bool):
            return f"--{name}" if value else f"--no-{name}"
        word = "'.'" if value == "." else shlex.quote(str(value))  # a full stop may follow
        return f"--{name}{'=' if str(value).startswith('-') else ' '}{word}"

    return _ARGUMENT.sub(flag, re.sub(r" to (read_table|pose_problem)\b", "", message))
