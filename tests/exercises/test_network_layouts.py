"""Real Keras models, right and wrong, as the checks of labs 09 and 10 see them."""

import pytest

pytest.importorskip("tensorflow")

from labkit import check
from labkit.backend import keras, tf
from labkit.exercises.catalogue import checks_module

describe = checks_module("network_layouts").describe
Dense, Input, Sequential = keras.layers.Dense, keras.Input, keras.Sequential
pytestmark = pytest.mark.filterwarnings("ignore:Do not pass an `input_shape`")


class Subclassed(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden, self.last = Dense(5, "relu"), Dense(2, "softmax")
        self(keras.ops.zeros((1, 3)))

    def call(self, x):
        return self.last(self.hidden(x))


@pytest.mark.parametrize(
    "build",
    [
        lambda: Sequential([Dense(5, "relu", input_dim=3), Dense(2, "softmax")]),
        lambda: Sequential([Input((3,)), Dense(5, tf.nn.relu), Dense(2, tf.nn.softmax)]),
        lambda: Sequential([Input([3]), Dense(5, keras.layers.ReLU()), Dense(2, "softmax")]),
        lambda: Sequential(
            [Input((3,)), keras.layers.Flatten(), Dense(5, "relu"), Dense(2, "softmax")]
        ),
        Subclassed,
    ],
)
def test_ways_of_writing_one_network_read_alike(build):
    assert describe(build()) == "3 inputs → 5 relu → 2 softmax"


@pytest.mark.parametrize(
    ("layers", "line"),
    [
        (lambda: [Dense(2, use_bias=False)], "2 biasless linear"),
        (lambda: [Dense(2), keras.layers.BatchNormalization()], "2 linear → BatchNormalization"),
        (lambda: [Dense(2, "softmax"), keras.layers.Softmax()], "2 softmax → softmax"),
        (lambda: [Dense(2), keras.layers.ReLU(max_value=6)], "2 linear → ReLU"),
        (lambda: [Dense(2, "elu")], "2 elu"),
    ],
)
def test_what_changes_the_network_shows(layers, line):
    assert describe(Sequential([Input((3,)), *layers()])) == f"3 inputs → {line}"


def relus(hidden):
    return [Dense(units, "relu") for units in hidden]


def each_layer_fed_the_inputs(n, hidden):
    x = inputs = Input((n,))
    for layer in relus(hidden):
        x = layer(inputs)
    return keras.Model(inputs, Dense(1)(x))


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda n, h: Sequential([Input((n,)), *relus(h), Dense(1, "softmax")]), ["always 1"]),
        (lambda n, h: Sequential([Input((n,)), *map(Dense, h), Dense(1)]), ["have no activation"]),
        (lambda n, h: Sequential([*relus(h), Dense(1)]), ["how many inputs"]),
        (lambda n, h: Sequential([Input(shape=n), *relus(h), Dense(1)]), ["comma"]),
        (lambda n, h: Sequential([Input((n,)), Dense(h, "relu"), Dense(1)]), ["one width"]),
        (lambda n, h: [Input((n,)), *relus(h), Dense(1)], ["a list"]),
        (each_layer_fed_the_inputs, ["Only the last width"]),
    ],
)
def test_a_wrong_model_is_diagnosed_in_silence(build, words, capfd):
    def build_regressor(n_inputs, hidden):
        return build(n_inputs, hidden)

    result = check(build_regressor)
    assert all(each in result.mistake for each in words)
    assert "3 inputs → 5 relu → 4 relu → 1 linear" in repr(result)
    assert capfd.readouterr() == ("", "")
