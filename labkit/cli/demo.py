"""`labkit demo`."""

import argparse


def add_commands(commands: argparse._SubParsersAction) -> None:
    demo = commands.add_parser("demo", help="open the lecture view: explorers and no code")
    demo.add_argument("lab", nargs="?", metavar="LAB", help="such as 06 or kmeans (default: all)")
    demo.set_defaults(run=_demo)


def _demo(options: argparse.Namespace) -> int:
    from labkit.course.demo import open_demo

    return open_demo(options.lab)
