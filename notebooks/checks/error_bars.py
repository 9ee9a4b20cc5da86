"""Inspecting a figure of means with their error bars."""

from typing import Any

import pandas as pd

from labkit.exercises.figures import shows
from labkit.exercises.task import Mistake, require

PLACES = (15, 3, 2)  # a mean and its deviation may each be rounded before they are added


def require_error_bars(
    figure: Any, table: pd.DataFrame, by: list[str], column: str, over: str
) -> None:
    """Each group's mean must be drawn, with one standard deviation over the `over` each way."""
    groups = table.groupby(by)[column]
    means, about = groups.mean(), f"mean `{column}` for each {' and '.join(by)}"
    require(shows(figure, means), f"It does not show the {about} in your table.")

    def has_bars(lengths: pd.Series) -> bool:
        rounded = [(means.round(places), lengths.round(places)) for places in PLACES]
        return any(shows(figure, [middle - bar, middle + bar]) for middle, bar in rounded)

    deviations = [groups.std(ddof=ddof) for ddof in (0, 1)]
    if not any(map(has_bars, deviations)):
        require(
            not any(has_bars(each**2) for each in deviations),
            f"Around the {about}, the error bars are missing or far too short. Are they "
            "variances, and not standard deviations?",
        )
        raise Mistake(
            f"It shows the {about}, but not with a bar of one standard deviation up and down. Is "
            f"each deviation taken over the {over} that make up that one mean?"
        )
