"""Leaving out rows of totals and means, which are known by their label or their arithmetic."""

import re
from collections.abc import Callable
from math import inf

import pandas as pd

from labkit.tables.grid import Row
from labkit.tables.notes import Guess
from labkit.tables.profile import is_value
from labkit.wording import counted

_FEWEST_ABOVE, _MOST_AT_FOOT = 6, 6
_LABEL = re.compile(
    r"(?i)\b((grand |sub-?)?total[es]?|(zwischen)?sum(me)?|somme|gesamt\w*|ergebnis|mean|average"
    r"|avg|mittelwert|moyenne|median|std|sd|st(d|andard)?\.? ?dev\w*|[ée]cart.type)\b[ .:]*"
)


def without_totals(
    rows: list[Row], read: Callable[[list[Row]], pd.DataFrame], notes: list[str]
) -> pd.DataFrame:
    """What `read` makes of the rows that are data, indexed by their lines."""
    labelled = _labelled_feet(rows)
    table = read([row for row in rows if row.line not in labelled])
    numbers, text = table.select_dtypes("number").astype(float), table.select_dtypes("str")
    labels = list(filter(_LABEL.search, map(str, set(text.to_numpy().flat))))
    subtotals: list[int] = []  # such as "Clay Total": each sums up the rows since the last
    for line in table.index[text.isin(labels).any(axis="columns")] if labels else []:
        above = numbers.loc[max(subtotals, default=0) + 1 : line - 1]
        if len(above) + len(subtotals) < 2 or not _sums_up(numbers.loc[line], above, True):
            break
        subtotals.append(line)
    table, numbers, text = (each.drop(subtotals) for each in (table, numbers, text))
    if totals := sorted([*labelled, *subtotals]):
        notes.append(f"Skipped {counted(len(totals), 'line')} of totals, from line {totals[0]}.")
    for end in range(max(_FEWEST_ABOVE, len(table) - _MOST_AT_FOOT), len(table)):
        is_sum = _sums_up(numbers.iloc[end], numbers.iloc[:end], is_labelled=False)
        if is_sum and not (text.iloc[:end] == text.iloc[end]).any(axis=None):
            took = f"Skipped the foot: line {table.index[end]} holds the totals or means of those"
            notes.append(Guess(f"{took} above. If it is data, move it up the file."))
            return table.iloc[:end]
    return table


def _labelled_feet(rows: list[Row]) -> set[int]:
    """The lines that end the table or a block of it, under a label that is no level of the data."""
    found: dict[int, str] = {}
    next_line = inf
    for row in reversed(rows[1:]):
        if next_line > row.line + 2:  # a further block's title and header have been skipped
            words = [cell for cell in row.cells if cell and not is_value(cell)]
            if len(words) == 1 and _LABEL.fullmatch(words[0]):
                found[row.line] = words[0]
        next_line = inf if row.line in found else row.line
    others = (cell for row in rows if found and row.line not in found for cell in row.cells)
    labels = set(found.values()).difference(others)
    return {line for line, label in found.items() if label in labels}


def _sums_up(row: pd.Series, above: pd.DataFrame, is_labelled: bool) -> bool:
    row, above = row.dropna(), above.loc[:, row.notna()]
    is_total = (row - above.sum()).abs() <= 5e-4 * row.abs()
    is_mean = (row - above.mean()).abs() <= 0.01 * above.std()
    if row.empty or not (is_total | is_mean).all():
        return False
    # Data can do either by chance, but hardly with a total past every value or several new means.
    is_large, is_new = row.abs() > 2 * above.abs().max(), (above != row).all()
    return is_labelled or bool((is_total & is_large).any() or (is_mean & is_new).sum() > 1)
