"""The `labkit` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

LEARNER_FOLDER, SOLVED_FOLDER = Path("my-labs"), Path("solved-labs")


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.run(options) or 0
    except (ValueError, OSError) as error:
        print(f"labkit: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="labkit", description="A machine-learning lab course.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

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

    progress = commands.add_parser("progress", help="check every exercise in your notebooks")
    progress.add_argument("folder", nargs="?", type=Path, default=LEARNER_FOLDER, metavar="DIR")
    progress.set_defaults(run=_progress)

    demo = commands.add_parser("demo", help="open the lecture view: explorers and no code")
    demo.add_argument("lab", nargs="?", metavar="LAB", help="such as 06 or kmeans (default: all)")
    demo.set_defaults(run=_demo)

    _add_evaluate(commands.add_parser("evaluate", help="train and test models on your own table"))

    course = commands.add_parser("course", help="lay the labs out as an nbgrader course")
    course.add_argument("folder", type=Path, metavar="DIR")
    course.set_defaults(run=_course)
    return parser


def _add_evaluate(evaluate: argparse.ArgumentParser) -> None:
    evaluate.set_defaults(run=_evaluate)
    add = evaluate.add_argument
    add("file", type=Path, metavar="FILE", help="delimited or aligned text, Excel or ARFF")
    add(
        "--model",
        action="append",
        metavar="M",
        help="linear, logistic, adaline, categorical-nb, gaussian-nb, knn, spemann, "
        "spemann-aligned, mlp or all; may be repeated (default: the quick ones that suit)",
    )
    add("--target", metavar="COLUMN", help="a name, or a number from 1 (default: the last)")
    add("--task", choices=["classification", "regression"], help="default: judged from the target")
    add("--train", type=float, default=0.7, metavar="SHARE", help="of the rows (default: 0.7)")
    add("--repeats", type=int, metavar="N", help="random splits (default: 10; fewer if large)")
    add("--seed", type=int, default=0, metavar="N", help="of the first split (default: 0)")
    add("--drop", action="append", default=[], metavar="COLUMN", help="leave this column out")
    add("--keep", action="append", default=[], metavar="COLUMN", help="use it, though like an id")

    add = evaluate.add_argument_group("if the file is misread").add_argument
    add("--header", action=argparse.BooleanOptionalAction, help="the first line names the columns")
    add("--skip", type=int, default=0, metavar="N", help="lines to ignore at the top")
    add("--sep", type=lambda mark: mark.replace(r"\t", "\t"), help=r"such as ';', ' ' or '\t'")
    add("--decimal", metavar="MARK", help="'.' or ',', where a column allows both")
    add("--missing", action="append", default=[], metavar="CELL", help="also means no value")
    add("--text", action="append", default=[], metavar="NAME", help="keep this column as words")
    add("--day-first", action=argparse.BooleanOptionalAction, help="01/02/2024 is in February")
    add("--sheet", metavar="NAME", help="of a workbook (default: the largest)")
    add("--encoding", metavar="NAME", help="such as cp1251")


def _start(options: argparse.Namespace) -> int:
    from labkit.course.copies import write_copies
    from labkit.course.servers import open_jupyterlab
    from labkit.worked import labs

    folder = options.folder or (SOLVED_FOLDER if options.solved else LEARNER_FOLDER)
    print(write_copies(folder, solved=options.solved), flush=True)
    return 0 if options.no_launch else open_jupyterlab(folder / labs()[0].path.name)


def _progress(options: argparse.Namespace) -> None:
    from labkit.course.progress import report

    for line in report(options.folder):
        print(line, flush=True)


def _demo(options: argparse.Namespace) -> int:
    from labkit.course.demo import open_demo

    return open_demo(options.lab)


def _evaluate(options: argparse.Namespace) -> None:
    from labkit.evaluation.command import evaluate

    encoding = sys.stdout.encoding or "utf-8"  # a Windows pipe cannot take every column's name
    for line in evaluate(options):
        print(line.encode(encoding, "replace").decode(encoding), flush=True)


def _course(options: argparse.Namespace) -> None:
    from labkit.course.grading import lay_out_course

    print(lay_out_course(options.folder))
