"""Weka's ARFF format. SciPy's reader refuses string attributes and accented levels."""

import re

from labkit.tables.grid import Grid, Row, filled_rows

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|[,\t])\s*({_QUOTED}|[^,\t%]*)")


def is_arff(lines: list[str]) -> bool:
    statements = (line.strip() for line in lines if line.strip()[:1] not in ("", "%"))
    return next(statements, "").lower().startswith("@relation")


def split_arff(lines: list[str]) -> tuple[Grid, list[str]]:
    """The names and then the data, and the columns that are declared to hold words."""
    names, of_words, data = [], [], []
    for number, line in enumerate(map(str.strip, lines), 1):
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            if attribute[2].lower().startswith(("{", "string")):
                of_words.append(names[-1])
        elif line.startswith("{"):
            raise ValueError(f"line {number} is sparse ARFF. Save the data from Weka as CSV.")
        elif not line.startswith(("@", "%")):
            data.append((number, [_unquoted(cell.strip()) for cell in _CELL.findall(line)]))
    if not any(names):
        raise ValueError("it is ARFF, but has no @attribute lines.")
    return Grid([Row(1, names), *filled_rows(data)], ","), of_words


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell
