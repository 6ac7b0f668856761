"""Fits on a real cluster of two worker processes give the same bytes as on one machine."""

import itertools
import os
import signal

import dask.bag as db
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from conftest import SUBJECTS, planted
from distributed import Client, LocalCluster
from sklearn.base import clone

import textem.dask
from textem import LDA, NaiveBayes, _textem
from textem._cluster import Cluster


@pytest.fixture(scope="module")
def cluster():
    local = {"host": "127.0.0.1", "dashboard_address": None}
    # The scheduler opens an HTTP port even with no dashboard.
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=quiet, **local) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2)
        yield client


@pytest.fixture
def frame(texts, labels):
    return pd.DataFrame({"text": texts, "label": labels}, index=range(100, 1000))


@pytest.mark.parametrize(
    "estimator",
    [
        LDA(3, effort=0.3, stem=True, find_phrases=True, seed_words={"pets": "cat"}),
        LDA(3, method="vem", max_iter=3),
        NaiveBayes(),
        NaiveBayes(method="em", max_iter=3, max_words=30),
        NaiveBayes(method="supervised"),
    ],
)
def test_a_dataframe_gives_the_same_model(estimator, client, frame, file_bytes):
    model = textem.dask.fit(clone(estimator), dd.from_pandas(frame, npartitions=3))
    assert file_bytes(model) == file_bytes(estimator.fit(frame["text"], frame["label"]))


def test_a_bag_with_empty_and_unlabeled_partitions(client, file_bytes):
    texts, subjects = planted(30_000)
    labels = [len(subject) + (subject == "weather") if row < 40 else -1 for row, subject in enumerate(subjects)]
    rows = list(zip(texts, labels, strict=True))
    bag = db.from_sequence([rows[:7], [], rows[7:300], rows[300:]], partition_size=1).flatten()
    assert file_bytes(textem.dask.fit(NaiveBayes(), bag)) == file_bytes(NaiveBayes().fit(texts, labels))


@pytest.mark.parametrize("estimator, epoch", [(LDA(3), 12), (NaiveBayes(method="em", max_iter=4, tol=0), 2)])
def test_a_killed_worker_changes_nothing(estimator, epoch, client, frame, file_bytes, monkeypatch):
    expect, epochs, killed = Cluster.expect, itertools.count(), []

    def kill_then_expect(self, name, method, number):
        if next(epochs) == epoch:
            victim = self._holders(self._states)[0]
            killed.append(client.run(os.getpid, workers=[victim])[victim])
            os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))
        return expect(self, name, method, number)

    monkeypatch.setattr(Cluster, "expect", kill_then_expect)
    model = textem.dask.fit(clone(estimator), dd.from_pandas(frame, npartitions=2))
    assert len(killed) == 1
    assert file_bytes(model) == file_bytes(estimator.fit(frame["text"], frame["label"]))


def test_models_apply_lazily_and_keep_the_index(client, frame, texts, labels, tmp_path):
    classifier, topics = NaiveBayes().fit(texts, labels), LDA(3).fit(texts)
    table, bag = (
        dd.from_pandas(frame, npartitions=3),
        db.from_sequence([{"text": text} for text in texts], npartitions=3),
    )
    table.assign(predicted=textem.dask.predict(classifier, table)).to_parquet(tmp_path)
    predicted = pd.read_parquet(tmp_path)["predicted"]
    assert predicted.index.equals(frame.index)
    assert predicted.tolist() == textem.dask.predict(classifier, bag).compute() == classifier.predict(texts).tolist()
    probabilities = textem.dask.predict_proba(classifier, table["text"]).compute()
    assert list(probabilities.columns) == classifier.classes_.tolist()
    np.testing.assert_array_equal(probabilities, classifier.predict_proba(texts))
    np.testing.assert_array_equal(textem.dask.transform(topics, table).compute(), topics.transform(texts))
    np.testing.assert_array_equal(textem.dask.transform(topics, bag).compute(), topics.transform(texts))


def test_a_worker_s_error_reaches_the_caller(client):
    with pytest.raises(TypeError, match="not a text"):
        textem.dask.fit(LDA(2), db.from_sequence(["cat", 3], npartitions=1))


def test_texts_that_change_between_two_readings_are_refused(client, texts, monkeypatch):
    def count_reversed(self, plan):
        return _textem.count_part(plan, 0, texts[::-1])

    monkeypatch.setattr(Cluster, "count", count_reversed)
    with pytest.raises(ValueError, match="another order"):
        textem.dask.fit(LDA(2), db.from_sequence(texts, npartitions=1))


def test_without_a_client_the_fit_runs_here(frame, file_bytes):
    model = textem.dask.fit(NaiveBayes(), dd.from_pandas(frame, npartitions=3))
    assert file_bytes(model) == file_bytes(NaiveBayes().fit(frame["text"], frame["label"]))


def from_parts(frame, npartitions):
    return dd.from_map(lambda start: frame[start::npartitions], range(npartitions), meta=frame[:0])


@pytest.mark.parametrize("load", [dd.from_pandas, from_parts])
@pytest.mark.parametrize("classes", [(10, 2, 7), (True, False, False), ("10", "2", "7"), (1.0, "x", 3.0)])
def test_labels_in_a_column_of_objects_keep_their_type(load, classes, frame, labels):
    frame["label"] = np.array([dict(zip(SUBJECTS, classes, strict=True)).get(label) for label in labels], object)
    frame["label"] = frame["label"].astype(object)
    table = load(frame, npartitions=2)
    model = textem.dask.fit(NaiveBayes(), table[table["text"] != ""])
    assert {(type(label), label) for label in model.classes_.tolist()} == {(type(label), label) for label in classes}


def test_a_cluster_reads_labels_as_one_machine_does(client, frame, labels, file_bytes):
    frame["label"] = np.array([list(SUBJECTS).index(label) if label else "NA" for label in labels], object)
    with pytest.warns(UserWarning, match='"NA" is read as no label'):
        model = textem.dask.fit(NaiveBayes(), dd.from_pandas(frame, npartitions=3))
    assert model.classes_.tolist() == [0, 1, 2]
    assert file_bytes(model) == file_bytes(NaiveBayes(unlabeled="NA").fit(frame["text"], frame["label"]))


@pytest.mark.parametrize("classes", [[2, 10], [False, True], [1.0, 2.0]])
def test_answers_with_any_classes_are_written_to_parquet(classes, frame, tmp_path):
    model, table = NaiveBayes().fit(["cat dog", "rain wind"], classes), dd.from_pandas(frame, npartitions=2)
    textem.dask.predict_proba(model, table).assign(best=textem.dask.predict(model, table)).to_parquet(tmp_path)
    written = pd.read_parquet(tmp_path)
    np.testing.assert_array_equal(written.pop("best"), model.predict(frame["text"]), strict=True)
    assert list(written.columns) == [str(label) for label in classes]
    np.testing.assert_array_equal(written, model.predict_proba(frame["text"]))


@pytest.mark.parametrize("estimator", [LDA(3, effort=0.3), NaiveBayes()])
def test_boilerplate_is_learned_as_on_one_machine(estimator, client, file_bytes):
    texts, subjects = planted(30_000)
    footer = " Harbor Books is a trading name of Quay Street Media, and nothing in this mail is an offer"
    for row in range(0, len(texts), 7):
        texts[row] += footer
        texts[row + 1] = f"Case {row}: we have your message and will look at it soon"
    frame = pd.DataFrame({"text": texts, "label": [s if row % 5 else None for row, s in enumerate(subjects)]})
    model = textem.dask.fit(clone(estimator), dd.from_pandas(frame, npartitions=5))
    assert file_bytes(model) == file_bytes(estimator.fit(frame["text"], frame["label"]))
    assert b'"harbor"' not in file_bytes(model)
