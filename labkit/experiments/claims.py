"""Printing a result that differs a little between computers, beside what is expected of it."""

from math import inf


def expect(
    what: str, value: float, low: float = -inf, high: float = inf, form: str = ".1%"
) -> None:
    """Print `value`, and whether it lies from `low` to `high`.

    nbval masks a figure that is "as expected", so it compares the claim and not the last digits.
    """
    limits = [("at least", low), ("at most", high)]
    claim = " and ".join(f"{words} {limit:{form}}" for words, limit in limits if abs(limit) < inf)
    verdict = "as expected:" if low <= value <= high else "unusual: we expected"
    print(f"{what}: {value:{form}} ({verdict} {claim})")
