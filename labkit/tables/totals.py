"""Knowing a row of totals or means by its arithmetic."""

import re
from collections.abc import Sequence

import pandas as pd

from labkit.tables.notes import Guess, counted

_FEWEST_ABOVE, _MOST_SUMMARY_ROWS = 6, 6
_SUBTOTAL = re.compile(r"\b((sub-?)?totale?|(zwischen)?summe?|ergebnis|mean|average)\b", re.I)


def without_subtotals(table: pd.DataFrame, lines: Sequence[int], notes: list[str]) -> pd.DataFrame:
    """Without the rows, labelled such as "Clay Total", that sum up the rows since the last."""
    numbers = table.select_dtypes("number").astype(float)
    labelled = pd.Series(False, table.index)
    for _, words in table.select_dtypes("str").items():
        labelled |= words.isin(list(filter(_SUBTOTAL.search, words.dropna().unique())))
    found: list[int] = []
    start = 0
    for end in table.index[labelled]:
        row, above = numbers.loc[end].dropna(), numbers.loc[start : end - 1]
        is_total, is_mean = _totals_and_means(row, above)
        if row.empty or not (is_total | is_mean).all() or (not found and len(above) < 2):
            break
        found.append(end)
        start = end + 1
    if found:
        first = lines[found[0]]
        notes.append(f"Skipped {counted(len(found), 'subtotal')}, the first on line {first}.")
    return table.drop(found)


def without_totals(table: pd.DataFrame, lines: Sequence[int], notes: list[str]) -> pd.DataFrame:
    """The table down to a grand total, whatever its label. The few rows below are statistics."""
    numbers = table.select_dtypes("number").astype(float)
    words = table.select_dtypes("str")
    for end in range(max(_FEWEST_ABOVE, len(table) - _MOST_SUMMARY_ROWS), len(table)):
        has_known_word = (words.iloc[:end] == words.iloc[end]).any(axis=None)
        if not has_known_word and _sums_up(numbers.iloc[end].dropna(), numbers.iloc[:end]):
            line = lines[table.index[end]]
            notes.append(
                Guess(
                    f"Skipped {counted(len(table) - end, 'line')} at the foot: line {line}"
                    " holds the totals or means of those above. If it is data, move it up the file."
                )
            )
            return table.iloc[:end]
    return table


def _totals_and_means(row: pd.Series, above: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Which cells total the columns above, and which average them, but for rounding."""
    above = above[row.index]
    is_total = (row - above.sum()).abs() <= 5e-4 * row.abs()
    return is_total, (row - above.mean()).abs() <= 0.01 * above.std()


def _sums_up(row: pd.Series, above: pd.DataFrame) -> bool:
    above = above[row.index]
    is_total, is_mean = _totals_and_means(row, above)
    if not (is_total | is_mean).all():
        return False
    # Data can do either by chance, but hardly with a total past every value or several new means.
    is_large, is_new = row.abs() > 2 * above.abs().max(), (above != row).all()
    return bool((is_total & is_large).any() or (is_mean & is_new).sum() > 1)
