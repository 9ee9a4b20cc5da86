"""Lab 10's exercises: choosing digits, building an autoencoder and scoring it."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from labkit.arrays import Floats, Ints
from labkit.exercises.cases import numbers
from labkit.exercises.exercise import Arguments, Exercise, Function
from labkit.exercises.reference import right

from .network_layouts import Layout, describe, keras_cases, mistakes_of, slips_of_keras


def _stacks(rng: Generator) -> Iterator[Arguments]:
    for shape, labels, digits in [
        ((2, 2), [8, 3, 1, 8], [1, 8]),
        ((3, 5), [9, 4, 0, 7, 4, 9, 2, 9], [9, 4]),
        ((28, 28), [5, 2, 7, 0, 2, 6, 5, 7, 3, 2], [7, 2, 5]),
    ]:
        images = rng.integers(10, 240, (len(labels), *shape), dtype=np.uint8)
        yield images, np.array(labels, dtype=np.uint8), digits


def _grouped(labels: Ints, digits: list[int]) -> Ints:
    return np.concatenate([np.flatnonzero(labels == digit) for digit in digits])


def _rows(images: Ints) -> Floats:
    return images.reshape(len(images), -1) / 255


def _with_pixels(convert: Function) -> Function:
    """The right labels, beside what `convert` makes of the right images."""

    def version(images: Ints, labels: Ints, digits: list[int]) -> tuple[Floats, Ints]:
        chosen = np.isin(labels, digits)
        return convert(images[chosen]), labels[chosen]

    return version


def _with_labels(choose: Function) -> Function:
    """The right X, beside the labels that `choose` gives."""
    return lambda images, *rest: (right.select_digits(images, *rest)[0], choose(*rest))


def _with_rows(choose: Function) -> Function:
    """Rightly made X and y, from the rows that `choose` gives."""
    return lambda images, labels, digits: (
        _rows(images)[choose(labels, digits)],
        labels[choose(labels, digits)],
    )


SELECT_DIGITS = Exercise(
    "select_digits",
    cases=_stacks,
    hints=[
        "Make one True/False mask from the labels, and use it on both the images and the labels.",
        "The mask is `np.isin(labels, digits)`. To flatten, `reshape(len(images), -1)` keeps a row "
        "for each image and works out the number of columns.",
        "X is `images.reshape(len(images), -1)[chosen] / 255`, and y is `labels[chosen]`.",
    ],
    mistakes={
        "The pixels still run from 0 to 255, and a sigmoid output cannot go above 1. Divide by "
        "255.": _with_pixels(lambda images: images.reshape(len(images), -1)),
        "The images are not flattened. Each should be one row.": (
            _with_pixels(lambda images: images / 255)
        ),
        "All the images run together in one vector. Keep a row for each.": (
            _with_pixels(lambda images: images.ravel() / 255)
        ),
        "You divide by 256. The largest pixel value is 255.": (
            _with_pixels(lambda images: _rows(images) * 255 / 256)
        ),
        "You divide by the brightest pixel at hand, so two sets may be scaled differently. Divide "
        "by 255.": _with_pixels(lambda images: _rows(images) * 255 / images.max()),
        "Every pixel has lost its fraction. Divide with `/`, and keep the result as floats.": (
            _with_pixels(lambda images: np.trunc(_rows(images)))
        ),
        "It works only for images of 28 × 28. `reshape(len(images), -1)` suits any size.": (
            _with_pixels(lambda images: images.reshape(-1, 784) / 255)
        ),
        "The images are grouped by digit. Keep them in their original order, with one mask.": (
            _with_rows(_grouped)
        ),
        "The images are grouped by digit but the labels are not, so they no longer belong "
        "together. Use one mask for both.": lambda images, labels, digits: (
            _rows(images[_grouped(labels, digits)]),
            labels[np.isin(labels, digits)],
        ),
        "The labels are sorted apart from their images, so they no longer belong together.": (
            _with_labels(lambda labels, digits: np.sort(labels[np.isin(labels, digits)]))
        ),
        "`y` holds all the labels. Choose from them with the same mask as the images.": (
            _with_labels(lambda labels, _: labels)
        ),
        "`y` is the True/False mask itself. Use the mask to choose from `labels`.": (
            _with_labels(np.isin)
        ),
        "Only the first of `digits` is kept. `np.isin` tests for all of them.": (
            _with_rows(lambda labels, digits: labels == digits[0])
        ),
        "Only the first two of `digits` are kept, and there may be more. Use `np.isin`.": (
            _with_rows(lambda labels, digits: np.isin(labels, digits[:2]))
        ),
        "You keep the images of all the other digits: the mask is the wrong way round.": (
            _with_rows(lambda labels, digits: ~np.isin(labels, digits))
        ),
    },
    parts=("X", "y"),
)


def _pictures(rng: Generator) -> list[Arguments]:
    shapes = [(2, 3), (5, 4), (7, 12)]
    return [tuple(numbers(rng, 2, *shape, low=0, high=1)) for shape in shapes]


RECONSTRUCTION_ERROR = Exercise(
    "reconstruction_error",
    cases=_pictures,
    hints=[
        "It is lab 01's mean squared error, over a whole table.",
        "`(X - rebuilt) ** 2` holds the squared error of every pixel.",
        "`np.mean` with no `axis` averages over all the rows and columns at once.",
    ],
    mistakes={
        "That is the sum of the squared errors. Take their mean.": (
            lambda X, rebuilt: np.sum((X - rebuilt) ** 2)
        ),
        "That is the error per image. Divide by the number of pixels in an image too.": (
            lambda X, rebuilt: np.sum((X - rebuilt) ** 2) / len(X)
        ),
        "You divide by the number of pixels in one image. Divide by the number of images too.": (
            lambda X, rebuilt: np.sum((X - rebuilt) ** 2) / X.shape[1]
        ),
        "You multiply by the number of pixels, and should divide. `/ n * d` needs brackets: "
        "`/ (n * d)`.": lambda X, rebuilt: np.sum((X - rebuilt) ** 2) / len(X) * X.shape[1],
        "You return an error for each image. Average those too, to get one number.": (
            lambda X, rebuilt: np.mean((X - rebuilt) ** 2, axis=1)
        ),
        "You return an error for each pixel position. Average those too, to get one number.": (
            lambda X, rebuilt: np.mean((X - rebuilt) ** 2, axis=0)
        ),
        "You return every squared error. Take their mean.": lambda X, rebuilt: (X - rebuilt) ** 2,
        "That is the root of the mean squared error. Leave the root out.": (
            lambda X, rebuilt: right.reconstruction_error(X, rebuilt) ** 0.5
        ),
        "That is the mean absolute error. Square the differences.": (
            lambda X, rebuilt: np.mean(abs(X - rebuilt))
        ),
        "The differences are not squared, so too dark and too light cancel out.": (
            lambda X, rebuilt: np.mean(X - rebuilt)
        ),
        "You square after averaging, so too dark and too light cancel out. Square first.": (
            lambda X, rebuilt: np.mean(X - rebuilt) ** 2
        ),
        "You subtract the squares. Subtract first, and square the difference.": (
            lambda X, rebuilt: np.mean(X**2 - rebuilt**2)
        ),
        "Only `rebuilt` is squared: put brackets round the subtraction.": (
            lambda X, rebuilt: np.mean(X - rebuilt**2)
        ),
        "That is the mean distance between an image and its copy. Average the squared "
        "differences, with no root.": (
            lambda X, rebuilt: np.linalg.norm(X - rebuilt, axis=1).mean()
        ),
    },
)

BUILD_AUTOENCODER = Exercise(
    "build_autoencoder",
    cases=keras_cases((6, 2), (9, 4), (20, 3)),
    hints=[
        "It is a `keras.Sequential` of three things, like the models of lab 09: the input, the "
        "hidden layer and the output layer.",
        "The output is a copy of the input, so how many units does it need?",
        'After the `keras.Input` come `keras.layers.Dense(n_hidden, activation="sigmoid")` and '
        "the same with `n_inputs`.",
    ],
    mistakes={
        **mistakes_of(
            {
                "": lambda _, n_hidden: [(n_hidden, "sigmoid")],
                'The hidden layer has no activation. Give it `activation="sigmoid"`.': (
                    lambda _, n_hidden: [(n_hidden, "linear")]
                ),
                "The hidden units are ReLUs. Here they should be sigmoids, so that the latent "
                "features lie between 0 and 1.": lambda _, n_hidden: [(n_hidden, "relu")],
            },
            {
                "": lambda n_inputs, _: [(n_inputs, "sigmoid")],
                "The output is as narrow as the hidden layer. It needs a unit for each input.": (
                    lambda _, n_hidden: [(n_hidden, "sigmoid")]
                ),
                "There is only one output. It takes a unit for each input to rebuild them all.": (
                    lambda *_: [(1, "sigmoid")]
                ),
                "The output has 784 units whatever the input. Use `n_inputs`.": (
                    lambda *_: [(784, "sigmoid")]
                ),
                "The output layer has no activation. A sigmoid keeps each pixel between 0 and 1.": (
                    lambda n_inputs, _: [(n_inputs, "linear")]
                ),
                "The output is a softmax, which makes all the pixels add up to 1. Use sigmoids.": (
                    lambda n_inputs, _: [(n_inputs, "softmax")]
                ),
                "The outputs are ReLUs, which can go above 1. Use sigmoids.": (
                    lambda n_inputs, _: [(n_inputs, "relu")]
                ),
                "The model ends at the latent code. Add the decoder, which rebuilds the input.": (
                    lambda *_: []
                ),
            },
        ),
        **slips_of_keras(lambda n_inputs, n_hidden: [(n_hidden, "sigmoid"), (n_inputs, "sigmoid")]),
        "The two layers are swapped. The bottleneck comes first.": (
            lambda n, n_hidden: Layout(n, [(n, "sigmoid"), (n_hidden, "sigmoid")])
        ),
        "A single number is used as if it were a list. Unlike lab 09's `hidden`, `n_hidden` is "
        "the width of just one layer, so no loop is needed.": lambda _, n_hidden: list(n_hidden),
        "There are `n_hidden` hidden layers. Make just one, with `n_hidden` units.": (
            lambda n, n_hidden: Layout(n, [(n_hidden, "sigmoid")] * n_hidden + [(n, "sigmoid")])
        ),
        "The hidden layer has 2 units whatever is asked for. Use `n_hidden`.": (
            lambda n, _: Layout(n, [(2, "sigmoid"), (n, "sigmoid")])
        ),
    },
    view=describe,
)
