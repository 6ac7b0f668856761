"""Groups, new names, several labels, shares and weights."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone, is_clusterer
from sklearn.metrics import adjusted_rand_score
from sklearn.naive_bayes import MultinomialNB

import textem

SUBJECTS = ["river", "fruit", "metal"]
RANDOM = np.random.default_rng(0)


def about(subjects):
    return " ".join(f"{subject}{word}" for subject in [*subjects, "any"] for word in RANDOM.integers(20, size=6))


SINGLE = [about([SUBJECTS[row % 3]]) for row in range(300)]
MATRIX = np.array([[row >> bit & 1 for bit in range(3)] for row in range(240)])
LISTS = [[subject for subject, has in zip(SUBJECTS, row, strict=True) if has] for row in MATRIX]
TAGGED = [about(subjects) for subjects in LISTS]


def test_groups_are_a_clusterer_and_a_classifier(tmp_path):
    groups = textem.Clusters(3)
    assert adjusted_rand_score(np.arange(300) % 3, clone(groups).fit_predict(SINGLE)) == 1
    groups = pickle.loads(pickle.dumps(groups.fit(SINGLE)))
    assert is_clusterer(groups)
    assert groups.sizes_.tolist() == [100] * 3
    assert [groups.labels_[rows[0]] for rows in groups.typical_] == [0, 1, 2]
    classifier = groups.classifier_.rename({name: name[:5] for name in groups.names_})
    assert classifier.predict(SINGLE[:3]).tolist() == SUBJECTS
    assert classifier.rename({"fruit": "river"}).partial_fit(SINGLE[:1], ["river"]).classes_.tolist() == [
        "metal",
        "river",
    ]
    groups.save(tmp_path / "groups.textem")
    assert sorted(textem.load(tmp_path / "groups.textem").classes_) == sorted(groups.names_)
    with pytest.raises(ValueError, match="n_clusters must be"):
        textem.Clusters(1).fit(SINGLE)


def test_lists_give_lists_and_none_is_unlabeled():
    classifier = textem.NaiveBayes().fit(TAGGED, LISTS[:160] + [None] * 80)
    assert classifier.predict(TAGGED[160:168]).tolist() == [sorted(subjects) for subjects in LISTS[160:168]]
    assert classifier.class_count_.tolist() == [80] * 3
    assert classifier.score(TAGGED[160:], LISTS[160:]) > 0.9
    assert classifier.predict_proba(TAGGED[7:8]).min() > 0.5


@pytest.mark.parametrize(
    "kind", [np.array, sparse.csr_array, np.ndarray.tolist, lambda y: pd.DataFrame(y, None, SUBJECTS)]
)
def test_a_matrix_gives_a_matrix_with_the_same_columns(kind):
    given = MATRIX.copy()
    given[160:] = -1
    classifier = textem.NaiveBayes().fit(TAGGED, kind(given))
    assert (classifier.predict(TAGGED[160:]) == MATRIX[160:]).mean() > 0.97
    assert classifier.class_count_.tolist() == [80] * 3


def test_joined_labels_are_recognized_unless_refused():
    joined = ["; ".join(subjects) or None for subjects in LISTS]
    with pytest.warns(UserWarning, match="several labels"):
        assert len(textem.NaiveBayes().fit(TAGGED, joined).classes_) == 3
    assert len(textem.NaiveBayes(multi_label=False).fit(TAGGED, joined).classes_) == 7


def test_known_shares_and_familiarity():
    labels = [SUBJECTS[row % 3] if row < 30 else None for row in range(300)]
    classifier = textem.NaiveBayes(class_shares={"fruit": 0.2}).fit(SINGLE, labels)
    assert classifier.class_prior_[0] == pytest.approx(0.2)
    own, strange = classifier.familiarity([SINGLE[40], "a heron waits by the river1 for a careless eel"])
    assert own > 0.5 > strange
    with pytest.raises(ValueError, match=r"""class_shares cannot be "--by"; pick"""):
        textem.NaiveBayes(class_shares={"--by": 0.2}).fit(SINGLE, labels)


def test_weights_count_as_in_scikit_learn():
    counts, labels, weights = RANDOM.integers(4, size=(30, 6)), np.arange(30) % 3, RANDOM.random(30) * 3
    ours = textem.NaiveBayes(method="supervised").fit(counts, labels, sample_weight=weights)
    theirs = MultinomialNB().fit(counts, labels, sample_weight=weights)
    assert ours.coef_ == pytest.approx(theirs.feature_log_prob_, abs=1e-6)
