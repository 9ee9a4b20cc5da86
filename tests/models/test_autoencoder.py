import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import check_estimator

pytest.importorskip("tensorflow")

from labkit import Autoencoder, KNeighborsClassifier, datasets
from tests.models.contract import assert_names_bad_input

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning"),
]
ROWS = np.random.default_rng(0).random((30, 4))


@pytest.fixture(scope="module")
def mnist():
    return datasets.load_mnist()


def select(part, digits):
    images, labels = part
    chosen = np.isin(labels, digits)
    return images[chosen].reshape(-1, 784) / np.float32(255), labels[chosen]


def test_keeps_the_contract():
    assert_names_bad_input(Autoencoder(), supervised=False)
    # scikit-learn's checks cannot be asked to keep their data within 0..1, so those may refuse it.
    model = Autoencoder(max_iter=2, n_iter_no_change=None)
    for result in check_estimator(model, on_skip=None, on_fail=None):
        if result["status"] == "failed":
            error = result["exception"]
            assert "values in 0..1" in f"{error} {error.__cause__}", result["check_name"]


# Of all 45 pairs, 5 and 8 is the one on which PCA comes closest.
@pytest.mark.parametrize(("digits", "separation"), [((1, 8), 0.97), ((5, 8), 0.6)])
def test_defaults_beat_pca(mnist, digits, separation):
    (X, y), (X_test, y_test) = (select(part, digits) for part in mnist)
    model, pca = Autoencoder(2).fit(X), PCA(2, svd_solver="covariance_eigh").fit(X)
    ours, theirs = (
        np.mean((each.inverse_transform(each.transform(X_test)) - X_test) ** 2)
        for each in (model, pca)
    )
    assert ours < theirs
    assert model.score(X_test) == pytest.approx(-ours)
    neighbours = KNeighborsClassifier(5).fit(model.transform(X), y)
    assert neighbours.score(model.transform(X_test), y_test) > separation


def test_compresses_a_small_table_in_a_pipeline():
    X = datasets.load_iris().iloc[:, :-1]
    pipeline = make_pipeline(MinMaxScaler(clip=True), Autoencoder()).fit(X)
    rebuilt = pipeline.inverse_transform(pipeline.transform(X))
    assert np.mean((rebuilt - X.to_numpy()) ** 2) < 0.1 * X.var().mean()


@pytest.mark.parametrize("rows", [255 * ROWS, ROWS - 0.5])
def test_values_that_a_sigmoid_cannot_reach_are_refused(rows):
    with pytest.raises(ValueError, match="Divide pixels by 255"):
        Autoencoder().fit(rows)
    with pytest.raises(ValueError, match="Divide pixels by 255"):
        Autoencoder().fit(ROWS).transform(rows)


def test_a_code_of_another_length_is_refused():
    with pytest.raises(ValueError, match="2 numbers, not 4"):
        Autoencoder().fit(ROWS).inverse_transform(ROWS)


def test_the_steps_end_where_fit_does():
    model = Autoencoder()
    codes = [model.transform(ROWS) for _ in model.fit_steps(ROWS)]
    assert np.array_equal(codes[-1], Autoencoder().fit_transform(ROWS))
    assert not np.allclose(codes[0], codes[-1])
