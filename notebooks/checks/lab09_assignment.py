"""Lab 09's assignment: a network in NumPy, and then a fair choice among Keras networks."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from labkit.arrays import Floats, Labels
from labkit.exercises.calling import call
from labkit.exercises.cases import numbers
from labkit.exercises.comparing import has_parts, same
from labkit.exercises.earlier import replaced
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.figures import labelled_axes, shows
from labkit.exercises.inspecting import parameters, unread_parameters
from labkit.exercises.reference import right
from labkit.exercises.task import Mistake, Task, Work, require
from labkit.exercises.tidy import tidy

from .network_layouts import load_keras

Weights = dict[str, Floats]


def _shapes(m: int, k: int) -> dict[str, tuple[int, ...]]:
    return {"W1": (m, k), "b1": (k,), "W2": (k, 1), "b2": (1,)}


def _networks(rng: Generator) -> Iterator[Arguments]:
    """(X, T, weights), with sums small enough that no unit saturates."""
    for n, m, k in [(3, 1, 2), (5, 3, 4), (7, 2, 5)]:
        weights = {
            name: numbers(rng, *shape, low=0.1, high=0.7) * rng.choice([-1, 1], shape)
            for name, shape in _shapes(m, k).items()
        }
        T = rng.permutation(np.arange(n) % 3 > 0).astype(float)[:, None]
        yield numbers(rng, n, m, low=0.2, high=2), T, weights


def _forward(hidden: Function = np.tanh, output: Function = expit, without: str = "") -> Function:
    def version(X: Floats, weights: Weights) -> tuple[Floats, Floats]:
        w = {name: array * (name not in without) for name, array in weights.items()}
        H = hidden(X @ w["W1"] + w["b1"])
        return H, output(H @ w["W2"] + w["b2"])

    return version


FORWARD_PASS = Exercise(
    "forward_pass",
    cases=lambda rng: [(X, weights) for X, _, weights in _networks(rng)],
    hints=[
        "Each layer is a matrix product, plus its biases, and then its activation.",
        'The hidden units\' sums are `X @ weights["W1"] + weights["b1"]`. NumPy has `np.tanh`.',
        'The output\'s sum is `z = H @ weights["W2"] + weights["b2"]`, and `P` is '
        "`1 / (1 + np.exp(-z))`. Return `H, P`.",
    ],
    mistakes={
        "The hidden layer has no activation. Apply tanh to its sums.": _forward(lambda z: z),
        "The hidden units are ReLUs, as in section 1. This network's are tanh.": (
            _forward(lambda z: np.maximum(0, z))
        ),
        "The hidden units are sigmoids. Only the output is: the hidden ones are tanh.": (
            _forward(expit)
        ),
        "`P` is the output's sum. The sigmoid turns it into a probability.": (
            _forward(output=lambda z: z)
        ),
        "`P` is the probability of class 0. The sigmoid's exponent is minus the whole sum, bias "
        "included.": _forward(output=lambda z: expit(-z)),
        "The biases are not added.": _forward(without="b1 b2"),
    },
    parts=("H", "P"),
)


def _backward(
    error: Function = lambda P, T: (P - T) / len(T),
    slope: Function = lambda H: 1 - H**2,
    carry: Function = lambda D2, W2: D2 @ W2.T,
    gather: Function = np.sum,
) -> Function:
    def version(X: Floats, T: Floats, weights: Weights) -> Weights:
        H, P = right.forward_pass(X, weights)
        D2 = error(P, T)
        D1 = carry(D2, weights["W2"]) * slope(H)
        return {"W1": X.T @ D1, "b1": gather(D1, axis=0), "W2": H.T @ D2, "b2": gather(D2, axis=0)}

    return version


BACKPROPAGATE = Exercise(
    "backpropagate",
    cases=_networks,
    hints=[
        "Go forwards first, for `H` and `P`. Then follow the four steps of section 1's last table.",
        "A layer's gradient is its input, transposed, times its errors. Its biases' gradient is "
        "its errors, summed over the rows with `axis=0`.",
        '`D2 = (P - T) / len(X)`, and `D1 = (D2 @ weights["W2"].T) * (1 - H**2)`. The gradient '
        "for `W1` is `X.T @ D1`.",
    ],
    mistakes={
        "The hidden errors are not multiplied by the activation's derivative, 1 - h².": (
            _backward(slope=np.ones_like)
        ),
        "You use h(1 - h), the sigmoid's derivative. That of tanh is 1 - h².": (
            _backward(slope=lambda H: H * (1 - H))
        ),
        "You use the ReLU's derivative. That of tanh is 1 - h².": _backward(slope=lambda H: H > 0),
        "tanh is applied twice in the derivative. `H` already is tanh of the sums: use 1 - h².": (
            _backward(slope=lambda H: 1 - np.tanh(H) ** 2)
        ),
        "Every hidden unit gets the output's error as it is. It must travel back through `W2`.": (
            _backward(carry=lambda D2, _: D2)
        ),
        "The output's errors are multiplied by p(1 - p). With the cross-entropy, P - T already "
        "includes the sigmoid's derivative.": (
            _backward(error=lambda P, T: (P - T) * P * (1 - P) / len(T))
        ),
        "That is the gradient of the summed loss. Ours is a mean, so divide the errors by n.": (
            _backward(error=lambda P, T: P - T)
        ),
        "Every sign is reversed. The gradient points uphill, so the error is P - T.": (
            _backward(error=lambda P, T: (T - P) / len(T))
        ),
        "The factor 2 belongs to the squared error. The cross-entropy has none.": (
            _backward(error=lambda P, T: 2 * (P - T) / len(T))
        ),
        "The biases' gradients are divided by n twice. The errors already are, so add them up.": (
            _backward(gather=np.mean)
        ),
    },
)


def _inspect_gradient_check(work: Work) -> None:
    _, (X, T, weights), _ = _networks(work.rng)
    exact = right.backpropagate(X, T, weights)

    def reported(name: str = "W1", shift: float = 0) -> float:
        gradients = deepcopy(exact)
        gradients[name].flat[-1] += shift
        result = work.run(X, T, weights, gradients)
        require(np.size(result) == 1, "It should return one number: the largest difference.")
        return float(np.ravel(result)[0])

    require(
        abs(error := reported()) < 1e-7,
        f"For a right gradient it gives {error:.1g}, and should give less than 1e-07. Is your loss "
        "the mean cross-entropy? Do you move each weight both ways, divide by 2ε, and put it back?",
    )
    found = {name: [reported(name, shift) for shift in (0.25, -0.25)] for name in weights}
    require(
        np.abs(list(found.values())).max() > 1e-6,
        "It finds no error in gradients that are wrong by 0.25. Does it compare with the argument "
        "`gradients`, in every entry?",
    )
    for name, errors in found.items():
        require(
            np.abs(errors).max() > 1e-6,
            f"It misses an error in the last entry of `{name}`. Does it visit every entry of all "
            "four arrays, and keep the largest difference of them all?",
        )
        require(
            min(errors) > 1e-6,
            "It reports a gradient that is wrong in one direction, but not in the other. Do you "
            "take the absolute value of each difference?",
        )
        require(
            np.allclose(errors, 0.25, atol=1e-5),
            f"With one entry of `{name}` wrong by 0.25, it gives {errors[0]:.3g}. Does it return "
            "the largest absolute difference, and not a mean or a ratio?",
        )
    with replaced(work.namespace, {"backpropagate": _backward(slope=np.ones_like)}):
        require(
            abs(reported()) < 1e-7,
            "Its result depends on `backpropagate`, so it could not find a mistake there. Compare "
            "`gradients` with central differences of the loss.",
        )
    after = call(work.value, (X, T, weights, exact)).arguments[2]
    require(same(after, weights), "It leaves `weights` changed. Put each weight back.")


LARGEST_GRADIENT_ERROR = Task(
    "largest_gradient_error",
    _inspect_gradient_check,
    hints=[
        "Write a helper for the loss first. Then loop over the four arrays, and their entries.",
        "`for place in np.ndindex(array.shape):` visits every entry of an array of any shape, as "
        "`array[place]`.",
        "Add 1e-5 to one entry and find the loss; do the same with -1e-5; restore it. Compare "
        "`(above - below) / 2e-5` with `gradients[name][place]`, and keep the largest `abs`.",
    ],
)


def _inspect_training(work: Work) -> None:
    X = work.rng.uniform(-1, 1, (60, 3))
    T = (np.hypot(X[:, [0]], X[:, [1]]) < 0.8).astype(float)
    result = work.run(X, T, 7, 0)
    require(
        has_parts(result, 2) and isinstance(result[0], dict),
        "It should return two things: the dict of weights, and then the list of losses.",
    )
    weights, losses = result[0], np.ravel(result[1])
    for name, shape in _shapes(3, 7).items():
        require(
            np.shape(weights.get(name)) == shape,
            f"With 3 features and 7 hidden units, `{name}` should have shape {shape}.",
        )
    require(len(losses) in (1000, 1001), f"There are {len(losses)} losses, for 1,000 steps.")
    require(
        np.unique(weights["W1"], axis=1).shape[1] == 7,
        "Several hidden units end with identical weights. Do they start equal? Then they get equal "
        "errors, and act as one unit.",
    )
    require(
        losses[-1] <= losses[0],
        "The loss does not fall. Do you subtract the gradient, which points uphill?",
    )
    _, P = right.forward_pass(X, weights)
    loss = -np.mean(np.log(np.where(T, P, 1 - P)))
    require(
        loss < 0.15,
        f"On points inside and outside a circle, the weights that it returns have a loss of "
        f"{loss:.2f}, where less than 0.15 is usual. Does every step update all four arrays, from "
        "a fresh gradient, at a rate of 1?",
    )
    require(
        np.isclose(losses[-1], loss, rtol=0.1, atol=0.005),
        f"The last of its losses is {losses[-1]:.3g}, but its weights have a mean cross-entropy "
        f"of {loss:.3g}. Do you record that loss?",
    )
    first, other, again = (work.run(X[:4], T[:4], 2, seed)[0] for seed in (1, 2, 1))
    require(not same(first, other), "Two seeds give the same weights. Is `seed` used to draw them?")
    require(same(first, again), "One seed gives two results. Is `seed` used to draw the weights?")
    _inspect_xor(work)


def _inspect_xor(work: Work) -> None:
    curves = work["xor_losses"]
    require(
        isinstance(curves, dict) and set(curves) == {1, 2, 8},
        "`xor_losses` should be a dict with the keys 1, 2 and 8.",
    )
    one, eight = (np.ravel(curves[k])[-1] for k in (1, 8))
    require(
        one > 0.35,
        f"In `xor_losses`, one hidden unit reaches a loss of {one:.2f}, which it cannot do on XOR. "
        "Do the points have both signs, with target 1 where the signs differ? Is `xor_losses[1]` "
        "from a network of one unit?",
    )
    require(
        eight < 0.3,
        f"In `xor_losses`, 8 hidden units end at a loss of {eight:.2f}, where less than 0.3 is "
        "usual. Are the targets XOR's, as a column of shape (200, 1)?",
    )
    figure = work["xor_figure"]
    try:
        labelled_axes(figure)
    except Mistake as mistake:  # whose "it" would seem to be `train_network`
        raise Mistake(f"Look at `xor_figure`. {mistake}") from None
    for k, losses in curves.items():
        require(
            shows(figure, np.ravel(losses)[[100, -1]]),
            f"`xor_figure` does not show `xor_losses[{k}]`.",
        )


TRAIN_NETWORK = Task(
    "train_network",
    _inspect_training,
    hints=[
        "Make the dict of random weights once. Then repeat: find the gradients, update each of the "
        "four arrays, and record the loss.",
        "With `rng = np.random.default_rng(seed)`, `W1` starts as `rng.normal(size=(X.shape[1], "
        "n_hidden))`. A step is `weights[name] = weights[name] - gradients[name]` for each name.",
        "The signs differ where `x1 * x2 < 0`; `.astype(float).reshape(-1, 1)` makes that a "
        "column. Start the figure with `xor_figure, ax = plt.subplots()`.",
    ],
    forbids=["MLPClassifier"],
)

RIGHT_SHARE = 0.7  # of the new rows' labels: a network that has learnt the classes scores this


def _corners(rng: Generator, count: int) -> tuple[Floats, Labels]:
    """Three classes that no lines separate: one in the middle, and two in opposite corners."""
    place = np.arange(count) % 5
    centres = np.array([[0, 0], [1, 1], [-1, -1], [1, -1], [-1, 1]])
    labels = np.array(["ash", "elm", "elm", "oak", "oak"])
    return centres[place] + rng.normal(0, 0.08, (count, 2)), labels[place]


def _inspect_score(work: Work) -> None:
    load_keras()
    (X, y), (X_new, y_new) = _corners(work.rng, 1500), _corners(work.rng, 250)
    y_new[:75] = np.where(y_new[:75] == "elm", "oak", "elm")

    def score(traps: int, hidden: tuple[int, ...] = (32,)) -> float:
        """Each trap adds to those before it."""
        train, new, truth = X, X_new.copy(), y_new
        if traps >= 2:
            kept = np.arange(250) % 5 > 0
            new, truth = new[kept], truth[kept]
        if traps >= 3:
            new = np.vstack([new, [[1e6, 1e6]]])
            truth = np.append(truth, "oak")
        if traps >= 1:
            train, new = (rows * [1000, 0.001] + [50_000, 3] for rows in (train, new))
        result = work.run(train, y, new, truth, list(hidden), 0)
        require(np.ndim(result) == 0 and 0 <= result <= 1, "It should return one number, 0 to 1.")
        return float(result)

    def is_right(accuracy: float) -> bool:
        return abs(accuracy - RIGHT_SHARE) < 0.04

    if not is_right(score(traps=3)):
        plain = score(traps=0)
        require(
            plain < 0.9,
            f"It scores {plain:.0%} although 30% of the new rows were given wrong labels. Does it "
            "score the training rows?",
        )
        require(
            is_right(plain),
            f"It scores {plain:.0%} on easy classes where 70% is due. Is the network built from "
            "`hidden` and fitted as the task says? Are labels compared with labels?",
        )
        require(
            is_right(score(traps=1)),
            "It fails when the features have very different scales. Are both the training rows "
            "and the new rows standardised?",
        )
        require(
            is_right(score(traps=2)),
            "It fails when the new rows lack a class. Are their classes numbered separately? Use "
            "the training rows' numbering.",
        )
        require(
            False,
            "One outlier among the new rows spoils the score. Is the scaler fitted on new rows? "
            "Fit it on the training rows alone.",
        )
    require(
        score(traps=0, hidden=()) < RIGHT_SHARE - 0.01,
        "With `hidden = []` it still solves a problem that needs a hidden layer. Is `hidden` used?",
    )
    require(
        set(parameters(work.value)[5:6]).isdisjoint(unread_parameters(work.value)),
        "It never uses its seed, so its score cannot be repeated. Give the seed to "
        "`keras.utils.set_random_seed` before you build the network.",
    )


SCORE_NETWORK = Task(
    "score_network",
    _inspect_score,
    hints=[
        "The steps are: number the classes, standardise, seed, build, compile, fit, predict, "
        "compare. Section 3 shows each of the calls.",
        "Both the scaler and the list of classes come from the training rows alone. The new rows "
        "only go through `scaler.transform`.",
        "With `classes, numbers = np.unique(y_train, return_inverse=True)`, fit on `numbers`. The "
        "predicted labels are `classes[probabilities.argmax(axis=1)]`.",
    ],
    forbids=["MLPClassifier"],
)

LAYOUTS = [(8,), (64,), (64, 64)]
TESTED = 0.375


class _Run(NamedTuple):
    hidden: tuple[int, ...]
    trained_on: set[float]
    scored_on: set[float]


def _accuracies(table: Any) -> dict[tuple[int, ...], list[float]]:
    runs = tidy(table, {"layers": None, "units": None, "seed": [0, 1]}, ["accuracy"])
    groups = runs.groupby(["layers", "units"])["accuracy"]
    found = {(int(units),) * int(layers): list(group) for (layers, units), group in groups}
    require(
        set(found) == set(LAYOUTS) and len(runs) == 6,
        "The table should have six rows: [8], [64] and [64, 64], each with seeds 0 and 1.",
    )
    return found


def _inspect_rows(runs: list[_Run]) -> None:
    require(runs, "It never calls the function `score` that it is given.")
    *compared, test = runs
    require(
        not any(run.trained_on & run.scored_on for run in runs),
        "A network is scored on rows that it was trained on. Keep the three sets apart.",
    )
    require(
        len(runs) != 6 or len({frozenset(run.scored_on) for run in runs}) > 1,
        "It calls `score` six times, all on the same rows, so the chosen network is never tested "
        "on fresh rows. Call `score` once more, with the test rows.",
    )
    earlier = {run.hidden for run in compared if test.scored_on & run.scored_on}
    require(
        earlier != {test.hidden},
        "The chosen network is tested more than once. Call `score` once on the test rows, with "
        "either seed.",
    )
    require(
        not earlier,
        "The rows that give the last score were scored before. Do you choose on the test rows? "
        "Compare on validation rows, and test only the chosen network, once.",
    )
    require(
        not any(test.scored_on & run.trained_on for run in compared),
        "The test rows were used to train the networks that you compared. Set them aside first.",
    )
    require(
        all(abs(len(run.scored_on) - 40) <= 3 for run in runs),
        "Of 200 rows, 40 should be for validation and 40 for testing. Mind that 20% of all the "
        "rows is 25% of those that are left after the first split.",
    )
    require(
        all(max(run.scored_on) - min(run.scored_on) > 100 for run in runs),
        "The validation or test rows all come from one stretch of the table, which may be sorted "
        "by class. Are the rows shuffled?",
    )


def _inspect_comparison(work: Work) -> None:
    X = np.column_stack([np.arange(200.0), work.rng.normal(size=200)])  # each row has its number
    y = np.repeat(["ash", "elm"], 100)
    for winner, tied in [(0, 0), (1, 1), (0, 1)]:  # [64, 64] has the best single run, and the last
        scores = dict(zip(LAYOUTS, [[0.6, 0.62], [0.6, 0.62], [0.5, 0.9]]))
        scores[LAYOUTS[winner]] = scores[LAYOUTS[tied]] = [0.8, 0.76]
        runs: list[_Run] = []

        def score(
            X_train: Any,
            y_train: Any,
            X_new: Any,
            y_new: Any,
            hidden: Any,
            seed: int,
            runs: list[_Run] = runs,
            scores: Any = scores,
        ) -> float:
            numbers = [np.asarray(rows)[:, 0] for rows in (X_train, X_new)]
            require(
                np.isin(np.concatenate(numbers), X[:, 0]).all(),
                "The rows are changed before `score` gets them. Do you standardise before the "
                "split? Leave that to `score`, which uses the training rows alone.",
            )
            require(
                all(same(y[n.astype(int)], got) for n, got in zip(numbers, [y_train, y_new])),
                "The labels that `score` gets do not belong to its rows. Split both together.",
            )
            require(tuple(hidden) in LAYOUTS, f"`score` is given {hidden} as its hidden layers.")
            runs.append(_Run(tuple(hidden), *map(set, numbers)))
            return TESTED if len(runs) > 6 else scores[tuple(hidden)][seed % 2]

        result = work.run(score, X, y)
        require(has_parts(result, 3), "It should return `table, best, test_accuracy`.")
        _inspect_rows(runs)
        require(
            same(_accuracies(result[0]), scores),
            "The table does not hold what `score` returned for each network and seed.",
        )
        require(
            tied == winner or tuple(result[1]) != LAYOUTS[tied],
            "When [8] and [64] have the same mean, it chooses [64]. On a tie, take the smaller.",
        )
        require(
            tuple(result[1]) == LAYOUTS[winner],
            f"It chose {np.ravel(result[1]).tolist()}, where {list(LAYOUTS[winner])} had the "
            "best mean validation accuracy. Do you average over the seeds, and take the highest?",
        )
        require(runs[-1].hidden == LAYOUTS[winner], "The network tested is not the one chosen.")
        require(same(result[2], TESTED), "The third result is not the score on the test rows.")
    _inspect_results(work["network_results"])


def _inspect_results(results: Any) -> None:
    require(
        isinstance(results, dict) and {"Wine", "Letters"} <= set(results),
        '`network_results` should be a dict with the keys "Wine" and "Letters".',
    )
    for name, (low, high) in {"Wine": (0.8, 1), "Letters": (0.7, 0.93)}.items():
        require(
            has_parts(results[name], 3),
            f'`network_results["{name}"]` should be all that `compare_networks` returns.',
        )
        table, _, tested = results[name]
        best = max(map(np.mean, _accuracies(table).values()))
        require(
            low <= best <= high and low <= tested <= high,
            f"On {name}, the best validation accuracy is {best:.2f} and the test accuracy "
            f"{tested:.2f}, where {low} to {high} is usual. Is it that data set, scored by a "
            "`score_network` that passes its check?",
        )


COMPARE_NETWORKS = Task(
    "compare_networks",
    _inspect_comparison,
    hints=[
        "Set the test rows aside first. The loop over networks and seeds sees only the rest.",
        "Split twice: `test_size=0.2`, and then `test_size=0.25` of what is left. In the loop, "
        "append a dict for each run to a list, and make the DataFrame afterwards.",
        '`table.groupby(["layers", "units"])["accuracy"].mean().idxmax()` gives the best pair, '
        "and `[int(units)] * layers` its list. Call `score` once more, with the test rows.",
    ],
    forbids=["GridSearchCV"],
)
