"""Knowing a row of totals or means by its arithmetic, whatever its label and language."""

from collections.abc import Sequence

import pandas as pd

from labkit.tables.notes import Guess, counted

_FEWEST_ABOVE, _MOST_SUMMARY_ROWS = 6, 6


def without_totals(table: pd.DataFrame, lines: Sequence[int], notes: list[str]) -> pd.DataFrame:
    """The table down to such a row. The few below it are further statistics."""
    numbers = table.select_dtypes("number").astype(float)
    words = table.select_dtypes("str")
    for end in range(max(_FEWEST_ABOVE, len(table) - _MOST_SUMMARY_ROWS), len(table)):
        has_known_word = (words[:end] == words.iloc[end]).any(axis=None)
        if not has_known_word and _sums_up(numbers.iloc[end].dropna(), numbers[:end]):
            notes.append(
                Guess(
                    f"Skipped {counted(len(table) - end, 'line')} at the foot: line {lines[end]}"
                    " holds the totals or means of those above. If it is data, move it up the file."
                )
            )
            return table[:end].copy()
    return table


def _sums_up(row: pd.Series, above: pd.DataFrame) -> bool:
    above = above[row.index]
    is_total = (row - above.sum()).abs() < 5e-4 * row.abs()  # the cells may have been rounded
    is_mean = (row - above.mean()).abs() <= 0.01 * above.std()
    if not (is_total | is_mean).all():
        return False
    # Data can do either by chance, but hardly with a total past every value or several new means.
    is_large, is_new = row.abs() > 2 * above.abs().max(), (above != row).all()
    return bool((is_total & is_large).any() or (is_mean & is_new).sum() > 1)
