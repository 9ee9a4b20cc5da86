"""A Keras model as a line of text that holds all that matters, however the model was written."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit import backend
from labkit.exercises.catalogue import CannotCheck
from labkit.exercises.exercise import Arguments, Function

ACTIVATIONS = ("linear", "relu", "sigmoid", "softmax", "tanh")
_PROBE = np.array([[-2, 0.5, 9]], dtype=np.float32)

Layers = list[tuple[int, str]]  # the units and the activation of each dense layer
Slips = Mapping[str, Function]  # each gives some Layers for an exercise's arguments


@dataclass
class Layout:
    """A stack of dense layers. A wrong version returns one, to spare building the model."""

    n_inputs: int | tuple[int, int] | None
    layers: Layers


def load_keras() -> Any:
    """Only now, so that the exercises in NumPy are checked without TensorFlow."""
    try:
        return backend.keras
    except backend.TensorFlowMissing as problem:
        raise CannotCheck(str(problem)) from None


def keras_cases(*cases: Arguments) -> Callable[[object], list[Arguments]]:
    """Fixed cases, for an exercise that cannot be checked without Keras."""

    def once_loaded(_rng: object) -> list[Arguments]:
        load_keras()
        return list(cases)

    return once_loaded


def describe(result: Any) -> str:
    """For example "3 inputs → 5 relu → 1 linear"."""
    if isinstance(result, Layout):
        return _line(result.n_inputs, [f"{units} {name}" for units, name in result.layers])
    keras = load_keras()
    if not isinstance(result, keras.Model):
        kind = "layer" if isinstance(result, keras.Layer) else type(result).__name__
        return f"a {'tensor' if isinstance(result, keras.KerasTensor) else kind}, not a model"
    stages: list[str] = []
    for step in _steps(result):
        if isinstance(step, keras.layers.Dense):
            units = f"{step.units}{'' if step.use_bias else ' biasless'}"
            stages.append(f"{units} {_name(step.activation)}")
        elif (name := _name(step)) != "linear":
            joins_in = name in ACTIVATIONS and stages and stages[-1].endswith(" linear")
            stages.append(stages.pop().removesuffix("linear") + name if joins_in else name)
    return _line(_inputs(result), stages)


def mistakes_of(hidden: Slips, output: Slips) -> dict[str, Function]:
    """The slips in the hidden layers, and those in the output layer. "" names the right version."""

    def version(first: str, last: str) -> Function:
        return lambda n, *rest: Layout(n, hidden[first](n, *rest) + output[last](n, *rest))

    return {slip: version(slip, "") for slip in hidden if slip} | {
        slip: version("", slip) for slip in output if slip
    }


def slips_of_keras(right_layers: Callable[..., Layers]) -> dict[str, Function]:
    """What can go wrong in putting any right layers together."""
    return {
        "The model does not know how many inputs it has, so it has no weights yet. Start it with "
        "`keras.Input(shape=(n_inputs,))`.": lambda *given: Layout(None, right_layers(*given)),
        "A shape is a tuple, and without a comma yours is only a number. Write "
        "`keras.Input(shape=(n_inputs,))`.": lambda n_inputs, *_: load_keras().Input(n_inputs),
        "The input's shape makes each sample a table with one column. A sample is a flat row: "
        "`shape=(n_inputs,)`.": lambda n, *rest: Layout((n, 1), right_layers(n, *rest)),
        "The inputs have become a layer of neurons. `keras.Input` alone stands for them.": (
            lambda n, *rest: Layout(n, [(n, right_layers(n, *rest)[0][1]), *right_layers(n, *rest)])
        ),
        "You return a list. Return the model itself, a `keras.Sequential`.": lambda *_: [],
        "You return a tuple. Return the one whole model.": lambda *_: (),
        "You return one layer. Return the whole model.": lambda *_: load_keras().layers.Dense(1),
        "You return a tensor, which only stands for a layer's output. Make a model: "
        "`keras.Model(inputs, outputs)`.": lambda *_: load_keras().KerasTensor((1,)),
    }


def _line(n_inputs: object, stages: list[str]) -> str:
    return " → ".join([f"{n_inputs or 'unknown'} inputs", *stages])


def _inputs(model: Any) -> object:
    if shape := getattr(model, "input_shape", None):
        return shape[1] if len(shape) == 2 else shape[1:]
    return model.weights[0].shape[0] if model.weights else None  # a subclass has no input_shape


def _steps(model: Any) -> Iterator[Any]:
    """The layers and functions that a row passes through, those of inner models included."""
    keras = load_keras()
    for step in getattr(model, "operations", model.layers):
        if isinstance(step, keras.Model):
            yield from _steps(step)
        elif not isinstance(step, keras.layers.InputLayer | keras.layers.Flatten):
            yield step


def _name(function: Any) -> str:
    """An activation is known by what it does, since there are many ways to ask for each."""
    keras = load_keras()
    if not isinstance(function, keras.Layer) or not function.weights:
        probe = keras.ops.convert_to_tensor(_PROBE)
        values = function(probe)
        for name in ACTIVATIONS:
            if np.allclose(values, keras.activations.get(name)(probe)):
                return name
    return getattr(function, "__name__", type(function).__name__)
