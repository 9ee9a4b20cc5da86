"""Lab 02's assignment: other sound ways pass, and errors of method are named."""

from tests.assignments.working import each_error_is_named, each_way_passes

OTHER_WAYS = {
    "prepare_split": """
def prepare_split(features, labels, held_out):
    keep = [i for i in range(len(labels)) if i not in held_out]
    scaler = StandardScaler().fit(features[keep])
    both = with_bias(scaler.transform(features))
    return both[keep], both[held_out], labels[keep], labels[held_out]
""",
    "total_cost": """
def total_cost(W, X, T, strength):
    H = sigmoid(X @ W)
    losses = -np.log(np.where(T == 1, H, 1 - H))
    return losses.sum() / len(X) + strength * (W[1:] ** 2).sum() / (X.shape[1] - 1)
""",
    "fit_all_classes": """
def fit_all_classes(X, y, rate, strength, tolerance, max_epochs):
    T = np.array([[float(label == c) for c in sorted(set(y))] for label in y])
    W, kept, change = np.zeros((X.shape[1], T.shape[1])), [], np.inf
    while len(kept) < max_epochs and change >= tolerance:
        old = total_cost(W, X, T, strength)
        for c in range(T.shape[1]):
            W[:, c] -= rate * penalised_gradient(W[:, c], X, T[:, c], strength)
        kept.append(W.copy())
        change = abs(total_cost(W, X, T, strength) - old)
    return np.array(kept)
""",
    "wine_history": """
wine_history = pd.DataFrame(records[::-1]).round(3).set_index(["epoch", "strength"])
""",
    "wine_accuracy_figure": """
wide = 100 * wine_history.pivot(index="epoch", columns="strength", values="validation_accuracy")
wine_accuracy_figure = wide.plot(ylabel="accuracy (%)", logx=True).figure
""",
    "wine_boundary_figure": """
wine_boundary_figure, ax = plt.subplots()
ax.scatter(pair[:, 1], pair[:, 2], c=pd.factorize(y_fit)[0])
across, up = np.meshgrid(np.linspace(-3, 3, 50), np.linspace(-3, 3, 50))
for w in pair_weights.T:
    ax.contour(across, up, sigmoid(w[0] + w[1] * across + w[2] * up), [0.5])
ax.set(xlabel="alcohol", ylabel="flavanoids")
""",
}
ERRORS = [
    ("prepare_split", "train.mean(axis=0), train.", "features.mean(axis=0), features.", "leak"),
    ("total_cost", "W[1:] ** 2", "W**2", "includes the biases"),
    ("total_cost", "sum(entropies)", "np.mean(entropies)", "averaged over the classes"),
    ("fit_all_classes", "W = W - rate", "W -= rate", "Every entry of the list"),
    ("fit_all_classes", "break", "pass", "never stops early"),
    ("fit_all_classes", "2 * strength", "strength", "factor of 2"),
    ("fit_all_classes", "abs(after - before)", "before - after", "raises the cost"),
    ("wine_history", '"validation", X_val, y_val', '"validation", X_fit, y_fit', "training"),
    ("wine_history", "1e-4", "1e-3", "where the task's settings give"),
    ("wine_history", "2000), 1)", "2000))", "should count 1, 2, 3"),
    ("wine_accuracy_figure", '["validation_accuracy"]', '["train_accuracy"]', "does not show"),
    ("wine_accuracy_figure", "ax.legend()", "", "which strength is which"),
    ("wine_accuracy_figure", "ax.legend()", 'ax.legend(["30", "1", "0"])', 'entry for "30"'),
    (
        "wine_accuracy_figure",
        'run["epoch"], run["validation_accuracy"]',
        'run["validation_accuracy"], run["epoch"]',
        "Swap them",
    ),
    (
        "wine_boundary_figure",
        "1:], y_fit,",
        '1:], np.full(len(pair), "wine"),',
        "look the same",
    ),
    ("wine_boundary_figure", "slope=-w1", "slope=w1", "boundary of cultivar 1"),
    ("wine_boundary_figure", '["alcohol", "flavanoids"]', '["flavanoids", "alcohol"]', "as y"),
]

test_another_way_passes = each_way_passes(OTHER_WAYS)
test_an_error_is_named = each_error_is_named(ERRORS)
