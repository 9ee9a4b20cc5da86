"""The `labkit` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from labkit.cli import copies, demo, evaluate, marks, report


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    # nbformat would spend a second on this optional parser of addresses, and never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, TextIOWrapper):  # a pipe on Windows cannot carry a λ, or every name
        sys.stdout.reconfigure(errors="replace")
    try:
        return options.run(options) or 0
    except BrokenPipeError:  # as in `labkit progress | head`
        return 0
    except (ValueError, OSError) as error:
        print(f"labkit: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="labkit", description="A machine-learning lab course.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    for group in (copies, marks, report, demo, evaluate):
        group.add_commands(commands)
    return parser
