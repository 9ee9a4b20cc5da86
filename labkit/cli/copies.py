"""The commands that write notebooks."""

import argparse
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction) -> None:
    start = commands.add_parser("start", help="write your copy of the labs and open JupyterLab")
    _add_folder(start, "files already there are kept (default: my-labs, or solved-labs)")
    start.add_argument("--solved", action="store_true", help="write the worked notebooks")
    start.add_argument("--no-launch", action="store_true", help="do not open JupyterLab")
    start.set_defaults(run=_start)

    update = commands.add_parser("update", help="bring in the newest text, and keep your work")
    _add_folder(update, "a folder of copies, or an nbgrader course (default: my-labs)")
    update.set_defaults(run=_update)

    course = commands.add_parser("course", help="lay the labs out as an nbgrader course")
    course.add_argument("folder", type=Path, metavar="DIR")
    course.set_defaults(run=_course)

    for command in (start, update, course):
        command.add_argument(
            "--assignments",
            action=argparse.BooleanOptionalAction,
            help="with or without the labs' assignments (default: as in DIR's copies, or with)",
        )


def _add_folder(command: argparse.ArgumentParser, help: str) -> None:
    command.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=help)


def _start(options: argparse.Namespace) -> int:
    from labkit.course.copies import write_copies
    from labkit.course.finding import default_folder
    from labkit.course.servers import open_jupyterlab
    from labkit.course.update import Folder
    from labkit.worked import labs

    folder = Folder(options.folder or default_folder(solved=options.solved))
    assignments = folder.has_assignments(options.assignments)
    summary = write_copies(folder.path, solved=options.solved, assignments=assignments)
    print(summary, *folder.notices(options.assignments), sep="\n", flush=True)
    return 0 if options.no_launch else open_jupyterlab(folder.path / labs()[0].path.name)


def _update(options: argparse.Namespace) -> int:
    from labkit.course.finding import default_folder
    from labkit.course.update import Update

    update = Update(options.folder or default_folder(), assignments=options.assignments)
    for line in update.lines():
        print(line, flush=True)
    return int(update.failed)


def _course(options: argparse.Namespace) -> None:
    from labkit.course.grading import lay_out_course, next_step
    from labkit.course.update import Folder

    assignments = Folder(options.folder).has_assignments(options.assignments)
    summary = lay_out_course(options.folder, assignments=assignments)
    print(summary, *Folder(options.folder).notices(options.assignments), next_step(), sep="\n")
