"""The ways in which people write that a value is missing."""

import re
from collections.abc import Collection

_ANYWHERE = re.compile(r"|\?|NA|[Nn]/[Aa]|NaN|nan|NULL|<NA>|#N/A|#(DIV/0|VALUE|REF|NUM)!|#NAME\?")
# Among words these could be levels: a pain of None, Low or High.
_AMONG_NUMBERS = re.compile(
    r"[-–—.?*]+|n\.?[ad]\.?|nan|nat|none|null|missing|unknown|[-+]?(inf|infinity|∞)|#\S+[!?]|#NV",
    re.IGNORECASE,
)


def is_missing_number(cell: str) -> bool:
    return bool(_ANYWHERE.fullmatch(cell) or _AMONG_NUMBERS.fullmatch(cell))


def missing_words(cells: Collection[str]) -> set[str]:
    missing = {cell for cell in cells if _ANYWHERE.fullmatch(cell)}
    others = set(cells) - missing
    are_codes = all(re.fullmatch("[A-Z]{2,4}", cell) for cell in others)
    if are_codes and any(len(cell) == 2 for cell in others - {"NO"}):
        missing.discard("NA")  # North America, or Namibia
    if len(others) > 2 and all(cell[0].isalnum() for cell in others - {"-"}):
        missing |= others & {"-"}  # beside "+" or a lone tick, a dash is a level
    return missing
