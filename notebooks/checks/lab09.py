"""Lab 09's exercises: counting a network's weights, and building it in Keras."""

from itertools import pairwise

import numpy as np

from labkit.exercises.exercise import Exercise, Function
from labkit.exercises.reference import right

from .network_layouts import (
    Layers,
    Layout,
    Slips,
    describe,
    keras_cases,
    load_keras,
    mistakes_of,
    slips_of_keras,
)


def _links(sizes: list[int]) -> int:
    return sum(before * after for before, after in pairwise(sizes))


COUNT_WEIGHTS = Exercise(
    "count_weights",
    cases=lambda _: [([3, 5, 2],), ([13, 8, 6, 7],), ([9, 20, 11, 5, 4],)],
    hints=[
        "Count one layer at a time. Each of its units has a weight for each unit of the layer "
        "before, and a bias.",
        "For `[3, 5, 2]` that is (3 + 1) × 5 and then (5 + 1) × 2.",
        "`zip(sizes[:-1], sizes[1:])` gives each pair `before, after`. Add up "
        "`(before + 1) * after`.",
    ],
    mistakes={
        "The biases are not counted. Every unit but the inputs has one.": _links,
        "You count one bias for each layer. Each unit has its own.": (
            lambda sizes: _links(sizes) + len(sizes) - 1
        ),
        "You count biases for the inputs too. They are only numbers, and have none.": (
            lambda sizes: _links(sizes) + sum(sizes)
        ),
        "The biases are counted on the wrong side. They belong to the units that receive: "
        "`(before + 1) * after`.": lambda sizes: _links(sizes) + sum(sizes[:-1]),
        "The output units' biases are missing.": lambda sizes: _links(sizes) + sum(sizes[1:-1]),
        "Only the output units' biases are counted. Hidden units have them too.": (
            lambda sizes: _links(sizes) + sizes[-1]
        ),
        "You add 1 to both layers of a pair. Nothing leads into a bias: `(before + 1) * after`.": (
            lambda sizes: _links([size + 1 for size in sizes])
        ),
        "Only the first layer of weights is counted. Is `return` inside the loop?": (
            lambda sizes: right.count_weights(sizes[:2])
        ),
        "Only the last layer of weights is counted. Does `=` stand where `+=` should?": (
            lambda sizes: right.count_weights(sizes[-2:])
        ),
        "The output layer is left out: you stop one pair too early.": (
            lambda sizes: right.count_weights(sizes[:-1])
        ),
        "The first layer of weights, from the inputs, is left out.": (
            lambda sizes: right.count_weights(sizes[1:])
        ),
        "You multiply all the sizes together. Only neighbouring layers are joined: multiply each "
        "pair, and add.": np.prod,
        "You count the units. Count the weights that join them.": sum,
        "You return a count for each layer. Add them up.": (
            lambda sizes: [right.count_weights(pair) for pair in pairwise(sizes)]
        ),
    },
    edge_cases={"there is no hidden layer": ([7, 4],)},
)


def _layers(widths: list[int], activation: str = "relu") -> Layers:
    return [(units, activation) for units in widths]


_HIDDEN: Slips = {
    "": lambda _, hidden, *__: _layers(hidden),
    "The hidden layers have no activation, so together they are still one linear map. Give each "
    '`activation="relu"`.': lambda _, hidden, *__: _layers(hidden, "linear"),
    "The hidden layers are sigmoid, and should be ReLU.": (
        lambda _, hidden, *__: _layers(hidden, "sigmoid")
    ),
    "Only the first width in `hidden` becomes a layer. Each needs one, before you return.": (
        lambda _, hidden, *__: _layers(hidden[:1])
    ),
    "Only the last width in `hidden` is in the model. Each pass of the loop must add a layer to "
    "those before it.": lambda _, hidden, *__: _layers(hidden[-1:]),
}


def _loop_slips(output: Slips) -> dict[str, Function]:
    """Wrong ways through `hidden`, with a right output layer."""
    last = output[""]
    widths: dict[str, Function] = {
        "There are no hidden layers in the model. Is each one added to it?": lambda hidden: [],
        "The first width in `hidden` is left out.": lambda hidden: hidden[1:],
        "The last width in `hidden` is left out.": lambda hidden: hidden[:-1],
        "Every hidden layer has the first width. Give each its own.": (
            lambda hidden: hidden[:1] * len(hidden)
        ),
    }
    return {
        **{
            sentence: lambda n, hidden, *rest, chosen=chosen: Layout(
                n, _layers(chosen(hidden)) + last(n, hidden, *rest)
            )
            for sentence, chosen in widths.items()
        },
        "An output layer follows every hidden layer. Add it once, after the loop.": (
            lambda n, hidden, *rest: Layout(
                n, [layer for each in _layers(hidden) for layer in [each, *last(n, hidden, *rest)]]
            )
        ),
    }


def _mistakes(output: Slips) -> dict[str, Function]:
    return {
        **mistakes_of(_HIDDEN, output),
        **_loop_slips(output),
        **slips_of_keras(lambda *given: _HIDDEN[""](*given) + output[""](*given)),
        "`Dense` takes one width, and `hidden` is a list of them. Make a layer for each.": (
            lambda _, hidden, *__: load_keras().layers.Dense(hidden)
        ),
        "A layer is given 0 units. Does a position `i` stand where the width `hidden[i]` should?": (
            lambda *_: load_keras().layers.Dense(0)
        ),
    }


BUILD_REGRESSOR = Exercise(
    "build_regressor",
    cases=keras_cases((3, [5, 4]), (2, [7]), (6, [8, 3, 9])),
    hints=[
        "Start as the example does, with `keras.Sequential` and a `keras.Input`. Then add the "
        "hidden layers in a loop, and the output layer after it.",
        '`for units in hidden:` add `keras.layers.Dense(units, activation="relu")`.',
        "The output layer is `keras.layers.Dense(1)`, with no activation. Then return the model.",
    ],
    mistakes=_mistakes(
        {
            "": lambda _n, *_: [(1, "linear")],
            "The output is a softmax of one unit, which is always 1. Give it no activation.": (
                lambda _n, *_: [(1, "softmax")]
            ),
            "The output unit is a sigmoid, so it can only predict values between 0 and 1. Give it "
            "no activation.": lambda _n, *_: [(1, "sigmoid")],
            "The output unit is a ReLU, so it can never predict a negative value. Give it no "
            "activation.": lambda _n, *_: [(1, "relu")],
            "The output layer is missing. End with one unit, for the answer.": lambda _n, *_: [],
        }
    ),
    edge_cases={"`hidden` is empty": (4, [])},
    view=describe,
)

BUILD_CLASSIFIER = Exercise(
    "build_classifier",
    cases=keras_cases((6, [5, 4], 3), (3, [7], 5), (2, [8, 3, 9], 10)),
    hints=[
        "Copy the body of your `build_regressor`, and replace its output layer.",
        "The output layer needs a unit for each class, and their outputs must add up to 1.",
        'End with `keras.layers.Dense(n_classes, activation="softmax")`.',
    ],
    mistakes=_mistakes(
        {
            "": lambda _, __, n_classes: [(n_classes, "softmax")],
            "The output is a softmax of one unit, which is always 1. It needs a unit for each "
            "class.": lambda _n, *_: [(1, "softmax")],
            "The output layer has no activation, so its scores are not probabilities. Give it "
            '`activation="softmax"`.': lambda _, __, n_classes: [(n_classes, "linear")],
            "The outputs are sigmoids, which need not add up to 1. Use softmax.": (
                lambda _, __, n_classes: [(n_classes, "sigmoid")]
            ),
            "One sigmoid output can tell only two classes apart. Use a softmax unit for each "
            "class.": lambda _n, *_: [(1, "sigmoid")],
            "The model ends in a regressor's one linear unit. Use a softmax unit for each class.": (
                lambda _n, *_: [(1, "linear")]
            ),
            "A regressor's single output unit stands before the softmax, so everything must "
            "squeeze through one number. Leave it out.": (
                lambda _, __, n_classes: [(1, "linear"), (n_classes, "softmax")]
            ),
            "The output layer is missing. End with a softmax unit per class.": lambda _n, *_: [],
        }
    ),
    edge_cases={"`hidden` is empty": (4, [], 3), "there are two classes": (4, [5], 2)},
    view=describe,
)
