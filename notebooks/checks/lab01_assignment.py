"""Lab 01's assignment: models of the Swiss index, on random subsets of the days."""

from collections.abc import Callable
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np
import pandas as pd

from labkit.arrays import Floats, with_bias
from labkit.datasets import file_path
from labkit.exercises.comparing import as_numbers
from labkit.exercises.figures import shows
from labkit.exercises.task import Mistake, Task, Work, require
from labkit.exercises.tidy import tidy

from .drawn_lines import shows_line
from .legends import require_legend, ticks_agree

MODELS = ["one", "three", "cubic"]
ERRORS = ["train_mse", "test_mse"]
# So few rows that we can try every subset, and so tell which one a result came from.
ROWS, CHOSEN, REPEATS = 9, 3, 12
SHARE = 0.3  # of ROWS it is 2.7, so `round` and `int` differ
ROUNDING = 5.1e-3
Rows = list[int]


@cache
def _prices() -> pd.DataFrame:
    return pd.read_csv(file_path("eu_stock_markets.csv"))


def _inspect_returns(work: Work) -> None:
    prices = _prices()
    expected = 100 * prices.apply(np.log).diff().dropna()
    require(
        isinstance(work.value, pd.DataFrame) and set(prices) <= set(work.value.columns),
        "It should be a `pd.DataFrame` with the columns DAX, SMI, CAC and FTSE.",
    )
    got = work.value[list(prices)].to_numpy(float)
    require(
        not np.isnan(got).any(),
        "It has missing values (NaN). The first day has no day before it: is its row still there?",
    )
    require(
        len(got) == len(expected),
        f"It has {len(got):,} rows, but {len(prices):,} days give {len(expected):,} returns.",
    )
    others = {
        "These are the returns as fractions. Multiply by 100, for per cent.": expected / 100,
        "The signs are reversed. Subtract yesterday from today.": -expected,
        "These are changes in the price, not in its logarithm.": 100 * prices.diff()[1:],
        "These are simple returns, (today − yesterday) / yesterday. The task asks for the change "
        "in the logarithm.": 100 * prices.pct_change()[1:],
        "These use logarithms to base 10. `np.log` is the natural one.": expected / np.log(10),
    }
    for sentence, other in others.items():
        require(not np.allclose(got, other), sentence)
    require(
        np.allclose(got, expected, atol=1e-4),
        f"These are not the returns. The first row should be "
        f"{expected.iloc[0].round(3).tolist()}, and is {got[0].round(3).tolist()}.",
    )


def _pairs(work: Work, name: str, x: Floats, y: Floats, *settings: float) -> Floats:
    """What the learner's function gives for a share, a number of repeats and a seed."""
    result, repeats = work.run_other(name, x, y, *settings), settings[1]
    pairs = as_numbers(result)
    if pairs is None or pairs.shape != (repeats, 2):
        found = "something else" if pairs is None else f"shape {pairs.shape}"
        raise Mistake(
            f"With repeats={repeats}, `{name}` should return {repeats} pairs, not {found}."
        )
    return pairs


def _inspect_draws(
    work: Work,
    x: Floats,
    y: Floats,
    result_of: Callable[[Rows], Floats],
    mistakes: dict[str, Callable[[Rows], Floats]],
) -> None:
    """Each pair must be the result of some subset of the right size, and the subsets random."""

    def run(seed: int) -> Floats:
        return _pairs(work, work.name, x, y, SHARE, REPEATS, seed)

    def sources(result: Callable[[Rows], Floats], subsets: list[Rows]) -> list[Rows]:
        """The subset that gives each pair; none, unless every pair has one."""
        table = np.array([result(rows) for rows in subsets])
        matches = np.isclose(pairs[:, None], table, rtol=1e-5).all(axis=2)
        return [subsets[i] for i in matches.argmax(axis=1)] if matches.any(axis=1).all() else []

    def of_size(size: int) -> list[Rows]:
        return list(map(list, combinations(range(ROWS), size)))

    pairs = run(1)
    used = sources(result_of, of_size(CHOSEN))
    if not used:
        for sentence, wrong in mistakes.items():
            require(not sources(wrong, of_size(CHOSEN)), sentence)
        for size in range(2, ROWS + 1):
            require(
                not sources(result_of, of_size(size)),
                f"With a share of {SHARE} of {ROWS} rows, it fits on {size} rows, but "
                f"`round(share * n)` is {CHOSEN}.",
            )
        repeating = list(map(list, combinations_with_replacement(range(ROWS), CHOSEN)))
        require(
            not sources(result_of, repeating),
            "Some subsets hold the same row twice. Draw without replacement: shuffle the row "
            "numbers, and take the first few.",
        )
        raise Mistake(
            f"On {ROWS} rows with a share of {SHARE}, some of its pairs come from no subset of "
            f"{CHOSEN} different rows. Do the features and the targets get the same rows?"
        )
    require(
        len(set(map(tuple, used))) > 1,
        "Every repeat uses the same rows. Is the generator made again, from the same seed, inside "
        "the loop? Or are the rows drawn only once, before it?",
    )
    require(
        any(np.ptp(rows) >= CHOSEN for rows in used),
        "Every subset is a block of neighbouring rows. Shuffle the row numbers first.",
    )
    require(
        np.allclose(run(1), pairs),
        "The same seed gives different results. Make the generator from `seed`.",
    )
    require(not np.allclose(run(2), pairs), "Another seed gives the same results. Is `seed` used?")


def _weights(X: Floats, y: Floats) -> Floats:
    return np.linalg.lstsq(X, y, rcond=None)[0]


def _inspect_lines(work: Work) -> None:
    x, y = work.rng.uniform(1, 9, (2, ROWS))

    def line(rows: Rows) -> Floats:
        return _weights(with_bias(x[rows, None]), y[rows])

    mistakes: dict[str, Callable[[Rows], Floats]] = {
        "Each pair has the slope first. Return (w0, w1).": lambda rows: line(rows)[::-1],
        "These lines predict x from y. Are the two swapped?": lambda rows: _weights(
            with_bias(y[rows, None]), x[rows]
        ),
        "Every line goes through the origin. Fit an intercept too.": lambda rows: np.append(
            0, _weights(x[rows, None], y[rows])
        ),
    }
    _inspect_draws(work, x, y, line, mistakes)


def _inspect_holdout(work: Work) -> None:
    X, y = work.rng.uniform(1, 9, (ROWS, 1)), work.rng.uniform(1, 9, ROWS)

    def errors(rows: Rows, fitted_on: Rows | None = None, X: Floats = X) -> Floats:
        squared = (y - X @ _weights(X[fitted_on or rows], y[fitted_on or rows])) ** 2
        return np.array([squared[rows].mean(), np.delete(squared, rows).mean()])

    mistakes: dict[str, Callable[[Rows], Floats]] = {
        "Each pair has the test error first.": lambda rows: errors(rows)[::-1],
        "Both errors are measured on the training rows. The test error needs the rows that the "
        "fit did not see.": lambda rows: errors(rows)[[0, 0]],
        "The test error is measured on all the rows, so it includes the training rows. Leave "
        "those out.": lambda rows: np.array(
            [errors(rows)[0], np.average(errors(rows), weights=[CHOSEN, ROWS - CHOSEN])]
        ),
        "The weights are fitted to all the rows, so the test rows are not new to them. Fit on the "
        "training rows only.": lambda rows: errors(rows, fitted_on=list(range(ROWS))),
        "It fits an intercept of its own. Use `X` as it is given.": lambda rows: errors(
            rows, X=with_bias(X)
        ),
    }
    _inspect_draws(work, X, y, errors, mistakes)


def _inspect_lines_figure(work: Work) -> None:
    dax, smi = work["market_returns"][["DAX", "SMI"]].to_numpy().T
    require(
        shows(work.value, [dax, smi]),
        "It does not show every day's DAX and SMI returns as points.",
    )

    def shows_lines(x: Floats, y: Floats) -> bool:
        lines = _pairs(work, "subset_lines", x, y, 0.1, 10, 0)
        return all(shows_line(work.value, np.array([*line, -1]), 0.005) for line in lines)

    if not shows_lines(dax, smi):
        require(not shows_lines(smi, dax), "Its lines predict DAX from SMI. Swap x and y.")
        raise Mistake(
            "It does not show all ten lines that your `subset_lines` gives for a share of 0.1 and "
            "seed 0. Each line is y = w0 + w1 x, so it needs its intercept too."
        )


def _errors(table: object) -> pd.DataFrame:
    return tidy(table, {"model": MODELS, "repeat": range(10)}, ERRORS)


def _inspect_errors(work: Work) -> None:
    table, returns = _errors(work.value), work["market_returns"]
    others, smi = returns[["DAX", "CAC", "FTSE"]].to_numpy(), returns["SMI"].to_numpy()
    columns = [others[:, :1], others, np.hstack([others, others**2, others**3])]

    def errors(X: Floats, share: float = 0.05) -> Floats:
        return _pairs(work, "repeated_holdout", X, smi, share, 10, 0)

    for model, features in zip(MODELS, columns):
        got, about = table.loc[table["model"] == model, ERRORS].to_numpy(), f'For "{model}",'
        X, other_X = (features, with_bias(features))[:: 1 if model == "one" else -1]

        def matches(expected: Floats, got: Floats = got) -> bool:
            return np.allclose(got, expected, rtol=1e-3, atol=ROUNDING)

        if matches(errors(X)):
            continue
        require(
            got.max() > 1e-12,
            f"{about} every error is zero. Is SMI, the target, also among the features?",
        )
        require(
            not matches(errors(X)[:, ::-1]), f"{about} the training and test errors are swapped."
        )
        require(
            not matches(errors(other_X)),
            f"{about} these are the errors {'with' if model == 'one' else 'without'} an intercept.",
        )
        require(
            not matches(errors(X, 0.95)), f"{about} it trains on 95% of the days, and not on 5%."
        )
        require(
            np.ptp(got, axis=0).any(),
            f"{about} every repeat has the same errors. Is one split reused for all ten?",
        )
        raise Mistake(
            f"{about} the errors are not those that your `repeated_holdout` gives for that model's "
            "features and the SMI, with a share of 0.05, ten repeats and seed 0."
        )


def _inspect_errors_figure(work: Work) -> None:
    table = _errors(work["swiss_errors"])
    shown = {}
    for column in ERRORS:
        errors = table.set_index("model")[column]
        views = [errors, errors.groupby("model").mean(), errors.groupby("model").median()]
        shown[column] = [view for view in views if shows(work.value, view)]
        require(
            shown[column],
            f"It does not show the `{column}` of each model in your `swiss_errors`: neither every "
            "split, nor the means, nor the medians.",
        )
    require(
        any(
            ticks_agree(work.value, {model: view[[model]] for model in MODELS}, ROUNDING)
            for view in shown["test_mse"]
        ),
        "Some errors stand above the name of another model. Are the names in the same order as "
        "the numbers? `groupby` sorts the models alphabetically.",
    )
    kinds = {column.removesuffix("_mse"): views for column, views in shown.items()}
    require_legend(work.value, "error", kinds, ROUNDING)


MARKET_RETURNS = Task(
    "market_returns",
    _inspect_returns,
    hints=[
        "`np.log` works on a whole pandas table, and keeps the names of its columns.",
        "A table's `.diff()` subtracts from each row the row before it.",
        "`.diff()` leaves NaN in the first row, and `.dropna()` removes that row.",
    ],
)
SUBSET_LINES = Task(
    "subset_lines",
    _inspect_lines,
    hints=[
        "You wrote `fit_line` in section 4. Call it once for each subset.",
        "Make one generator before the loop, with `np.random.default_rng(seed)`.",
        "In the loop, take the first `round(share * len(x))` entries of `rng.permutation(len(x))`, "
        "and pick those rows from both `x` and `y`.",
    ],
)
SWISS_LINES_FIGURE = Task(
    "swiss_lines_figure",
    _inspect_lines_figure,
    hints=[
        '`ax.plot(x, y, ".")` draws points with no line between them.',
        "Loop over the result of `subset_lines`, as in `for w0, w1 in ...`.",
        "`ax.axline((0, w0), slope=w1)` draws one line. `ax.set(xlabel=..., ylabel=...)` labels.",
    ],
)
REPEATED_HOLDOUT = Task(
    "repeated_holdout",
    _inspect_holdout,
    hints=[
        "It has the same shape as `subset_lines`: one generator, and a loop.",
        "Your `holdout_errors` from section 6 does the work of one split.",
        "In the loop, draw the training rows, and append `holdout_errors(X, y, those_rows)`.",
    ],
)
SWISS_ERRORS = Task(
    "swiss_errors",
    _inspect_errors,
    hints=[
        'First make a dict from each model\'s name to its matrix. `market_returns[["DAX"]]`, with '
        "two pairs of brackets, keeps one column as a matrix.",
        "`np.column_stack([A, A**2, A**3])` sets the powers side by side. `add_bias` adds the "
        "intercept's column.",
        "For each model, loop over `enumerate(repeated_holdout(...))`, and append a dict with the "
        'four columns to a list. To summarise the table, use `.groupby("model")`.',
    ],
)
SWISS_ERRORS_FIGURE = Task(
    "swiss_errors_figure",
    _inspect_errors_figure,
    hints=[
        "Start with `swiss_errors_figure, ax = plt.subplots()`.",
        "matplotlib accepts names as x values, so a column of model names can serve as x.",
        'Try `ax.plot(swiss_errors["model"], swiss_errors["test_mse"], "s", label="test")`, and '
        "the same for the training errors. Then call `ax.legend()`.",
    ],
)
