"""The estimators keep scikit-learn's conventions, and work in its tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from joblib import Parallel, delayed, parallel_backend
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from textem import LDA, LabeledKFold, NaiveBayes, Vectorizer


def unmet_checks(estimator):
    reason = "a repeated row also changes the idf and the folds, and a weight does not"
    names = [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ("dense", "sparse")]
    return dict.fromkeys(names, reason) if getattr(estimator, "method", None) == "auto" else {}


@pytest.mark.filterwarnings("ignore:class .* has no labeled document")
@pytest.mark.filterwarnings("ignore:among these labels -1 is a class")
@estimator_checks.parametrize_with_checks(
    [LDA(3), LDA(3, method="vem"), NaiveBayes(), NaiveBayes(method="em"), NaiveBayes(method="supervised")],
    expected_failed_checks=unmet_checks,
)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "name",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
    ],
)
def test_checks_that_scikit_learn_runs_only_on_its_own_estimators(name):
    getattr(estimator_checks, name)("LDA", LDA(3))


# scikit-learn's other checks feed numbers, so it skips them for its own CountVectorizer too.
@pytest.mark.parametrize(
    "name",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
    ],
)
def test_vectorizer_checks(name):
    getattr(estimator_checks, name)("Vectorizer", Vectorizer())


@pytest.mark.parametrize(
    "estimator, method", [(Vectorizer(), "transform"), (LDA(3), "transform"), (NaiveBayes(), "predict_proba")]
)
def test_clones_are_unfitted_and_pickles_are_fitted(estimator, method, texts, labels):
    model = clone(estimator).set_params(stem=True).fit(texts, labels)
    with pytest.raises(NotFittedError):
        getattr(clone(model), method)(texts)
    copy = pickle.loads(pickle.dumps(model))
    assert copy.stem
    assert (getattr(copy, method)(texts) != getattr(model, method)(texts)).sum() == 0


@pytest.mark.parametrize(
    "steps",
    [
        [Vectorizer(), NaiveBayes()],
        [CountVectorizer(), NaiveBayes()],
        [Vectorizer(), MultinomialNB()],
        [LDA(3), LogisticRegression()],
        [Vectorizer(drop_function_words=True), LDA(3), LogisticRegression()],
    ],
)
def test_pipelines(steps, texts, subjects):
    assert make_pipeline(*steps).fit(texts[:300], subjects[:300]).score(texts[300:], subjects[300:]) > 0.98


def test_a_grid_search_scores_only_labeled_rows(texts, labels):
    y = [-1 if label is None else len(label) + (label == "weather") for label in labels]
    search = GridSearchCV(NaiveBayes(), {"max_words": [2, None]}, cv=3, n_jobs=2).fit(texts, y)
    assert search.best_params_ == {"max_words": None}
    assert search.best_score_ > 0.95


@pytest.mark.parametrize("form", [list, pd.Series, lambda labels: pd.Series(labels).factorize()[0]])
def test_labeled_folds_suit_any_metric(form, texts, labels):
    y, folds = form(labels), LabeledKFold(3, shuffle=True, random_state=0)
    assert cross_val_score(NaiveBayes(), texts, y, cv=folds, scoring="f1_macro").min() > 0.9
    trains, tests = zip(*folds.split(texts, y), strict=True)
    assert sorted(np.concatenate(tests)) == list(range(0, 900, 20))
    assert sorted([*trains[0], *tests[0]]) == list(range(900))


def test_a_parallel_search_does_not_give_each_worker_all_cores():
    estimators = LDA(), LDA(n_jobs=5)
    with parallel_backend("loky", inner_max_num_threads=3):
        assert Parallel(2)(delayed(getattr)(estimator, "_n_jobs") for estimator in estimators) == [3, 5]
    assert Parallel(1)(delayed(getattr)(estimator, "_n_jobs") for estimator in estimators) == [None, 5]


def test_a_grid_search_picks_topics_by_held_out_likelihood(texts):
    assert GridSearchCV(LDA(), {"n_components": [1, 3]}, cv=2).fit(texts).best_params_ == {"n_components": 3}


def test_columns_are_in_the_order_that_metrics_expect(texts, subjects):
    y = [{"animals": "a", "food": "Z", "weather": "10"}[subject] for subject in subjects]
    model = NaiveBayes().fit(texts, y)
    assert model.classes_.tolist() == np.unique(y).tolist()
    assert log_loss(y, model.predict_proba(texts)) < 0.1


def test_supervised_matches_multinomial_nb(texts, subjects):
    counts = Vectorizer().fit_transform(texts)
    ours = NaiveBayes(method="supervised", alpha=0.5).fit(counts, subjects)
    theirs = MultinomialNB(alpha=0.5).fit(counts.astype(float), subjects)
    np.testing.assert_allclose(ours.coef_, theirs.feature_log_prob_, rtol=1e-9)


def test_topic_shares_come_as_a_frame_on_request(texts):
    shares = LDA(2, seed_words={"pets": "cat dog"}).set_output(transform="pandas").fit_transform(texts)
    assert list(shares.columns) == ["topic_0_pets", "topic_1"]


@pytest.mark.parametrize("pattern", [r"#(\w+)", r"(\w+)ing\b", r"(?:#|@)\w+"])
def test_a_token_pattern_gives_the_words_of_count_vectorizer(pattern):
    texts = ["#Tea and #cake for @ann", "baking #cake, singing"]
    ours, theirs = Vectorizer(token_pattern=pattern).fit(texts), CountVectorizer(token_pattern=pattern).fit(texts)
    assert set(ours.vocabulary_) == set(theirs.vocabulary_)
    assert pickle.loads(pickle.dumps(ours)).build_analyzer()(texts[1]) == theirs.build_analyzer()(texts[1])


@pytest.mark.parametrize("names", [None, list("uvwxyz")])
def test_tables_have_the_columns_of_the_input_after_pruning(names):
    counts, y = pd.DataFrame([[1, 5, 0, 0, 1, 1], [0, 1, 0, 9, 0, 0]] * 4, columns=names), ["a", "b"] * 4
    for method in "auto", "supervised":
        selector = SelectFromModel(NaiveBayes(method=method, max_words=2), threshold=1e-9).fit(counts, y)
        assert selector.get_support(indices=True).tolist() == [1, 3] and selector.transform(counts).shape == (8, 2)
        assert selector.estimator_.coef_.argmax(axis=0)[[1, 3]].tolist() == [0, 1]
    topics = LDA(1, max_words=2).fit(counts)
    assert topics.words_.tolist() == (names or list("012345"))
    np.testing.assert_allclose(
        topics.components_[0], np.array([0, 24, 0, 36, 0, 0]), atol=topics.topic_word_prior_ + 0.01
    )
