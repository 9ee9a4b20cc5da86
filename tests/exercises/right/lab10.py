"""Right solutions, written as unlike the notebook's as possible."""

import numpy as np

from labkit.backend import keras


def select_digits(images, labels, digits):
    rows = [i for i, label in enumerate(labels) if label in digits]
    return [[images[i].ravel().astype("float32") / 255 for i in rows], [labels[i] for i in rows]]


def reconstruction_error(X, rebuilt):
    return np.linalg.norm(rebuilt - X) ** 2 / X.size


def build_autoencoder(n_inputs, n_hidden):
    encoder = keras.Sequential([keras.layers.Dense(n_hidden), keras.layers.Activation("sigmoid")])
    decoder = keras.Sequential([keras.layers.Dense(n_inputs, keras.ops.sigmoid)], name="decoder")
    image = keras.Input((n_inputs,))
    return keras.Model(image, decoder(encoder(image)))
