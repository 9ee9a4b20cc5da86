"""The commands that judge saved work."""

import argparse
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction) -> None:
    progress = commands.add_parser("progress", help="check every exercise in your notebooks")
    progress.add_argument("folder", nargs="?", type=Path, metavar="DIR")
    progress.add_argument(
        "--no-assignments",
        action="store_const",
        const=False,
        dest="assignments",
        help="leave the assignments out",
    )
    progress.set_defaults(run=_progress)


def _progress(options: argparse.Namespace) -> None:
    from labkit.course.finding import default_folder
    from labkit.course.progress import report

    for line in report(options.folder or default_folder(), assignments=options.assignments):
        print(line, flush=True)
