"""Comparing a learner's summary with the table of trials that it was made from."""

from typing import Any

import numpy as np

ROUNDING = 5.1e-4  # the most that rounding to three places changes a number


def agree(got: Any, expected: Any, slack: float = ROUNDING) -> bool:
    """Whether the numbers are the same, if perhaps rounded."""
    return np.allclose(np.asarray(got), np.asarray(expected), rtol=0, atol=slack, equal_nan=True)


def is_spread_of(got: Any, groups: Any, slack: float = ROUNDING) -> bool:
    """Whether these are the groups' standard deviations, by NumPy's rule or by pandas's."""
    return any(agree(got, groups.std(ddof=ddof), slack) for ddof in (0, 1))
