import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from labkit import KNeighborsClassifier
from labkit.experiments.digits import KS, digit_experiment, flat_mnist, score_tasks, subsample


def small_experiment(**options):
    return digit_experiment(range(2), share=0.002, progress=None, **options)


@pytest.fixture(scope="module")
def table():
    return small_experiment()


def test_there_is_a_matrix_of_all_test_images_for_each_seed_k_and_digit(table):
    assert table.groupby(["seed", "k", "digit"]).ngroups == len(table) == 2 * len(KS) * 10
    assert (table[["tp", "fp", "fn", "tn"]].sum(axis=1) == 10_000).all()


@pytest.mark.parametrize(("k", "digit"), [(2, 8), (5, 3), (10, 1)])
def test_a_row_is_what_a_two_class_classifier_scores(table, k, digit):
    train, train_labels, test, test_labels = flat_mnist()
    rows, truth = subsample(len(train), 0.002, seed=1), test_labels == digit
    said = KNeighborsClassifier(k).fit(train[rows], train_labels[rows] == digit).predict(test)
    row = table.set_index(["seed", "k", "digit"]).loc[1, k, digit]
    assert list(row[["tn", "fp", "fn", "tp"]]) == list(metrics.confusion_matrix(truth, said).flat)
    assert row["accuracy":].to_dict() == pytest.approx(
        {
            "accuracy": metrics.accuracy_score(truth, said),
            "sensitivity": metrics.recall_score(truth, said),
            "specificity": metrics.recall_score(~truth, ~said),
            "precision": metrics.precision_score(truth, said),
            "F1": metrics.f1_score(truth, said),
        }
    )


def test_validation_scores_the_last_training_images_in_place_of_the_test_images():
    table = digit_experiment([0], share=0.002, validation=True, progress=None).query("k == 1")
    assert list(table["tp"] + table["fn"]) == list(np.bincount(flat_mnist()[1][50_000:]))


@pytest.mark.filterwarnings("error")
def test_a_task_that_never_says_yes_has_no_precision():
    row = score_tasks(np.zeros((10, 50), int), np.arange(10)).iloc[-1]
    assert np.isnan(row["precision"]) and row["F1"] == 0


@pytest.mark.parametrize("share", [0, -0.1, 10])
def test_a_share_outside_0_to_1_is_refused(share):
    with pytest.raises(ValueError, match="share must be"):
        digit_experiment(share=share)


def test_the_table_does_not_depend_on_n_jobs(table):
    pd.testing.assert_frame_equal(small_experiment(n_jobs=2), table, check_exact=True)


def test_two_dask_workers_give_the_same_table(table):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        on_dask = small_experiment()
        tasks_run = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks_run) == 2 and sum(tasks_run.values()) > 0
    pd.testing.assert_frame_equal(on_dask, table, check_exact=True)
