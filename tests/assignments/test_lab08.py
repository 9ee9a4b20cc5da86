"""Lab 08's assignment: other sound ways pass, and errors of method are named."""

from tests.assignments.working import each_error_is_named, each_way_passes

OTHER_WAYS = {
    "three_sets": """
def three_sets(rows, labels):
    train = [i for i in range(len(rows)) if i % 5 > 1]
    Z = (rows - rows[train].mean(axis=0)) / rows[train].std(axis=0)
    X, T = np.insert(Z, 0, 1, axis=1), pd.get_dummies(labels).to_numpy()
    return dict(test=[X[::5], T[::5]], validation=[X[1::5], T[1::5]], train=[X[train], T[train]])
""",
    "one_epoch": """
def one_epoch(W, X, T, rate, method):
    if method == "online":
        return np.array([fit_adaline(X, t, w, rate, 1) for t, w in zip(T.T, W.T)]).T
    return np.mean([adaline_step_all(W, X[i], T[i], rate) for i in range(len(X))], axis=0)
""",
    "train_neurons": """
def train_neurons(X, T, rate, epochs, method, seed):
    generator = np.random.RandomState(seed)
    W, both = generator.randn(len(X[0]), len(T[0])) / 100, np.hstack([X, T])
    for epoch in range(epochs):
        generator.shuffle(both)
        W = one_epoch(W, both[:, :len(W)], both[:, len(W):], rate, method)
    return W
""",
    "neuron_trials": """
from labkit.experiments.runner import run_trials
def run(method, rate, seed):
    W = train_neurons(*sets["train"], rate, 20, method, seed)
    return dict(zip(["cost", "accuracy"], cost_and_accuracy(W, *sets["validation"])))
neuron_trials = run_trials(
    run, rate=np.logspace(-3, 1, 5), method=["batch", "online"], seed=range(40, 45))
""",
    "neuron_report": """
W = train_neurons(*sets["train"], 1.0, 20, "batch", 9)  # level with online at 0.01
neuron_report = dict(
    method="batch", rate=1.0, weights=W.tolist(), accuracy=cost_and_accuracy(W, *sets["test"])[1])
""",
    "neuron_figure": """
neuron_figure, (left, right) = plt.subplots(1, 2)
neuron_trials.pivot_table("cost", "rate", "method").plot(ax=left, logx=True, ylabel="cost")
right.scatter(*sets["train"][0].T[1:], c=sets["train"][1].argmax(axis=1))
first, *others = neuron_report["weights"].T
x, y = np.meshgrid(np.linspace(-3, 3), np.linspace(-3, 3))
right.contour(x, y, first[0] + first[1] * x + first[2] * y, [0])
for w in others:
    right.axline((0, -w[0] / w[2]), slope=-w[1] / w[2])
right.set(xlabel="flavanoids", ylabel="colour")
""",
}
ERRORS = [
    ("three_sets", 'rows[masks["train"]]', "rows", "before the split"),
    ("one_epoch", " / len(X)", "", "adds up"),
    ("train_neurons", "0, 0.01,", "0, 1,", "standard deviation"),
    ("train_neurons", "T[order]", "T", "same order"),
    ("train_neurons", "rng.permutation", "np.arange", "Shuffle them"),
    ("train_neurons", "rng.permutation", "np.random.default_rng(seed).permutation", "once"),
    ("train_neurons", "rng.permutation", "np.random.permutation", "two different runs"),
    ("neuron_trials", 'sets["validation"]', 'sets["train"]', "on the training set"),
    ("neuron_trials", 'sets["validation"]', 'sets["test"]', "on the test set"),
    ("neuron_trials", "20, method, seed)", "20, method, 0)", "own seed"),
    ("neuron_trials", "cost = -np.mean", "cost = -3 * np.mean", "summed"),
    ("neuron_report", "idxmin", "idxmax", "Let the validation set choose"),
    ("neuron_report", '*sets["test"]', '*sets["validation"]', "already been used"),
    ("neuron_report", '*sets["train"]', '*sets["test"]', "from other wines"),
    ("neuron_figure", 'axes[0].legend(loc="upper left")', "", "which curve is which"),
    ("neuron_figure", "targets.argmax(axis=1)", "0 * targets.argmax(axis=1)", "look alike"),
    ("neuron_figure", "weights.T", "weights", "no line"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)
