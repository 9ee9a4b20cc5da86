"""Lab 01's assignment: other sound ways pass, and errors of method are named."""

import pytest

from tests.assignments.working import (
    each_error_is_named,
    each_way_passes,
    passes,
    verdict,
)

pytestmark = pytest.mark.slow

OTHER_WAYS = {
    "market_returns": """
p = pd.read_csv(datasets.file_path("eu_stock_markets.csv"))
market_returns = pd.DataFrame({c: np.log(p[c].values[1:] / p[c].values[:-1]) * 100 for c in p})
""",
    "subset_lines": """
def subset_lines(x, y, share, repeats, seed):
    import random
    draw = random.Random(seed)
    subsets = [draw.sample(range(len(x)), round(share * len(x))) for _ in range(repeats)]
    return np.array([np.polyfit(x[rows], y[rows], 1)[::-1] for rows in subsets])
""",
    "swiss_lines_figure": """
swiss_lines_figure, ax = plt.subplots()
market_returns.plot.scatter("DAX", "SMI", ax=ax)
for a, b in subset_lines(dax, smi, 0.1, 10, 0):
    ax.plot(dax, a + b * dax)
""",
    "repeated_holdout": """
def repeated_holdout(X, y, share, repeats, seed):
    size = round(share * len(y))
    draws = [np.random.default_rng([seed, r]).choice(len(y), size, False) for r in range(repeats)]
    return [list(holdout_errors(X, y, rows)) for rows in draws]
""",
    "swiss_errors": """
A = market_returns[["FTSE", "DAX", "CAC"]].values
Xs = {"cubic": add_bias(np.hstack([A**3, A**2, A])), "one": A[:, [1]], "three": add_bias(A)}
swiss_errors = pd.concat(
    pd.DataFrame(repeated_holdout(X, smi, 0.05, 10, 0), columns=["train_mse", "test_mse"])
    .assign(model=name, repeat=range(10))
    for name, X in Xs.items()
)
""",
    "swiss_errors_figure": """
swiss_errors_figure, ax = plt.subplots()
swiss_errors.groupby("model")[["train_mse", "test_mse"]].median().plot.bar(ax=ax, ylabel="MSE")
""",
}
ERRORS = [
    ("market_returns", ".dropna()", "", "missing values"),
    ("market_returns", "100 * ", "", "fractions"),
    ("market_returns", "np.log(prices).diff()", "prices.pct_change()", "simple returns"),
    ("subset_lines", "rng.permutation", "np.random.default_rng(seed).permutation", "same rows"),
    ("subset_lines", "permutation(len(x))", "integers(0, len(x), len(x))", "same row twice"),
    ("subset_lines", "default_rng(seed)", "default_rng()", "same seed gives different"),
    ("subset_lines", "default_rng(seed)", "default_rng(0)", "Is `seed` used"),
    ("subset_lines", "x[rows], y[rows]", "x, y", "fits on 9 rows"),
    ("subset_lines", "x[rows], y[rows]", "y[rows], x[rows]", "predict x from y"),
    ("subset_lines", "round(", "int(", "`round(share * n)` is 3"),
    ("swiss_lines_figure", "(0, line[0])", "(0, 0)", "all ten lines"),
    ("swiss_lines_figure", "subset_lines(dax, smi", "subset_lines(smi, dax", "Swap x and y"),
    ("repeated_holdout", "[: round(share * len(y))]", "[round(share * len(y)) :]", "on 6 rows"),
    ("repeated_holdout", "train_rows))", "train_rows)[:1] * 2)", "on the training rows"),
    ("repeated_holdout", "errors(X,", "errors(add_bias(X),", "intercept of its own"),
    ("swiss_errors", '"CAC", "FTSE"', '"CAC", "SMI"', "among the features"),
    ("swiss_errors", "np.array(add_bias(others))", "others", "without an intercept"),
    ("swiss_errors", "share=0.05", "share=0.95", "95%"),
    ("swiss_errors_figure", '["test_mse"]', '["train_mse"]', "`test_mse`"),
    ("swiss_errors_figure", "list(swiss_models)", "sorted(swiss_models)", "another model"),
    ("swiss_errors_figure", "ax.legend()", 'ax.legend(["test", "train"])', 'entry for "test"'),
    ("swiss_errors_figure", "ax.legend()", "", "which error is which"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)


@pytest.mark.parametrize("tick", [0, 0.2, 0.4])
def test_bars_of_rounded_means_pass_wherever_their_tick_is(tick):
    source = f"""
means = swiss_errors.groupby("model")[["train_mse", "test_mse"]].mean().round(2)
swiss_errors_figure, ax = plt.subplots()
ax.bar(np.arange(3), means["train_mse"], 0.4, label="train")
ax.bar(np.arange(3) + 0.4, means["test_mse"], 0.4, label="test")
ax.set_xticks(np.arange(3) + {tick}, means.index)
ax.set(ylabel="MSE")
ax.legend()
"""
    passes(verdict("swiss_errors_figure", source))
