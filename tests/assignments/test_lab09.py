"""Lab 09's assignment, done another way, and with each error of method."""

from importlib.util import find_spec

import pytest

from labkit.exercises.checker import judge
from tests.assignments.own_answers import notebook, verdict
from tests.assignments.working import passes

IMPORTS = "import numpy as np, pandas as pd, matplotlib.pyplot as plt"
PARTS = {
    "forward_pass": """
def forward_pass(X, w):
    H = np.tanh(np.dot(X, w["W1"]) + w["b1"])
    return [H, 0.5 + np.tanh((H.dot(w["W2"]) + w["b2"]) / 2) / 2]
""",
    "backpropagate": """
def backpropagate(X, T, w):
    H, P = forward_pass(X, w)
    out = (P - T)[:, 0]
    back = np.outer(out, w["W2"]) * (1 - H) * (1 + H)
    return dict(b2=np.array([out.mean()]), W2=(out @ H)[:, None] / len(X),
                b1=back.mean(0), W1=X.T.dot(back) / len(X))
""",
    "largest_gradient_error": """
def cost(X, T, w):
    P = forward_pass(X, w)[1]
    return -np.log(np.where(T == 1, P, 1 - P)).mean()
def largest_gradient_error(X, T, w, g):
    worst = 0
    for key in ["W1", "b1", "W2", "b2"]:
        for i in range(w[key].size):
            w[key].flat[i] += 1e-5
            up = cost(X, T, w)
            w[key].flat[i] -= 2e-5
            down = cost(X, T, w)
            w[key].flat[i] += 1e-5
            worst = max(worst, abs((up - down) / 2e-5 - g[key].flat[i]))
    return worst
""",
    "train_network": """
def train_network(X, T, k, seed):
    np.random.seed(seed)
    draw = np.random.randn
    w = {"W1": draw(X.shape[1], k), "b1": draw(k), "W2": draw(k, 1), "b2": draw(1)}
    history = np.zeros(1000)
    for step in range(1000):
        history[step] = cost(X, T, w)
        for key, slope in backpropagate(X, T, w).items():
            w[key] -= slope
    return w, history
square = np.random.RandomState(5).rand(200, 2) * 2 - 1
differ = 1.0 * ((square[:, :1] > 0) != (square[:, 1:] > 0))
xor_losses = {k: train_network(square, differ, k, 3)[1] for k in (8, 2, 1)}
xor_figure = pd.DataFrame(xor_losses).plot(logy=True, xlabel="step", ylabel="loss").figure
""",
    "compare_networks": """
def compare_networks(score, X, y):
    order = np.random.permutation(len(X))
    a, b, c = np.split(order, [int(0.6 * len(X)), int(0.8 * len(X))])
    options, rows, means = [[8], [64], [64, 64]], [], []
    for h in options:
        got = [score(X[a], y[a], X[b], y[b], hidden=h, seed=s) for s in range(2)]
        rows += [(len(h), h[0], s, got[s]) for s in range(2)]
        means.append(np.mean(got))
    best, both = options[np.argmax(means)], np.r_[a, b]
    table = pd.DataFrame(rows, columns=["Layers", "Units", "Seed", "Accuracy"])
    return table, best, score(X[both], y[both], X[c], y[c], best, 0)
from labkit import KNeighborsClassifier, datasets
def by_neighbours(X, y, X_new, y_new, hidden, seed):
    return KNeighborsClassifier(3).fit(X / X.std(0), y).score(X_new / X.std(0), y_new)
network_results = {
    name: compare_networks(by_neighbours, t.iloc[:, :-1].to_numpy(), t.iloc[:, -1].to_numpy(str))
    for name, t in [("Wine", datasets.load_wine()), ("Letters", datasets.load_letters()[:5000])]
}
""",
}
SCORE_NETWORK = """
from labkit.backend import keras
def score_network(X, y, X_new, y_new, hidden, seed):
    names = sorted(set(y))
    mean, spread = X.mean(0), X.std(0)
    keras.utils.set_random_seed(seed + 7)
    layers = [keras.layers.Dense(n, "relu") for n in hidden]
    net = keras.Sequential([*layers, keras.layers.Dense(len(names), "softmax")])
    net.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy")
    net.fit((X - mean) / spread, np.searchsorted(names, y), 256, 15, verbose=0)
    guesses = np.argmax(net((X_new - mean) / spread), axis=1)
    return np.mean(guesses == np.searchsorted(names, y_new))
"""


@pytest.fixture(scope="module")
def namespace():
    return notebook(IMPORTS, "np.random.seed(0)", *PARTS.values())


@pytest.mark.parametrize("name", PARTS)
def test_another_way_passes(namespace, name):
    passes(judge(name, namespace, marking=True))


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("largest_gradient_error", "/ 2e-5", "/ 1e-5", "divide by 2ε"),
        ("largest_gradient_error", '"W2", "b2"]', '"W2"]', "last entry of `b2`"),
        ("largest_gradient_error", "abs(", "(", "absolute value"),
        ("largest_gradient_error", "g[key]", "backpropagate(X, T, w)[key]", "the argument"),
        (
            "largest_gradient_error",
            "(up - down) / 2e-5",
            "backpropagate(X, T, w)[key].flat[i]",
            "depends on `backpropagate`",
        ),
        ("train_network", "np.random.seed(seed)", "pass", "One seed gives two"),
        ("train_network", '"loss").figure', '"loss").lines[0]', "Look at `xor_figure`"),
        (
            "compare_networks",
            "score(X[both], y[both], X[c], y[c], best, 0)",
            "max(means)",
            "never tested",
        ),
        ("compare_networks", "np.argmax(means)", "2 - np.argmax(means[::-1])", "On a tie"),
        (
            "compare_networks",
            "score(X[both], y[both], X[c], y[c], best, 0)",
            "np.mean([score(X[a], y[a], X[c], y[c], best, s) for s in (0, 1)])",
            "tested more than once",
        ),
        ("train_network", "np.random.randn", "lambda *shape: np.ones(shape)", "start equal"),
        ("train_network", "-= slope", "+= slope / 1000", "does not fall"),
        ("train_network", "seed(seed)", "seed(0)", "Is `seed` used"),
        ("train_network", "* 2 - 1", "- [0.5, 0]", "cannot do on XOR"),
        ("train_network", "DataFrame(xor_losses)", "Series(xor_losses[8])", "does not show"),
        ("compare_networks", "X[b], y[b]", "X[c], y[c]", "choose on the test rows"),
        ("compare_networks", "X[b], y[b]", "X[a], y[a]", "trained on"),
        ("compare_networks", "np.mean(got)", "max(got)", "average over the seeds"),
        ("compare_networks", "np.random.permutation", "np.arange", "shuffled"),
        ("compare_networks", "    order =", "    X = X / X.std(0); order =", "before the split"),
    ],
)
def test_an_error_of_method_is_named(namespace, name, old, new, words):
    assert words in verdict(namespace, name, PARTS[name], slip=(old, new)).mistake


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("tensorflow"), reason="TensorFlow is not installed")
class TestInKeras:
    def test_another_way_passes(self, namespace):
        passes(verdict(namespace, "score_network", SCORE_NETWORK))

    @pytest.mark.parametrize(
        ("old", "new", "words"),
        [
            ("    guesses =", "    X_new, y_new = X, y; guesses =", "score the training rows"),
            ("(seed + 7)", "(7)", "never uses its seed"),
            ("X.mean(0), X.std(0)", "0, 1", "standardised"),
            ("X.std(0)", "np.r_[X, X_new].std(0)", "scaler fitted on new rows"),
        ],
    )
    def test_an_error_of_method_is_named(self, namespace, old, new, words):
        assert words in verdict(namespace, "score_network", SCORE_NETWORK, slip=(old, new)).mistake
