"""`labkit evaluate`."""

import argparse
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction) -> None:
    evaluate = commands.add_parser("evaluate", help="train and test models on your own table")
    evaluate.set_defaults(run=_evaluate)
    add = evaluate.add_argument
    add(
        "file",
        type=Path,
        metavar="FILE",
        help="delimited or aligned text, Excel or ARFF; may be zipped",
    )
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
    add("--keep", action="append", default=[], metavar="COLUMN", help="use it as it is")

    add = evaluate.add_argument_group("if the file is misread").add_argument
    add("--header", action=argparse.BooleanOptionalAction, help="the first line names the columns")
    add("--skip", type=int, default=0, metavar="N", help="lines to ignore at the top")
    add("--sep", type=lambda mark: mark.replace(r"\t", "\t"), help=r"such as ';', ' ' or '\t'")
    add("--decimal", metavar="MARK", help="'.' or ',', where a column allows both")
    add("--missing", action="append", default=[], metavar="CELL", help="also means no value")
    add("--text", action="append", default=[], metavar="NAME", help="keep this column categorical")
    add("--day-first", action=argparse.BooleanOptionalAction, help="01/02/2024 is in February")
    add("--sheet", metavar="NAME", help="of a workbook (default: the largest)")
    add("--encoding", metavar="NAME", help="such as cp1251")


def _evaluate(options: argparse.Namespace) -> None:
    from labkit.evaluation.command import evaluate

    for line in evaluate(options):
        print(line, flush=True)
