"""An encoder with random weights, and vectors in an array."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import textem

TINY = Path(__file__).parents[2] / "textem-embed/tests/fixtures/tiny"


@pytest.fixture(autouse=True)
def no_store(monkeypatch):
    monkeypatch.setenv("TEXTEM_CACHE", "off")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_an_encoder_gives_the_file_of_the_command(texts, labels, command, file_bytes, tmp_path):
    model = textem.NaiveBayes(encoder=TINY).fit(texts, labels)
    command(f"nb fit in.jsonl --encoder {TINY} -o m.textem")
    assert file_bytes(model) == (tmp_path / "m.textem").read_bytes()
    assert model.accuracy_of_words_ > 0.9
    assert model.explain(texts[:1])[0].vector != 0
    assert textem.NaiveBayes().fit(texts, labels).explain(texts[:1])[0].vector == 0
    for copy in textem.load(tmp_path / "m.textem"), pickle.loads(pickle.dumps(model)), clone(model).fit(texts, labels):
        assert np.array_equal(copy.predict_proba(texts[:9]), model.predict_proba(texts)[:9])


def test_a_moved_encoder_is_named_again(texts, tmp_path):
    shutil.copytree(TINY, tmp_path / "here")
    model = textem.NaiveBayes(encoder=tmp_path / "here").fit(texts, classes=["animals", "food"])
    model.save(tmp_path / "m.textem")
    shutil.rmtree(tmp_path / "here")
    with pytest.raises(ValueError, match="not on this machine; give encoder"):
        textem.load(tmp_path / "m.textem").predict(texts)
    with pytest.raises(ValueError, match="other weights"):
        textem.load(tmp_path / "m.textem", encoder=TINY.with_name("mpnet"))
    assert np.array_equal(textem.load(tmp_path / "m.textem", encoder=TINY).predict(texts), model.predict(texts))


def test_an_array_teaches_what_the_words_do_not(subjects, labels):
    rng = np.random.default_rng(0)
    noise = [" ".join(f"w{word}" for word in rng.integers(50, size=6)) for _ in subjects]
    vectors = np.eye(12)[np.unique(subjects, return_inverse=True)[1]] + rng.normal(0, 0.2, (len(noise), 12))
    model = textem.NaiveBayes().fit(noise, labels, embeddings=vectors)
    assert model.score(noise, subjects, embeddings=pd.Series(list(vectors))) > 0.95 > 0.6 > model.accuracy_of_words_
    assert model.partial_fit(noise[:50], embeddings=vectors[:50]).score(noise, subjects, embeddings=vectors) > 0.95
    assert len(model.suggest(noise, labels, 5, embeddings=vectors)) == 5
    assert len(model.shares(noise, embeddings=vectors)) == 3
    groups = textem.Clusters(3).fit(noise, embeddings=vectors)
    assert pd.crosstab(groups.labels_, np.array(subjects)).max(axis=1).sum() > 0.95 * len(noise)

    for bad, cause in [
        (None, "give them here too"),
        (vectors[:1], "a row for each of the 2"),
        (vectors[:2, :5], "5 numbers, where the others have 12"),
        (vectors[:2] * np.nan, "NaN"),
        ([[1, 2], [3]], "all of one length"),
    ]:
        with pytest.raises(ValueError, match=cause):
            model.predict(noise[:2], embeddings=bad)
    with pytest.raises(ValueError, match="not both"):
        textem.NaiveBayes(encoder=TINY).fit(noise, labels, embeddings=vectors)
