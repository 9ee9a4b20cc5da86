"""A stack of dense layers in Keras, and one epoch of its training."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.backend import keras, tf

# XLA makes a step about three times as fast, but compiling takes as long as thousands of steps.
WORTH_XLA = 100_000  # numbers in the table


@dataclass(frozen=True)
class Architecture:
    """All that makes a network, but for its weights."""

    sizes: tuple[int, ...]
    """The numbers of inputs, of units in each hidden layer, and of outputs."""
    hidden_activation: str
    output_activation: str
    loss: str

    def build(self, seed: int = 0, learning_rate: float = 0.001) -> keras.Sequential:
        n_inputs, *hidden, n_outputs = self.sizes
        seeds = keras.random.SeedGenerator(seed)
        network = keras.Sequential([keras.Input((n_inputs,))])
        for fan_in, units in zip(self.sizes, hidden):
            # With Keras's zero biases, all the units would start by bending at the same point.
            biases = keras.initializers.RandomNormal(0, fan_in**-0.5, seeds)
            network.add(_dense(units, self.hidden_activation, seeds, bias_initializer=biases))
        network.add(_dense(n_outputs, self.output_activation, seeds))
        network.compile(keras.optimizers.Adam(learning_rate), self.loss)
        network.optimizer.build(network.trainable_variables)
        return network

    def train_epoch(self, network: keras.Model, X: tf.Tensor, y: tf.Tensor, batches: Ints) -> float:
        """Take a step for each row of `batches`, as `network.fit` would. Return the mean loss."""
        epoch = compiled_epoch(self, np.prod(X.shape) > WORTH_XLA, threading.get_ident())
        state = _state(network)
        loss, values = epoch([tf.convert_to_tensor(each) for each in state], X, y, batches)
        _assign(state, values)
        return float(loss)


def _dense(units: int, activation: str, seeds: Any, **options: Any) -> keras.Layer:
    weights = keras.initializers.LecunUniform(seeds)
    return keras.layers.Dense(units, activation, kernel_initializer=weights, **options)


def apply_layer(layer: keras.layers.Dense, X: Floats) -> Floats:
    """What `layer(X)` gives, but in the precision of X: Keras would round it to float32."""
    weights, biases = layer.get_weights()
    return np.asarray(layer.activation(X @ weights + biases))


def descend(network: keras.Model, X: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """One step of gradient descent on a batch. The tape works out the gradient."""
    with tf.GradientTape() as tape:
        loss = network.compute_loss(y=y, y_pred=network(X))
    network.optimizer.apply(tape.gradient(loss, network.trainable_variables))
    return loss


@lru_cache(maxsize=16)
def compiled_epoch(architecture: Architecture, xla: bool, _thread: int) -> Callable[..., Any]:
    """A whole epoch as one call, since `fit` spends longer between small steps than on them.

    Compiling takes longer than training on a small table. So it is done once, for a twin that
    borrows the state of any network with this architecture. Each thread has a twin of its own.
    """
    twin = architecture.build()

    @tf.function(jit_compile=bool(xla), autograph=False, reduce_retracing=not xla)
    def epoch(values: list[tf.Tensor], X: tf.Tensor, y: tf.Tensor, batches: tf.Tensor) -> Any:
        _assign(_state(twin), values)
        losses = tf.map_fn(
            lambda rows: descend(twin, tf.gather(X, rows), tf.gather(y, rows)),
            batches,
            fn_output_signature=tf.float32,
        )
        return tf.reduce_mean(losses), [tf.convert_to_tensor(each) for each in _state(twin)]

    return epoch


def _state(network: keras.Model) -> list[tf.Variable]:
    return [variable.value for variable in [*network.weights, *network.optimizer.variables]]


def _assign(variables: list[tf.Variable], values: list[tf.Tensor]) -> None:
    for variable, value in zip(variables, values):
        variable.assign(value, read_value=False)
