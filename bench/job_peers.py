"""Each job in Python, beside the way that a user of the best peer would do it. Every job starts from raw text."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyLDAvis
import tomotopy
from few_labels import textbook_em
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy.io import mmwrite
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.decomposition import LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.metrics import classification_report
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

import textem

THREADS = 2
# A peer's time is scaled up from so many documents; for counting, from more, since its vocabulary grows more slowly.
PEER_DOCUMENTS = 12_000
COUNTED_DOCUMENTS = 60_000
SWEEPS = 1000
ONE_TEXT = ["the baba of dada and gaga was in a kaka, with baba and lala on it"]
Work = Callable[[], object]


@dataclass
class Job:
    name: str
    python: Work | None
    peer: Work | None
    peer_scale: float = 1.0
    peer_after: str | None = None
    """An earlier job that the peer has to do first."""


def counter(texts: list[str], **settings: Any) -> Any:
    sample = "".join(texts[:200])
    if sum("\u3040" <= letter <= "\u9fff" for letter in sample) <= len(sample) / 4:
        return CountVectorizer(**settings)
    import jieba

    jieba.setLogLevel("ERROR")
    jieba.initialize()
    return CountVectorizer(tokenizer=split_chinese, token_pattern=None, **settings)


def split_chinese(text: str) -> Any:
    import jieba

    return jieba.lcut(text)


def if_whole(scale: float, peer: Work) -> Work | None:
    """A peer that was fitted on fewer documents has a smaller vocabulary, so its model is no match for textem's."""
    return peer if scale == 1 else None


def counting_jobs(texts: list[str], folder: Path) -> Iterator[Job]:
    some, peer, ours = texts[:COUNTED_DOCUMENTS], counter(texts), textem.Vectorizer(min_documents=1)
    scale, analyze = len(texts) / len(some), peer.build_analyzer()
    yield Job("corpus build", lambda: ours.fit_transform(texts), lambda: peer.fit_transform(some), scale)
    yield Job("corpus stats", None, lambda: peer.fit_transform(some).sum(axis=0), scale)
    yield Job("corpus tokens", None, lambda: sum(len(analyze(text)) for text in some), scale)
    yield Job("corpus export", None, lambda: mmwrite(folder / "counts.mtx", peer.fit_transform(some)), scale)


def class_jobs(texts: list[str], labels: list[str], k: int, folder: Path) -> Iterator[Job]:
    some, known = texts[:PEER_DOCUMENTS], np.array(labels[:PEER_DOCUMENTS])
    labeled, scale = known != "", len(texts) / len(some)
    vectorizer, plain = counter(texts, min_df=2, stop_words="english"), MultinomialNB()
    pipeline, path, pickled = make_pipeline(vectorizer, plain), folder / "nb.textem", folder / "nb.pickle"

    def peer_em() -> None:
        counts = vectorizer.fit_transform(some)
        textbook_em(counts, np.where(labeled, known, known[labeled][0]), labeled, counts[:1])

    def peer_supervised() -> None:
        plain.fit(vectorizer.fit_transform(some)[labeled], known[labeled])

    def peer_tags() -> None:
        LinearSVC().fit(TfidfTransformer().fit_transform(vectorizer.fit_transform(some))[labeled], known[labeled])

    def peer_groups() -> None:
        weighted = TfidfTransformer().fit_transform(vectorizer.fit_transform(some))
        KMeans(k, n_init=4, random_state=0).fit(
            normalize(TruncatedSVD(min(100, len(some) // 4)).fit_transform(weighted))
        )

    def peer_eval() -> None:
        classification_report(known[labeled], pipeline.predict(some)[labeled])

    def peer_explain() -> None:
        counts, words = vectorizer.transform(some), vectorizer.get_feature_names_out()
        leads = plain.feature_log_prob_ - plain.feature_log_prob_.mean(axis=0)
        for row, label in enumerate(plain.predict_proba(counts).argmax(axis=1)):
            start, end = counts.indptr[row : row + 2]
            weights = counts.data[start:end] * leads[label, counts.indices[start:end]]
            order = np.argsort(-np.abs(weights))[:10]
            list(zip(words[counts.indices[start:end][order]], weights[order].tolist(), strict=True))

    def peer_suggest() -> None:
        counts = vectorizer.transform(some[:10_000])
        points = TruncatedSVD(min(100, counts.shape[0] // 4)).fit_transform(TfidfTransformer().fit_transform(counts))
        doubts = 1.001 - plain.predict_proba(counts).max(axis=1)
        MiniBatchKMeans(20, random_state=0).fit_transform(points, sample_weight=doubts).argmin(axis=0)

    model, em = textem.NaiveBayes(), textem.NaiveBayes(method="em", max_iter=30)
    supervised = textem.NaiveBayes(method="supervised")
    yield Job("nb fit", lambda: model.fit(texts, labels), peer_em, scale)
    yield Job("nb fit, em", lambda: em.fit(texts, labels), peer_em, scale)
    yield Job("nb fit, tags", lambda: textem.NaiveBayes(multi_label=True).fit(texts, labels), peer_tags, scale)
    yield Job("nb cluster", lambda: textem.Clusters(k).fit(texts), peer_groups, scale)
    yield Job("nb fit, supervised", lambda: supervised.fit(texts, labels), peer_supervised, scale)
    model.save(path)
    pickled.write_bytes(pickle.dumps(pipeline))
    yield Job("nb load", lambda: textem.load(path), if_whole(scale, lambda: pickle.loads(pickled.read_bytes())))
    yield Job("nb predict", lambda: model.predict(texts), lambda: pipeline.predict(some), scale)
    yield Job("nb predict, one text", lambda: model.predict(ONE_TEXT), lambda: pipeline.predict(ONE_TEXT))
    yield Job("nb eval", lambda: model.score(texts, labels), peer_eval, scale)
    yield Job("nb explain", lambda: model.explain(texts), peer_explain, scale)
    yield Job("nb suggest", lambda: model.suggest(texts, labels), peer_suggest)
    yield Job("nb shares", lambda: model.shares(texts), lambda: pipeline.predict_proba(some).mean(axis=0), scale)
    yield Job("nb report", lambda: model.report(texts, labels), None)
    yield Job("nb update", lambda: textem.load(path).partial_fit(texts, labels), peer_em, scale)


def topic_jobs(texts: list[str], k: int, folder: Path) -> Iterator[Job]:
    some, vectorizer = texts[:PEER_DOCUMENTS], counter(texts, min_df=2, stop_words="english")
    analyze, scale = vectorizer.fit(some).build_analyzer(), len(texts) / len(some)
    tokens = [[word for word in analyze(text) if word in vectorizer.vocabulary_] for text in some]
    sweeps = min(SWEEPS, max(10, 10_000_000 // (len(some) * max(k, 20))))

    def sampler(topics: int) -> Any:
        model = tomotopy.LDAModel(k=topics, seed=0)
        for document in filter(None, tokens):
            model.add_doc(document)
        model.train(3, workers=THREADS)
        return model

    model, path, saved = textem.LDA(k), folder / "lda.textem", str(folder / "lda.bin")
    gibbs, five, ten, to_all = sampler(k), sampler(5), sampler(10), scale * SWEEPS / sweeps
    yield Job("lda fit", lambda: model.fit(texts), lambda: gibbs.train(sweeps, workers=THREADS), to_all)
    yield Job("lda fit, no k", lambda: textem.LDA(None).fit(texts), None)
    sweep = lambda: textem.LDA().sweep(texts, [5, 10], seeds=2)  # noqa: E731
    yield Job("lda sweep", sweep, lambda: [each.train(sweeps, workers=THREADS) for each in (five, ten)], to_all)
    model.save(path)
    gibbs.save(saved, full=False)
    yield Job("lda load", lambda: textem.load(path), if_whole(scale, lambda: tomotopy.LDAModel.load(saved)))
    yield Job("lda topics", model.top_words, if_whole(scale, lambda: [gibbs.get_topic_words(n) for n in range(k)]))

    # scikit-learn's time grows with documents x topics. Its workers pay off only on many documents.
    few, vem = texts[: min(4000, 500_000 // k)], textem.LDA(min(k, 50), method="vem")
    few_scale, workers = len(texts) / len(few), THREADS if len(few) > 1000 else None
    batch = LatentDirichletAllocation(min(k, 50), n_jobs=workers, random_state=0)
    yield Job("lda fit, vem", lambda: vem.fit(texts), lambda: batch.fit(vectorizer.transform(few)), few_scale)
    if k > 50:
        batch.set_params(n_components=k, max_iter=1).fit(vectorizer.transform(few))
    yield Job(
        "lda infer", lambda: model.transform(texts), lambda: batch.transform(vectorizer.transform(few)), few_scale
    )
    mean_shares = lambda: batch.transform(vectorizer.transform(few)).mean(axis=0)  # noqa: E731
    yield Job("lda shares", lambda: model.shares(texts), mean_shares, few_scale)
    one = lambda: gibbs.infer(gibbs.make_doc(analyze(ONE_TEXT[0])), workers=1)  # noqa: E731
    yield Job("lda infer, one text", lambda: model.transform(ONE_TEXT), one)

    sample, dictionary = tokens[:2000], Dictionary(tokens[:2000])
    topics = [words for top in model.top_words(10) if len(words := [w for w in top if w in dictionary.token2id]) > 1]

    def peer_eval() -> None:
        CoherenceModel(topics=topics[:200], texts=sample, dictionary=dictionary, processes=THREADS).get_coherence()

    counts = vectorizer.transform(few)
    shares = batch.transform(counts) if k <= 50 else None

    def peer_report() -> None:
        words = batch.components_ / batch.components_.sum(axis=1)[:, None]
        lengths, totals = np.asarray(counts.sum(axis=1)).ravel(), np.asarray(counts.sum(axis=0)).ravel()
        pyLDAvis.prepare(words, shares, lengths, vectorizer.get_feature_names_out(), totals, n_jobs=1)

    yield Job("lda eval", lambda: model.evaluate(texts), peer_eval, len(texts) / len(sample))
    # pyLDAvis takes many minutes at 1,000 topics.
    yield Job("lda report", lambda: model.report(texts), peer_report if k <= 50 else None, peer_after="lda infer")
    update = lambda: textem.load(path).partial_fit(texts)  # noqa: E731
    yield Job("lda update", update, lambda: gibbs.train(sweeps, workers=THREADS), to_all)


def jobs(groups: list[str], texts: list[str], labels: list[str], k: int) -> Iterator[Job]:
    """A job may use what an earlier one fitted, so each must be run before the next is asked for."""
    with tempfile.TemporaryDirectory() as folder:
        if "corpus" in groups:
            yield from counting_jobs(texts, Path(folder))
        if "nb" in groups:
            yield from class_jobs(texts, labels, min(k, 50), Path(folder))
        if "lda" in groups:
            yield from topic_jobs(texts, k, Path(folder))
