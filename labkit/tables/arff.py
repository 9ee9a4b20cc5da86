"""Weka's ARFF. SciPy reads no strings or sparse rows, liac-arff no dates, and neither spaces."""

import re
from datetime import datetime

from labkit.tables.files import require_few_cells
from labkit.tables.grid import Row

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_COLUMN = rf"(?im)^[ \t]*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{(?:{_QUOTED}|[^}}])*+\}}|.*)"
_AFTER_COMMA = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_WORD = re.compile(rf"{_QUOTED}|[^\s,{{}}]+")
_JAVA_DATE = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "M+": "%m", "d+": "%d"}
_JAVA_DATE |= {"H+": "%H", "h+": "%I", "m+": "%M", "s+": "%S", "S+": "%f", "a": "%p", "[XZ]+": "%z"}


def is_arff(text: str) -> bool:
    return bool(re.match(r"(?i)(?:\s|%.*)*+@relation", text))


def split_arff(text: str) -> tuple[list[str], list[Row], set[str]]:
    """The columns' names, the rows, and the names of the columns that are declared categorical."""
    text = re.sub(rf"({_QUOTED})|%.*", r"\1", text)  # without its comments
    head, *data = re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1)
    columns = [(_unquoted(name), kind.strip()) for name, kind in re.findall(_COLUMN, head)]
    if not (columns and data and data[0].strip()):
        raise ValueError("it is ARFF, but lacks its @attribute lines or its @data.")
    require_few_cells(len(columns) * data[0].strip().count("\n"))
    # What a sparse row leaves out is 0, or the first level.
    zeros = [_WORD.findall(f"{kind} 0")[0] if kind[:1] == "{" else "0" for _, kind in columns]
    formats = {i: k[5:].strip() for i, (_, k) in enumerate(columns) if k.lower()[:5] == "date "}
    rows = []
    for number, line in enumerate(map(str.strip, data[0].split("\n")), head.count("\n") + 1):
        try:
            rows += [Row(number, _cells(line, zeros, formats))] if line else []
        except (ValueError, IndexError, re.error) as error:
            raise ValueError(f"line {number} does not fit the @attribute lines: {error}.") from None
    categorical = {name for name, kind in columns if kind.lower().startswith(("{", "string"))}
    return [name for name, _ in columns], rows, categorical


def _cells(line: str, zeros: list[str], date_formats: dict[int, str]) -> list[str]:
    if line.startswith("{"):
        cells, words = zeros.copy(), _WORD.findall(line)
        for place, cell in zip(words[::2], words[1::2], strict=True):
            cells[int(place)] = cell
    elif len(cells := _AFTER_COMMA.findall(line)) != len(zeros):
        cells = _WORD.findall(line)
    cells = [_unquoted(cell.strip()) for cell in cells]
    for i, java in date_formats.items():
        if cells[i] != "?":
            cells[i] = str(datetime.strptime(cells[i], _python_format(_unquoted(java))))
    return cells


def _python_format(java: str) -> str:
    """Such as %Y-%m-%dT%H for yyyy-MM-dd'T'HH."""
    parts = "|".join(f"({letters})" for letters in _JAVA_DATE) + "|'([^']*)'"
    codes = list(_JAVA_DATE.values())
    return re.sub(parts, lambda m: [*codes, m[len(codes) + 1]][(m.lastindex or 1) - 1], java)


def _unquoted(cell: str) -> str:
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell
