"""The commands that judge saved work."""

import argparse
from pathlib import Path

from labkit.course.running.jobs import MEGABYTES, SECONDS


def add_commands(commands: argparse._SubParsersAction) -> None:
    progress = commands.add_parser("progress", help="check every exercise in your notebooks")
    progress.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="or one notebook (default: my-labs)"
    )
    progress.add_argument(
        "--no-assignments",
        action="store_const",
        const=False,
        dest="assignments",
        help="leave the assignments out",
    )
    progress.set_defaults(run=_progress)

    grade = commands.add_parser("grade", help="mark a class's notebooks")
    grade.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder or zip from Moodle, Canvas or GitHub Classroom, or a folder per student",
    )
    grade.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where the marks and pages go"
    )
    grade.add_argument(
        "--lab",
        action="append",
        default=[],
        help="mark only this lab; may be repeated (default: every lab that somebody has begun)",
    )
    grade.add_argument(
        "--no-assignments",
        action="store_false",
        dest="assignments",
        help="leave the assignments out",
    )
    grade.add_argument(
        "--trust", action="store_true", help="where there is no sandbox, run the code without one"
    )
    grade.add_argument(
        "--seconds",
        type=_positive,
        default=SECONDS,
        help="the work allowed to one statement (default: %(default)s)",
    )
    grade.add_argument(
        "--megabytes",
        type=_positive,
        default=MEGABYTES,
        help="the memory allowed to one notebook (default: %(default)s)",
    )
    grade.set_defaults(run=_grade)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _grade(options: argparse.Namespace) -> None:
    from labkit.course.marking.grade import grade

    summary = grade(
        options.submissions,
        options.out,
        only=options.lab,
        assignments=options.assignments,
        trust=options.trust,
        seconds=options.seconds,
        megabytes=options.megabytes,
    )
    print(summary)


def _progress(options: argparse.Namespace) -> None:
    from labkit.course.finding import default_work
    from labkit.course.progress import report

    for line in report(options.folder or default_work(), assignments=options.assignments):
        print(line, flush=True)
