"""The one runner for every repeated experiment."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any, TypeAlias

import pandas as pd
from joblib import Parallel, delayed
from tqdm.auto import tqdm

Measures: TypeAlias = Mapping[str, Any] | pd.DataFrame


def run_trials(
    trial: Callable[..., Measures],
    *,
    n_jobs: int | None = None,
    progress: str | None = None,
    **grid: Iterable[Any],
) -> pd.DataFrame:
    """Call `trial` on every combination of the settings in `grid`, and table what it measures.

    `run_trials(score, k=[1, 3], seed=range(10))` calls `score(k=1, seed=0)` and so on. A trial
    returns a dict for one row or a DataFrame for several; the settings become the first columns.
    If it draws its random numbers from its own `seed`, the table does not depend on `n_jobs` or
    on the backend chosen with `joblib.parallel_config`. `progress` is the label of a progress bar.
    """
    settings = [dict(zip(grid, values)) for values in product(*grid.values())]
    results = Parallel(n_jobs, return_as="generator")(delayed(trial)(**s) for s in settings)
    if progress:
        results = tqdm(results, desc=progress, total=len(settings))
    return pd.DataFrame(
        {**setting, **row}
        for measures, setting in zip(results, settings)
        for row in _rows(measures)
    )


def _rows(measures: Measures) -> list[Mapping[str, Any]]:
    return measures.to_dict("records") if isinstance(measures, pd.DataFrame) else [measures]
