"""Right solutions, written as unlike the notebook's as possible."""

import numpy as np

from labkit.backend import keras


def count_weights(sizes):
    return np.dot(sizes[:-1], sizes[1:]) + np.sum(sizes[1:])


def build_regressor(n_inputs, hidden):
    x = inputs = keras.Input((n_inputs,), name="features")
    for units in hidden:
        x = keras.activations.relu(keras.layers.Dense(units)(x))
    return keras.Model(inputs, keras.layers.Dense(1, "linear", name="answer")(x))


def build_classifier(n_inputs, hidden, n_classes):
    layers = [each for n in hidden for each in (keras.layers.Dense(n), keras.layers.ReLU())]
    model = keras.Sequential([*layers, keras.layers.Dense(n_classes), keras.layers.Softmax()])
    model.build((None, n_inputs))
    model.compile("sgd", "sparse_categorical_crossentropy")
    return model
