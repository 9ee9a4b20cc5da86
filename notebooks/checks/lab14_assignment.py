"""Lab 14's assignment: the learner's trees become a random forest."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.ensemble import RandomForestClassifier

from labkit.arrays import Floats, Ints, Labels
from labkit.datasets import load_letters
from labkit.exercises.comparing import as_numbers, same
from labkit.exercises.earlier import replaced
from labkit.exercises.exercise import Arguments, Exercise
from labkit.exercises.figures import shows
from labkit.exercises.reference import right
from labkit.exercises.task import Mistake, Task, Work, require
from labkit.exercises.tidy import tidy

from .lab14 import FIVE_ROWS, TREES, rows_without_ties
from .legends import require_legend
from .positions import require_x_values

FORESTS, COUNT = ["bagging", "random", "scikit-learn"], 25
LIBRARY_TREES = ["DecisionTreeClassifier", "RandomForestClassifier", "BaggingClassifier"]


def _rows_and_features(rng: Generator) -> Iterator[Arguments]:
    X, y = FIVE_ROWS
    yield X[:, [1, 1, 0]], y, np.array([2])
    for count, features in [(9, [3, 1]), (11, [4, 0, 2])]:
        X = rng.uniform(1, 9, (count, 5)).round(1)
        X[:, features], y = rows_without_ties(rng, count, len(features), TREES)
        yield X, y, np.array(features)


_TWINS = np.array([[1.0, 5.0, 10.0], [2.0, 5.0, 20.0], [4.0, 5.0, 40.0]]), np.array([3, 3, 7])

SPLIT_AMONG = Exercise(
    "split_among",
    cases=_rows_and_features,
    hints=[
        "`X[:, features]` is a table with just those columns, and `best_split` can search it.",
        "The feature that comes back is then a place in `features`, and not a column of `X`.",
        "Unless it is None, turn it into a column of `X` with `features[place]`.",
    ],
    mistakes={
        "Your feature is a place in `features`. Return the column's number in `X`.": (
            lambda X, y, features: right.best_split(X[:, features], y)
        ),
        "It searches every column, and not only those in `features`.": (
            lambda X, y, features: right.best_split(X, y)
        ),
    },
    edge_cases={
        "none of the features gains anything": (*_TWINS, np.array([1])),
        "two gain the same, and the first in `features` should win": (*_TWINS, np.array([2, 0])),
        "the best is column 0": (*_TWINS, np.array([0, 1])),
    },
    parts=("feature", "threshold", "gain"),
    indices=True,
)


def _features_asked(tree: Any, X: Floats, y: Labels) -> list[int]:
    """The feature of each node, root first, once every node and leaf is known to suit its rows."""
    if not isinstance(tree, dict):
        require(
            same(tree, right.grow_tree(X, y, 0)),
            f"A leaf is `{tree!s:.40}`, where the labels of its rows are {y.tolist()}. A leaf is "
            "the commonest label, and of tied ones the first in sorted order.",
        )
        # No two values in a column are equal here, so every feature can split mixed labels.
        require(
            len(set(y)) == 1,
            "A leaf has mixed labels, though any feature could split them further. Is the depth "
            "limited, or is feature 0 taken for None?",
        )
        return []
    feature, threshold = tree["feature"], tree["threshold"]
    yes = X[:, feature] <= threshold
    require(
        len(set(y)) > 1
        and same(right.information_gain(yes, y), right.best_split(X[:, [feature]], y)[2]),
        f"A node asks whether feature {feature} is at most {threshold:.3g}, which is not that "
        "feature's best split of the rows that reach it. Does each side get its own rows, with "
        "those at or below the threshold on the left?",
    )
    left = _features_asked(tree["left"], X[yes], y[yes])
    return [feature, *left, *_features_asked(tree["right"], X[~yes], y[~yes])]


def _inspect_tree(work: Work) -> None:
    def grown(X: Floats, y: Labels, tried: int, seed: int) -> list[int]:
        return _features_asked(work.run(X, y, tried, np.random.default_rng(seed)), X, y)

    # Feature 2 splits these rows best, and feature 1 worst.
    ranked = np.array([[1, 2, 4, 3, 5, 6], [1, 3, 5, 2, 4, 6], [1, 2, 3, 4, 5, 6]], dtype=float).T
    labels = np.array([7, 7, 7, 3, 3, 3])
    roots = {
        tried: {grown(ranked, labels, tried, seed)[0] for seed in range(repeats)}
        for tried, repeats in [(1, 30), (2, 30), (3, 8)]
    }
    require(
        len(roots[1]) > 1,
        "With tried=1, the root asks about the same feature for 30 different generators. Are the "
        "features drawn at random, with `rng`?",
    )
    require(len(roots[1]) == 3, "With tried=1, one of three features is never drawn for the root.")
    require(
        1 not in roots[2] and roots[3] == {2},
        "A root asks about a feature that cannot be the best of `tried` different ones. Are "
        "they drawn without replacement, and are there `tried` of them?",
    )
    require(0 in roots[2], "With tried=2, the root always finds the best of three features.")

    X, y = work.rng.uniform(1, 9, (16, 4)), work.rng.permutation(np.resize(TREES, 16))
    trees = [grown(X, y, 1, seed) for seed in range(3)]
    require(
        any(len(set(asked)) > 1 for asked in trees),
        "With tried=1, all the nodes of a tree ask about one feature. Draw again at every node, "
        "from the same `rng`.",
    )
    require(
        grown(X, y, 1, 0) == trees[0],
        "Two generators with the same seed give different trees. Draw only with `rng`.",
    )
    # Only feature 0 can split these, so a node below the root that is not offered it is a leaf.
    X, y = np.column_stack([np.arange(6.0), np.ones(6)]), np.array([3, 3, 5, 5, 7, 7])
    results = [work.run(X, y, 1, np.random.default_rng(seed)) for seed in range(40)]
    require(
        any(
            isinstance(tree, dict) and len(set(right.tree_predict(tree, X))) == 2
            for tree in results
        ),
        "Below the root, the nodes seem to try every feature. Does `grow_random_tree` call "
        "itself for the two sides, with the same `tried`?",
    )


def _inspect_errors(work: Work) -> None:
    rows, count = 30, 7
    table = np.column_stack([np.arange(rows), work.rng.uniform(1, 9, (rows, 2))])
    truth = work.rng.permutation(np.resize([7, 3, 5], rows))
    grown: list[tuple[Ints, Any]] = []
    first_draws = set()

    def spy(X: Floats, y: Labels, tried: int, rng: Generator) -> Any:
        """Stands in for the learner's trees, and reads its rows' numbers from column 0."""
        drawn = np.asarray(X)[:, 0].astype(int)
        require(tried == 2, f"With tried=2, a tree is grown with tried={tried}.")
        require(same(y, truth[drawn]), "A tree's labels are not those of its rows.")
        require(
            len(drawn) == rows and len(set(drawn)) < rows,
            f"Of {rows} rows, a tree gets {len(drawn)}, of which {len(set(drawn))} are different. "
            f"A bootstrap sample has {rows}, drawn with replacement.",
        )
        first_draws.add(rng.random())
        grown.append((drawn, right.grow_random_tree(table[drawn], truth[drawn], tried, rng)))
        return grown[-1][1]

    def run(seed: int) -> Floats:
        grown.clear()
        first_draws.clear()
        with replaced(work.namespace, {"grow_random_tree": spy}):
            curve = as_numbers(work.run(table, truth, 2, count, seed))
        if curve is None or curve.shape != (count,):
            raise Mistake(f"With count={count}, it should return a list of {count} numbers.")
        return curve

    curve = run(0)
    require(
        len(grown) == count,
        f"With count={count}, it calls `grow_random_tree` for {len(grown)} trees.",
    )
    require(
        len({tuple(drawn) for drawn, _ in grown}) >= count - 1,
        "Several trees get the same bootstrap sample. Does each have a seed of its own?",
    )
    require(
        len(first_draws) >= count - 1,
        "Several trees get a generator in the same state, so they draw the same features. Is it "
        "made again, from the same seed, inside the loop?",
    )
    labels = np.array([right.tree_predict(tree, table) for _, tree in grown])
    unseen = np.array([~np.isin(np.arange(rows), drawn) for drawn, _ in grown])

    def errors(voting: Any) -> list[float]:
        return [right.out_of_bag_error(labels[:n], voting[:n], truth) for n in range(1, count + 1)]

    if not same(curve, errors(unseen)):
        others = {
            "Every tree votes on every row, so these are training errors.": errors(unseen | True),
            "The trees vote on the rows that they were grown on.": errors(~unseen),
            "These are the errors of single trees. Let the first n vote together.": [
                np.mean(wrong[mask]) for wrong, mask in zip(labels != truth, unseen)
            ],
        }
        for sentence, other in others.items():
            require(not same(curve, other), sentence)
        raise Mistake(
            "These are not the out-of-bag errors of its first 1, 2, 3, ... trees. Does each tree "
            "predict all the rows of `X`, and keep the `left_out` of its own sample?"
        )
    require(same(run(0), curve), "The same seed gives different results. Is all drawn from `seed`?")
    require(not same(run(1), curve), "Another seed gives the same results. Is `seed` used?")


@cache
def _letters() -> tuple[Floats, Ints]:
    table = load_letters().query("letter in ['B', 'H', 'K', 'R']").head(240)
    y = np.unique(table.pop("letter"), return_inverse=True)[1]
    return table.to_numpy(float), y


@cache
def _library_curves() -> tuple[Floats, Floats]:
    """The out-of-bag errors of scikit-learn's first trees, and their training errors."""
    X, y = _letters()
    forest = RandomForestClassifier(COUNT, max_features=4, random_state=0).fit(X, y)
    labels = np.array([tree.predict(X) for tree in forest.estimators_])
    unseen = np.array([~np.isin(np.arange(len(y)), rows) for rows in forest.estimators_samples_])
    sizes = range(1, COUNT + 1)
    return (
        np.array([right.out_of_bag_error(labels[:n], unseen[:n], y) for n in sizes]),
        np.array([np.mean(right.ensemble_vote(labels[:n]) != y) for n in sizes]),
    )


def _curves(table: object) -> pd.DataFrame:
    rows = tidy(table, {"forest": FORESTS, "trees": range(1, COUNT + 1)}, ["oob_error"])
    return rows.pivot(index="trees", columns="forest", values="oob_error")


def _require_own_forest(work: Work, curves: pd.DataFrame) -> None:
    """Compare "random" with the start of the learner's forest: all of it takes too long to grow."""

    def start(count: int) -> Floats | None:
        try:
            errors = as_numbers(work.run_other("forest_errors", *_letters(), 4, count, 0))
        except Mistake:  # which costs part 3 its mark, and not this part too
            return None
        return errors[:2] if errors is not None and errors.shape == (count,) else None

    own = start(2)
    if own is None or np.allclose(curves["random"].iloc[:2], own, atol=0.006):
        return
    # A sound forest's first trees may depend on `count`, if all its samples are drawn first.
    if not all(same(start(count), own) for count in (3, 4)):
        return
    require(
        not np.allclose(curves["bagging"].iloc[:2], own, atol=0.006),
        '"bagging" starts with the errors that your `forest_errors` gives when it tries 4 '
        'features, and "random" does not. Are the two swapped?',
    )
    raise Mistake(
        f'"random" should start with {own[0]:.3f} and {own[1]:.3f}, which your `forest_errors` '
        "gives for these rows with tried=4 and seed=0. Are those its settings? If you have changed "
        "a function, run this part's cell again."
    )


def _inspect_curves(work: Work) -> None:
    curves, (expected, on_training) = _curves(work.value), _library_curves()
    require(curves.stack().between(0, 1).all(), "Every `oob_error` should be from 0 to 1.")
    library = curves["scikit-learn"]
    require(
        not np.allclose(library, on_training, atol=0.006),
        'For "scikit-learn", these are training errors. Only the trees that left a row out may '
        "vote on it.",
    )
    require(
        library.min() < 0.99,
        'For "scikit-learn", every row is wrong. Are its trees\' numbers compared with letters?',
    )
    require(
        np.allclose(library, expected, atol=0.006),
        'For "scikit-learn", these are not the out-of-bag errors of that forest\'s first trees on '
        "the first 240 rows of B, H, K and R. Its `estimators_samples_` lists the rows that were "
        "drawn: a tree votes on the others.",
    )
    for name in FORESTS[:2]:
        first, last = curves[name].iloc[0], curves[name].iloc[-1]
        require(
            0.1 < last < 0.28 and curves[name].max() > last,
            f'For "{name}", the error goes from {first:.2f} to {last:.2f}. On these rows it '
            "should fall, to between 0.1 and 0.28. Is it what your `forest_errors` gives for them?",
        )
    require(
        len(curves.T.drop_duplicates()) == len(FORESTS),
        "Two of the forests have the very same errors. Does each get its own settings?",
    )
    _require_own_forest(work, curves)


def _inspect_figure(work: Work) -> None:
    curves = _curves(work["forest_curves"])
    for name, curve in curves.items():
        require(
            shows(work.value, curve),
            f'It does not show all the errors of "{name}" in your `forest_curves`.',
        )
    require_x_values(work.value, COUNT, f"the numbers of trees, 1 to {COUNT}")
    bagging, random, library = (curves[name] for name in FORESTS)
    # scikit-learn's forest may fairly be labelled "RandomForestClassifier".
    series = {"bagging": [bagging], "random": [random, library], "scikit": [library]}
    require_legend(work.value, "forest", series)


GROW_RANDOM_TREE = Task(
    "grow_random_tree",
    _inspect_tree,
    hints=[
        "Start from a copy of your `grow_tree`, and take out the depth.",
        "`rng.permutation(X.shape[1])[:tried]` draws the features. Give them to `split_among`.",
        "Both sides call `grow_random_tree`, with the same `tried` and the same `rng`.",
    ],
    forbids=LIBRARY_TREES,
)
FOREST_ERRORS = Task(
    "forest_errors",
    _inspect_errors,
    hints=[
        "Make one generator before the loop. Keep a list of the trees' predictions for all of `X`, "
        "and a list of their `left_out` masks.",
        "`bootstrap_rows` needs another seed for each tree, such as `rng.integers(1_000_000)`.",
        "After each tree, turn both lists into arrays, and append their `out_of_bag_error`.",
    ],
)
FOREST_CURVES = Task(
    "forest_curves",
    _inspect_curves,
    hints=[
        '`table[table["letter"].isin([...])].head(240)` picks the rows, and '
        "`np.unique(letters, return_inverse=True)[1]` numbers the classes.",
        "For scikit-learn's forest, make the two matrices that `out_of_bag_error` takes. A tree's "
        "`left_out` is `~np.isin(np.arange(240), its_rows)`.",
        "The first n trees are the rows `[:n]` of both matrices. For each forest and each n, add "
        "a dict with the three columns to a list.",
    ],
)
FOREST_FIGURE = Task(
    "forest_figure",
    _inspect_figure,
    hints=[
        "Draw one line for each forest.",
        '`for name, rows in forest_curves.groupby("forest")` gives each forest\'s rows.',
        'Plot `rows["oob_error"]` against `rows["trees"]` with `label=name`, then `ax.legend()`.',
    ],
)
