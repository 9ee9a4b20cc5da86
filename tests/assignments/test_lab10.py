"""Lab 10's assignment, done another way, and with each error of method."""

from importlib.util import find_spec

import pytest

from labkit.exercises.checker import judge
from tests.assignments.own_answers import notebook, verdict
from tests.assignments.working import passes

IMPORTS = """
import numpy as np, pandas as pd, matplotlib.pyplot as plt
from sklearn.decomposition import PCA
from labkit import datasets
(images, digits), (test_images, test_digits) = datasets.load_mnist()
"""
PARTS = {
    "nearest_mean_accuracy": """
def nearest_mean_accuracy(codes, labels, test_codes, test_labels):
    means = {c: np.mean(codes[labels == c], 0) for c in set(labels)}
    right = 0
    for code, label in zip(test_codes, test_labels):
        right += label == min(means, key=lambda c: sum((code - means[c]) ** 2))
    return right / len(test_labels)
""",
    "encode_by_pca": """
def encode_by_pca(X, X_test, k):
    pca = PCA(n_components=k)
    codes = pca.fit_transform(X)
    new = pca.transform(X_test)
    return [codes, new, new @ pca.components_ + pca.mean_]
""",
    # PCA with squashed codes stands in for the autoencoder, to spare the training.
    "pair_scores": """
rows, pair_codes, colours = [], {}, {}
for pair in [(5, 0), (1, 7), (3, 8)]:
    kept, new = np.flatnonzero(np.isin(digits, pair))[:3000], np.isin(test_digits, pair)
    X, Z = (each.reshape(-1, 784) / np.float32(255) for each in (images[kept], test_images[new]))
    codes, Z_codes, rebuilt = encode_by_pca(X, Z, 2)
    for method in ["PCA", "autoencoder"]:
        if method == "autoencoder":
            codes, Z_codes = (np.tanh(each / 2) / 2 + 0.5 for each in (codes, Z_codes))
            rebuilt = rebuilt.clip(0, 1)
        pair_codes[(*pair, method)], colours[(*pair, method)] = Z_codes, test_digits[new]
        score = nearest_mean_accuracy(codes, digits[kept], Z_codes, test_digits[new])
        rows.append(dict(first=pair[0], second=pair[1], method=method, separation=score,
                         error=((Z - rebuilt) ** 2).mean(), baseline=((Z - X.mean(0)) ** 2).mean()))
pair_scores = pd.DataFrame(rows).set_index(["method", "first", "second"]).round(4)
""",
    "pair_figure": """
pair_figure = plt.figure()
for i, key in enumerate(pair_codes):
    plt.subplot(3, 2, i + 1, xlabel="h1", ylabel="h2", title=str(key))
    plt.scatter(*pair_codes[key].T, c=colours[key])
""",
}
BY_NETWORK = """
from labkit.backend import keras
def encode_by_network(X, X_test, k):
    keras.utils.set_random_seed(5)
    mean = X.mean(0)
    first, last = keras.layers.Dense(k, "sigmoid"), keras.layers.Dense(X.shape[1], "sigmoid")
    net = keras.Sequential([keras.Input(X.shape[1:]), first, last])
    last.bias.assign(np.log((mean + 0.001) / (1.001 - mean)))
    net.compile(keras.optimizers.Adam(0.02), "mse")
    net.fit(X - mean, X, 64, 20, verbose=0)
    return first(X - mean), first(X_test - mean), net(X_test - mean)
"""


@pytest.fixture(scope="module")
def namespace():
    return notebook(IMPORTS, *PARTS.values())


@pytest.mark.parametrize("name", PARTS)
def test_another_way_passes(namespace, name):
    passes(judge(name, namespace, marking=True))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("pair_scores", "round(4)", "round(3)"),
        ("pair_figure", "pair_codes[key].T", "pair_codes[key].T[::-1]"),
        (
            "pair_figure",
            "c=colours[key]",
            "c='none', ec=np.where(colours[key] == key[0], 'r', 'b')",
        ),
    ],
)
def test_a_matter_of_taste_passes(namespace, name, old, new):
    passes(verdict(namespace, name, PARTS[name], slip=(old, new)))


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("encode_by_pca", "pca.transform", "pca.fit_transform", "same fitted model"),
        ("encode_by_pca", "fit_transform(X)", "fit(np.r_[X, X_test]).transform(X)", "test images"),
        ("pair_scores", "(Z - X.mean(0))", "(X - X.mean(0))", "score on all its test images"),
        ("pair_scores", "= Z_codes, test", "= codes, test", "those of the training images"),
        ("pair_scores", "(1, 7)", "(8, 1)", "Section 3 has done"),
        ("pair_scores", "np.tanh(each / 2) / 2 + 0.5", "each", "Are they PCA's"),
        ("pair_scores", "rebuilt.clip(0, 1)", "rebuilt", "exactly the same `error`"),
        ("pair_figure", "c=colours[key]", "c=np.sort(colours[key])", "do not follow the digits"),
        ("pair_figure", "str(key)", "'codes'", "do not tell the panels apart"),
        ("pair_figure", "str(key)", "['autoencoder', 'PCA'][i % 2]", "names the other method"),
        ("pair_figure", ", c=colours[key]", "", "one colour"),
        (
            "pair_figure",
            "pair_codes[key].T",
            "pair_codes[5, 0, 'PCA'].T, c=colours[5, 0, 'PCA']) #",
            "does not show",
        ),
    ],
)
def test_an_error_of_method_is_named(namespace, name, old, new, words):
    assert words in verdict(namespace, name, PARTS[name], slip=(old, new)).mistake


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("tensorflow"), reason="TensorFlow is not installed")
class TestInKeras:
    def test_another_way_passes(self, namespace):
        passes(verdict(namespace, "encode_by_network", BY_NETWORK))

    @pytest.mark.parametrize(
        ("old", "new", "words"),
        [
            ("keras.optimizers.Adam(0.02)", "'adam'", "all three parts"),
            (
                "last.bias.assign(np.log((mean + 0.001) / (1.001 - mean)))\n"
                "    net.compile(keras.optimizers.Adam(0.02),",
                "mean = 0; net.compile('adam',",
                "all three parts",
            ),
            ("first(X - mean), first(X_test - mean)", "first(X), first(X_test)", "Do you centre"),
            ("first(X_test - mean)", "first(X_test - X_test.mean(0))", "training mean"),
            (
                "fit(X - mean, X,",
                "fit(np.r_[X, X_test] - mean, np.r_[X, X_test],",
                "trained on those",
            ),
        ],
    )
    def test_an_error_of_method_is_named(self, namespace, old, new, words):
        assert words in verdict(namespace, "encode_by_network", BY_NETWORK, slip=(old, new)).mistake
