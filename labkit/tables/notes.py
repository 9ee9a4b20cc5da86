"""What the reader tells its user."""

from collections.abc import Iterable


class GuessWarning(UserWarning):
    """The file could be read in two ways, and the reader took the likelier."""


class Guess(str):
    """A note that must not go unread, so it is issued as a warning too."""


def listed(things: Iterable[object], most: int = 6) -> str:
    """The first few, quoted so that no cell can break a message's line."""
    shown = [quoted(thing) for thing in things]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if shown[most:] else "")


def quoted(thing: object) -> str:
    text = str(thing)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
