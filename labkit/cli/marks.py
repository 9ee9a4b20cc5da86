"""The commands that judge saved work."""

import argparse
from pathlib import Path

from labkit.cli.copies import LEARNER_FOLDER


def add_commands(commands: argparse._SubParsersAction) -> None:
    progress = commands.add_parser("progress", help="check every exercise in your notebooks")
    progress.add_argument("folder", nargs="?", type=Path, default=LEARNER_FOLDER, metavar="DIR")
    progress.set_defaults(run=_progress)


def _progress(options: argparse.Namespace) -> None:
    from labkit.course.progress import report

    for line in report(options.folder):
        print(line, flush=True)
