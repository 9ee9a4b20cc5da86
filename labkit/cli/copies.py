"""The commands that write notebooks."""

import argparse
from pathlib import Path

LEARNER_FOLDER, SOLVED_FOLDER = Path("my-labs"), Path("solved-labs")


def add_commands(commands: argparse._SubParsersAction) -> None:
    start = commands.add_parser("start", help="write your copy of the labs and open JupyterLab")
    start.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help=f"files already there are kept (default: {LEARNER_FOLDER}, or {SOLVED_FOLDER})",
    )
    start.add_argument("--solved", action="store_true", help="write the worked notebooks")
    start.add_argument("--no-launch", action="store_true", help="do not open JupyterLab")
    start.set_defaults(run=_start)

    course = commands.add_parser("course", help="lay the labs out as an nbgrader course")
    course.add_argument("folder", type=Path, metavar="DIR")
    course.set_defaults(run=_course)


def _start(options: argparse.Namespace) -> int:
    from labkit.course.copies import write_copies
    from labkit.course.servers import open_jupyterlab
    from labkit.worked import labs

    folder = options.folder or (SOLVED_FOLDER if options.solved else LEARNER_FOLDER)
    print(write_copies(folder, solved=options.solved), flush=True)
    return 0 if options.no_launch else open_jupyterlab(folder / labs()[0].path.name)


def _course(options: argparse.Namespace) -> None:
    from labkit.course.grading import lay_out_course

    print(lay_out_course(options.folder))
