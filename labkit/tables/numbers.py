"""Numbers as people write them: 1,234.5 or 1.234,5, with a unit or without."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

_CURRENCY = r"(?:R\$|US\$|[$£€¥₹₩])"
_UNIT = r"[%€$£]|°[CF]?|[kcmμ]?[mgl]|lbs?|m?s|(?<= )[^\W\d][\w/%°]{0,9}"
_PARTS = re.compile(
    rf"([-+]?)({_CURRENCY}?) *([-+]?[\d.,](?:[\d.,' ]*[\d.])?(?:[eE][-+]?\d+)?) ?({_UNIT})?"
)
# Accountants write -5 as (5) or $(5), and 0 as a dash beside the currency.
_LOSS = re.compile(rf"^({_CURRENCY}?) *\((.*\d.*)\)$")
_NIL = re.compile(rf"^(?:{_CURRENCY} *-|- *{_CURRENCY})$")


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # 1,23,456
    return re.compile(
        rf"[-+]?(?:(?:\d+|{grouped})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    )


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


class Number(NamedTuple):
    readings: dict[str, float]  # by decimal mark: "1.234" has two that differ
    unit: str

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.readings.values())) > 1


def parse_number(cell: str) -> Number | None:
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    cell = _NIL.sub("0", _LOSS.sub(r"-\1\2", cell))
    if not (parts := _PARTS.fullmatch(cell)):
        return None
    sign, currency, digits, unit = parts.groups("")
    readings = {
        mark: float(re.sub(rf"[^-+\deE{mark}]", "", sign + digits).replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if spelling.fullmatch(sign + digits) and digits.count(mark) < 2
    }
    return Number(readings, currency + unit) if readings else None


def is_number(cell: str) -> bool:
    return parse_number(cell) is not None


def proven_marks(numbers: Iterable[Number]) -> set[str]:
    """The decimal marks of those numbers that can be read in only one way, such as 27,3."""
    return {mark for number in numbers if len(number.readings) == 1 for mark in number.readings}
