"""The command that writes a report to hand in."""

import argparse
from pathlib import Path


def add_commands(commands: argparse._SubParsersAction) -> None:
    report = commands.add_parser("report", help="write your work on a lab as a page to hand in")
    report.add_argument("lab", metavar="LAB", help="such as 06 or kmeans")
    report.add_argument(
        "folder", nargs="?", type=Path, metavar="DIR", help="or one notebook (default: my-labs)"
    )
    report.add_argument("--name", default="", help="your name, for the top of the page")
    report.set_defaults(run=_report)


def _report(options: argparse.Namespace) -> None:
    from labkit.course.finding import default_work
    from labkit.course.report import write_report
    from labkit.worked import find_lab

    lab, folder = find_lab(options.lab), options.folder or default_work()
    print(*write_report(lab, folder, options.name.strip()), sep="\n")
