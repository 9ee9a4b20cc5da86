"""Putting a user's names and numbers into a message."""

from collections.abc import Iterable


def listed(things: Iterable[object], most: int = 6) -> str:
    """The first few, quoted so that no cell can break a message's line."""
    shown = [quoted(thing) for thing in things]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if shown[most:] else "")


def quoted(thing: object) -> str:
    text = str(thing)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
