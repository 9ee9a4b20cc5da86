"""Leaving out rows of totals and means, which are known by their label or their arithmetic."""

import re
from collections.abc import Callable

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
    end = len(rows)
    while end > 1 and _has_label_of_its_own(rows[end - 1], rows[: end - 1]):
        end -= 1
    table = read(rows[:end])
    totals = _subtotals(table)
    table = table.drop(totals)
    if totals := totals + [row.line for row in rows[end:]]:
        notes.append(f"Skipped {counted(len(totals), 'line')} of totals, from line {totals[0]}.")
    numbers, text = table.select_dtypes("number").astype(float), table.select_dtypes("str")
    for end in range(max(_FEWEST_ABOVE, len(table) - _MOST_AT_FOOT), len(table)):
        is_sum = _sums_up(numbers.iloc[end], numbers.iloc[:end], is_labelled=False)
        if is_sum and not (text.iloc[:end] == text.iloc[end]).any(axis=None):
            took = f"Skipped the foot: line {table.index[end]} holds the totals or means of those"
            notes.append(Guess(f"{took} above. If it is data, move it up the file."))
            return table.iloc[:end]
    return table


def _has_label_of_its_own(row: Row, above: list[Row]) -> bool:
    labels = [cell for cell in row.cells if cell and not is_value(cell)]
    is_labelled = len(labels) == 1 and bool(_LABEL.fullmatch(labels[0]))
    return is_labelled and not any(labels[0] in other.cells for other in above)


def _subtotals(table: pd.DataFrame) -> list[int]:
    """The lines, labelled such as "Clay Total", that sum up the rows since the last of them."""
    numbers, text = table.select_dtypes("number").astype(float), table.select_dtypes("str")
    labels = list(filter(_LABEL.search, map(str, set(text.to_numpy().flat))))
    found: list[int] = []
    for line in table.index[text.isin(labels).any(axis="columns")] if labels else []:
        above = numbers.loc[found[-1] + 1 if found else 0 : line - 1]
        if len(above) + len(found) < 2 or not _sums_up(numbers.loc[line], above, is_labelled=True):
            break
        found.append(line)
    return found


def _sums_up(row: pd.Series, above: pd.DataFrame, is_labelled: bool) -> bool:
    row, above = row.dropna(), above.loc[:, row.notna()]
    is_total = (row - above.sum()).abs() <= 5e-4 * row.abs()
    is_mean = (row - above.mean()).abs() <= 0.01 * above.std()
    if row.empty or not (is_total | is_mean).all():
        return False
    # Data can do either by chance, but hardly with a total past every value or several new means.
    is_large, is_new = row.abs() > 2 * above.abs().max(), (above != row).all()
    return is_labelled or bool((is_total & is_large).any() or (is_mean & is_new).sum() > 1)
