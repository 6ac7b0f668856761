"""What the estimators do beyond fitting and predicting."""

import doctest
import html
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import SUBJECTS

from textem import LDA, NaiveBayes, Vectorizer, _folds, _lda, _nb, _vectorizer


@pytest.fixture(scope="module")
def topics(texts):
    return LDA(3).fit(texts)


@pytest.fixture(scope="module")
def classifier(texts, labels):
    return NaiveBayes().fit(texts, labels)


@pytest.mark.parametrize("module", [_folds, _lda, _nb, _vectorizer])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def test_the_manual_runs(tmp_path, monkeypatch):
    root = Path(__file__).parents[3]
    manual = (root / "docs/python.md").read_text(encoding="utf-8")
    shutil.copytree(root / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert Path("tickets.textem").exists()


def test_the_vectorizer_splits_any_script():
    vectorizer = Vectorizer(stop_words={"the"}).fit(["The Cat", "学生吃鱼", "किताब पानी"])
    assert vectorizer.build_analyzer()("the cat, the dog, पानी") == ["cat", "पानी"]
    assert vectorizer.inverse_transform(vectorizer.transform(["学生睡觉"]))[0].tolist() == ["学生"]


def test_fit_transform_is_fit_then_transform(texts):
    vectorizer = Vectorizer(find_phrases=True)
    assert (vectorizer.fit_transform(texts) != vectorizer.transform(texts)).nnz == 0
    assert "new_york" in vectorizer.vocabulary_


def test_topics_are_found_and_numbered_by_size(topics):
    assert [set(words) for words in topics.top_words()] == [
        set(SUBJECTS[name].split()) for name in ("food", "weather", "animals")
    ]
    assert [topics.words_[row.argmax()] for row in topics.components_] == [words[0] for words in topics.top_words()]
    assert topics.transform([" ".join(words) for words in topics.top_words()]).argmax(axis=1).tolist() == [0, 1, 2]
    np.testing.assert_allclose(topics.transform([""])[0], topics.doc_topic_prior_ / topics.doc_topic_prior_.sum(), 1e-6)


def test_a_very_short_text_gets_its_topic(topics):
    texts = ["bread", "rain", "cat", "bread and cheese", "rain and wind", "cat and dog"]
    assert topics.transform(texts).argmax(axis=1).tolist() == [0, 1, 2] * 2


def test_one_document_gets_the_same_answer_as_in_a_batch(topics, classifier, texts):
    np.testing.assert_array_equal(topics.transform(texts)[500], topics.transform([texts[500]])[0])
    np.testing.assert_array_equal(classifier.predict_proba(texts)[500], classifier.predict_proba([texts[500]])[0])


def test_scores_prefer_the_planted_topics(topics, texts):
    one = LDA(1).fit(texts)
    assert topics.perplexity(texts) < 0.7 * one.perplexity(texts)
    assert topics.evaluate(texts).npmi == pytest.approx(topics.coherence(texts).mean())
    assert topics.coherence(texts).min() > 0.1
    with pytest.warns(UserWarning, match="no document has the top words"):
        topics.coherence(["cat dog"])


def test_a_sweep_ends_fitted_with_the_best(texts):
    model = LDA()
    assert [trial.best for trial in model.sweep(texts, [2, 3, 8])] == [False, True, False]
    assert model.transform(["cat"]).shape == (1, 3)
    assert len(LDA(None).fit(texts[:100]).trials_) > 2


def test_seed_words_name_topics_and_classes(texts, subjects):
    with pytest.warns(UserWarning, match="unicorn"):
        model = LDA(3, seed_words={"pets": ["cat", "unicorn"]}).fit(texts)
    assert model.topic_names_ == ["pets", None, None] and "zebra" in model.top_words()[0]
    words = {name: words.split()[:2] for name, words in SUBJECTS.items()}
    assert NaiveBayes(seed_words=words).fit(texts).score(texts, subjects) > 0.95
    assert NaiveBayes(seed_words={1: "cat", 2: "rain"}).fit(texts).predict(["dog"]).tolist() == [1]


def test_updates_add_words_and_classes(texts):
    model = LDA(3).partial_fit(texts)
    words = model.components_.shape[1]
    assert model.partial_fit(["pink pink", "pink"]).components_.shape == (3, words + 1)
    toy = NaiveBayes(method="supervised").partial_fit(["red red blue", "blue green green"], ["b", "c"])
    toy.partial_fit(["pink pink red"], ["a"])
    assert toy.classes_.tolist() == ["a", "b", "c"]
    np.testing.assert_allclose(toy.predict_proba(["pink"]), [[0.6, 0.2, 0.2]])


def test_explanations_add_up(classifier):
    [why] = classifier.explain(["the cat and the dog in rain"], top=None)
    assert why.label == "animals" and why.words[0][0] in ("cat", "dog") and why.words[-1][0] == "rain"
    assert why.score == pytest.approx(why.bias + sum(weight for _, weight in why.words))
    assert classifier.explain(["cat rain"], "weather", top=None)[0].words[0][0] == "rain"
    [brief] = classifier.explain(["the cat and the dog in rain"], top=1)
    assert len(brief.words) == 1 and brief.bias + brief.words[0][1] + brief.other_words == pytest.approx(why.score)
    assert all(words[0][0] in SUBJECTS[label].split() for label, words in classifier.top_words().items())
    assert classifier.estimate_.low < classifier.estimate_.accuracy <= 1


def test_suggestions_are_unlabeled_and_varied(classifier, texts, labels, subjects):
    assert {subjects[row] for row in NaiveBayes().suggest(texts, n=10)} == set(SUBJECTS)
    assert [labels[row] for row in classifier.suggest(texts, labels, n=30)] == [None] * 30


def test_reports_show_inline_and_keep_text_as_text(topics, classifier, texts, labels, tmp_path):
    by = pd.DataFrame({"region": ["north", "south"] * 450, "day": pd.date_range("2020-01-01", periods=900)})
    for report in topics.report(texts, by=by, title='"<b>'), classifier.report(texts, labels, title='"<b>'):
        frame = re.fullmatch(r'<iframe [^>]*sandbox="[^>]* srcdoc="([^"<]*)"></iframe>', report._repr_html_())
        assert html.unescape(frame[1]) == report.html and '"<b>' not in report.html
        report.save(tmp_path / "report.html")
        assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.html
    quoted = [f"{text} zzzsecret" for text in texts]
    private = topics.report(quoted, by=by["region"], excerpts=False).html
    assert "north" in private and "zzzsecret" not in private
    assert "zzzsecret" in topics.report(quoted).html
    assert "north" in classifier.report(texts, labels, by=by["region"]).html


def test_a_report_without_excerpts_has_no_id_and_no_rare_word(texts, subjects):
    texts = [text + " quillfeather" * 300 * (row < 4) for row, text in enumerate(texts)]
    for model in LDA(3).fit(texts), NaiveBayes(method="supervised").fit(texts, subjects):
        assert "quillfeather" in str(model.top_words(15))
        page = model.report(texts, excerpts=False).html
        assert "quillfeather" not in page and "zebra" in page
        for by in {"id": range(5000, 5900)}, {"email": [f"user{row}@example.org" for row in range(900)]}:
            with pytest.raises(ValueError, match="excerpts=False leaves"):
                model.report(texts, by=by, excerpts=False)
