"""Texts, counts and labels, in every form that users have them."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from textem import LDA, LabeledKFold, NaiveBayes, Vectorizer

TOY = ["red red blue", "blue green green"]
FORMS = [
    list,
    tuple,
    iter,
    lambda values: np.array(values, object),
    pd.Series,
    lambda values: pd.Series(values, dtype="string", index=range(len(values), 0, -1)),
    lambda values: pd.Series(values, dtype="category"),
    lambda values: pd.Series(values, dtype=pd.ArrowDtype(pa.string())),
    pl.Series,
    pa.array,
]


def toy(labels=("a", "b"), texts=TOY, **parameters):
    return NaiveBayes(method="supervised", **parameters).fit(texts, labels)


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_column_gives_the_same_model(form, file_bytes):
    texts, labels = [None, *TOY, "red"], [None, "a", "b", None]
    assert file_bytes(toy(form(labels), form(texts))) == file_bytes(toy(labels, texts))


@pytest.mark.parametrize(
    "form", [np.array, pd.DataFrame, pl.DataFrame, lambda texts: [text.encode() for text in texts]]
)
def test_one_column_tables_and_bytes_are_texts(form):
    assert toy().predict(form(["red", "green"])).tolist() == ["a", "b"]


def test_no_row_is_lost():
    texts = ["red", "", "!!!", "zzz", None, float("nan"), pd.NA, "\ud83d", "green \ud83d"]
    np.testing.assert_allclose(toy().predict_proba(texts)[:, 0], [0.75] + [0.5] * 7 + [0.25])
    assert toy().predict([]).shape == (0,)
    assert Vectorizer().fit(TOY).transform(texts).getnnz(axis=1).tolist() == [1] + [0] * 7 + [1]


@pytest.mark.parametrize(
    "documents, error, message",
    [
        ("red", ValueError, "one string"),
        (["red", 3], TypeError, "row 1 is of type int"),
        ([["red", "blue"]], ValueError, "join lists of tokens"),
        (pd.DataFrame({"id": ["x"], "text": ["red"]}), ValueError, "one column of texts"),
        ({"x": "red"}, TypeError, "mapping"),
        (np.ones((1, 3)), ValueError, "give it text"),
    ],
)
@pytest.mark.filterwarnings("ignore:X has feature names")
def test_wrong_documents_are_refused_with_a_way_out(documents, error, message):
    with pytest.raises(error, match=message):
        toy().predict(documents)


@pytest.mark.parametrize(
    "form", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.dok_array, np.array, list]
)
def test_counts_keep_their_columns(form):
    model = toy(texts=form([[2, 1, 0, 0], [0, 1, 2, 0]]))
    assert model.coef_.shape == (2, 4)
    np.testing.assert_allclose(model.predict_proba(form([[1, 0, 0, 0]])), [[0.75, 0.25]])
    with pytest.raises(ValueError, match="vocabulary"):
        model.predict(["red"])


def test_duplicate_unsorted_and_zero_entries_count_as_scipy_reads_them(file_bytes):
    entries = [1.0, 1, 1, 0, 1, 2], np.array([1, 0, 0, 3, 1, 2], np.int64), np.array([0, 4, 6], np.int64)
    counts = sparse.csr_array(entries, shape=(2, 4))
    assert file_bytes(toy(texts=counts)) == file_bytes(toy(texts=counts.toarray()))


def test_a_set_of_words_is_sorted_as_count_vectorizer_sorts_it():
    assert LDA(1).fit(np.ones((2, 8)), vocabulary=set("hgfedcba")).words_.tolist() == list("abcdefgh")


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_a_report_reads_the_dates_of_any_table(table):
    days = np.array(["2024-03-05", "2024-03-06"], "datetime64[ns]")
    assert "Mar 5, 2024" in LDA(1).fit(TOY).report(TOY, by=table({"day": days})).html


def test_a_report_refuses_a_column_s_name():
    with pytest.raises(ValueError, match="not its name"):
        LDA(1).fit(TOY).report(TOY, by="ab")


@pytest.mark.parametrize("min_documents", [None, 2])
def test_named_counts_give_a_model_that_reads_text_too(texts, min_documents):
    vectorizer = Vectorizer(drop_function_words=True, min_documents=1)
    counts = vectorizer.fit_transform(texts)
    model = LDA(3, min_documents=min_documents).fit(counts, vocabulary=vectorizer.vocabulary_)
    assert model.words_.tolist() == vectorizer.get_feature_names_out().tolist()
    assert model.components_.all() == (min_documents is None)
    np.testing.assert_array_equal(model.transform(counts), model.transform(texts))


@pytest.mark.parametrize(
    "labels",
    [
        ["a", "b", None],
        ["a", "b", float("nan")],
        ["a", "b", " "],
        ["a", "b", -1],
        np.array(["a", "b", -1]),
        pd.Series(["a", "b", -1]),
    ],
)
def test_the_unlabeled_marker_is_no_class(labels):
    assert toy(labels, [*TOY, "red"]).classes_.tolist() == ["a", "b"]


@pytest.mark.parametrize("placeholder", ["NA", " null", "?"])
def test_a_placeholder_is_no_label_with_a_warning(placeholder):
    texts, labels = [*TOY, "red", "green", "blue"], ["a", "b", "a", "b", placeholder]
    with pytest.warns(UserWarning, match="is read as no label; if it is a class, set unlabeled_as=") as caught:
        model = toy(labels, texts)
        assert model.classes_.tolist() == ["a", "b"] and model.score(texts, labels) == 1
        assert model.partial_fit(texts, labels).classes_.tolist() == ["a", "b"]
        assert model.suggest(texts, labels).tolist() == [4]
        assert [test.tolist() for _, test in LabeledKFold(2).split(texts, labels)] == [[0, 1], [2, 3]]
    assert {warning.filename for warning in caught} == {__file__}


@pytest.mark.filterwarnings("ignore:class .* looks like a placeholder")
@pytest.mark.parametrize("given, classes", [([], "EU NA other"), ("", "EU NA other"), (["Other"], "EU NA")])
def test_other_placeholders_replace_the_usual_ones(given, classes):
    model = toy(["EU", "NA", "other"], [*TOY, "pink"], unlabeled_as=given)
    assert model.classes_.tolist() == classes.split()
    assert model.set_params(unlabeled_as=None).score(["green", "green"], ["NA", "EU"]) == 0.5


def test_minus_one_is_a_class_on_request_or_when_it_must_be():
    with pytest.warns(UserWarning, match="-1 is read as no label"):
        assert toy([-1, 0, 1], [*TOY, "x"]).classes_.tolist() == [0, 1]
    assert toy([-1, 0, 1], [*TOY, "x"], unlabeled=None).classes_.tolist() == [-1, 0, 1]
    with pytest.warns(UserWarning, match="-1 is a class") as caught:
        assert toy(["-1", "+1"]).predict(["red"]).tolist() == ["-1"]
        model = toy([-1, 1])
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert model.partial_fit(["red"], [-1]).class_count_.tolist() == [2, 1]


@pytest.mark.parametrize("labels", [[-1, 0, 1, None], [-2, -1, 1, 2]])
def test_minus_one_is_a_class_on_a_scale(labels):
    with pytest.warns(UserWarning, match="-1 is a class"):
        assert -1 in toy(labels, [*TOY, "x", "y"]).classes_
        assert labels.index(-1) not in NaiveBayes().suggest([*TOY, "red", "green"], labels)


@pytest.mark.filterwarnings("error")
def test_a_few_labels_of_two_classes_among_minus_ones_need_no_warning():
    assert toy([0, 1, -1, -1, -1], [*TOY, "x", "y", "z"]).classes_.tolist() == [0, 1]


@pytest.mark.parametrize(
    "labels",
    [
        [1000000, 2, 10],
        [3.0, 1.0, 2.0],
        [True, False, False],
        ["2", "10", "1"],
        [" a", "b ", "c"],
        [2**70, 1, 2],
        [1, "x", 2],
    ],
)
def test_labels_come_back_in_their_own_type(labels):
    predicted = toy(labels, ["red", "green", "blue"]).predict(["red", "green", "blue"]).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in labels]


def test_nullable_integers_stay_integers():
    model = toy(pd.Series([7, 9, None], dtype="Int64"), [*TOY, "red"])
    assert model.classes_.dtype.kind == "i"


def test_spellings_of_one_class_are_merged_with_a_warning():
    with pytest.warns(UserWarning, match="also takes in the spelling"):
        model = toy(["Bug", "ok", "bug", "bug"], [*TOY, "red", "red"])
    assert model.classes_.tolist() == ["bug", "ok"]
    assert model.score(["red"], ["BUG"]) == 1


@pytest.mark.parametrize(
    "labels, message",
    [
        (["a"], "inconsistent numbers"),
        (["a", "a"], "only one class"),
        ([None, None], "seed_words"),
        ([0.5, 1.5], "continuous"),
        ({0: "a", 1: "b"}, "got one dict"),
    ],
)
def test_wrong_labels_are_refused(labels, message):
    with pytest.raises(ValueError, match=message):
        toy(labels)


@pytest.mark.parametrize(
    "estimator, message",
    [
        (LDA(0), "n_components must be from 1"),
        (LDA(-1), "n_components=-1"),
        (LDA(max_iter=5), "to be vem"),
        (LDA(method="gibbs"), "collapsed, vem"),
        (LDA(1, seed_words={"a": "red", "b": "blue"}), "n_components must be at least 2"),
        (LDA(random_state=-1), "random_state"),
        (LDA(n_jobs=0), "n_jobs"),
        (LDA(max_memory="much"), "not an amount of memory"),
        (NaiveBayes(alpha=0.1), "needs method='em'"),
        (NaiveBayes(method="em", alpha=0), "above 0"),
        (Vectorizer(max_share=2), "^max_share must"),
        (Vectorizer(stop_words="english"), "drop_function_words"),
        (Vectorizer(min_documents=9), r"\(min_documents\)"),
        (Vectorizer(token_pattern="("), "pattern"),
        (Vectorizer(languages="xx"), "xx"),
    ],
)
def test_wrong_parameters_are_refused_by_their_python_names(estimator, message):
    with pytest.raises(ValueError, match=message) as caught:
        estimator.fit(TOY, ["a", "b"])
    assert " --" not in str(caught.value)
