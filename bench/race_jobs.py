#!/usr/bin/env python3
"""Time each job through the command and through Python, beside its best peer: race_jobs.py FILE.jsonl[:K]...

Prints a Markdown table. Every job starts from raw text, and has two threads if it can use them. The command is timed
as a whole process, so its ratio is to the peer plus Python's start, imports and reading of the file. Python's ratio is
to the peer alone. A peer's time is marked ~ when it is scaled up from fewer documents or iterations.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import tomotopy
from few_labels import textbook_em
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import textem

THREADS = 2
PEER_DOCUMENTS = 12_000
SWEEPS = 1000
Work = Callable[[], object]


@dataclass
class Job:
    name: str
    command: str | None
    python: Work
    peer_name: str
    peer: Work
    peer_scale: float = 1.0


def fastest(work: Work) -> float:
    """The least time of up to five runs, stopping once they have taken a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def read(path: Path) -> tuple[list[str], list[str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [row["text"] for row in rows], [row.get("label") or "" for row in rows]


def counter(texts: list[str], **settings: Any) -> tuple[str, Any]:
    sample = "".join(texts[:200])
    if sum("\u3040" <= letter <= "\u9fff" for letter in sample) <= len(sample) / 4:
        return "CountVectorizer", CountVectorizer(**settings)
    import jieba

    jieba.setLogLevel("ERROR")
    jieba.initialize()
    return "jieba + CountVectorizer", CountVectorizer(tokenizer=jieba.lcut, token_pattern=None, **settings)


def counting_jobs(texts: list[str]) -> Iterator[Job]:
    (name, peer), ours = counter(texts), textem.Vectorizer(min_documents=1, n_jobs=THREADS)
    command = "corpus build INPUT -o corpus.textem"
    yield Job("count words", command, lambda: ours.fit_transform(texts), name, lambda: peer.fit_transform(texts))


def class_jobs(texts: list[str], labels: list[str]) -> Iterator[Job]:
    some, known = texts[:PEER_DOCUMENTS], np.array(labels[:PEER_DOCUMENTS])
    labeled, scale = known != "", len(texts) / len(some)
    _, vectorizer = counter(texts, min_df=2, stop_words="english")

    def peer_em() -> None:
        counts = vectorizer.fit_transform(some)
        textbook_em(counts, np.where(labeled, known, known[labeled][0]), labeled, counts[:1])

    em, auto = textem.NaiveBayes(method="em", n_jobs=THREADS), textem.NaiveBayes(n_jobs=THREADS)
    command = "nb fit INPUT --method em -o em.textem"
    yield Job("nb fit, em", command, lambda: em.fit(texts, labels), "SciPy EM", peer_em, scale)
    yield Job("nb fit", "nb fit INPUT -o nb.textem", lambda: auto.fit(texts, labels), "SciPy EM", peer_em, scale)
    pipeline = make_pipeline(vectorizer, MultinomialNB().fit(vectorizer.transform(some)[labeled], known[labeled]))
    command, peer = "nb predict nb.textem INPUT --format jsonl", "scikit-learn"
    yield Job("nb predict", command, lambda: auto.predict(texts), peer, lambda: pipeline.predict(some), scale)
    one = [texts[0][:80]]
    yield Job("nb predict, one text", None, lambda: auto.predict(one), peer, lambda: pipeline.predict(one))


def topic_jobs(texts: list[str], k: int) -> Iterator[Job]:
    # The peers' time grows with documents x topics.
    some = texts[: min(PEER_DOCUMENTS, 100_000 // k * 4)]
    _, vectorizer = counter(texts, min_df=2, stop_words="english")
    vectorizer.fit(texts[:PEER_DOCUMENTS])
    analyze, scale = vectorizer.build_analyzer(), len(texts) / len(some)
    tokens = [[word for word in analyze(text) if word in vectorizer.vocabulary_] for text in some]
    sweeps = SWEEPS if len(some) * k <= 10_000 else 40

    sampler = tomotopy.LDAModel(k=k, seed=0)
    for document in filter(None, tokens):
        sampler.add_doc(document)
    sampler.train(10, workers=THREADS)
    ours = textem.LDA(k, n_jobs=THREADS)
    command, sample = f"lda fit INPUT -k {k} -o lda.textem", lambda: sampler.train(sweeps, workers=THREADS)
    yield Job(f"lda fit, K = {k}", command, lambda: ours.fit(texts), "tomotopy", sample, scale * SWEEPS / sweeps)

    counts, name = vectorizer.transform(some[:2000]), "scikit-learn"
    peer = LatentDirichletAllocation(k, max_iter=5, n_jobs=THREADS, random_state=0).fit(counts)
    command = "lda infer lda.textem INPUT --format jsonl"
    transform = lambda: peer.transform(vectorizer.transform(some))  # noqa: E731
    yield Job("lda infer", command, lambda: ours.transform(texts), name, transform, scale)

    few, dictionary = tokens[:2000], Dictionary(tokens[:2000])
    topics = [words for top in ours.top_words(10) if len(words := [w for w in top if w in dictionary.token2id]) > 1]
    c_v = CoherenceModel(topics=topics[:50], texts=few, dictionary=dictionary, coherence="c_v", processes=THREADS)
    score = lambda: (c_v.estimate_probabilities(), c_v.get_coherence())  # noqa: E731
    command, scale = "lda eval lda.textem INPUT", len(texts) / len(few)
    yield Job("lda eval", command, lambda: ours.evaluate(texts), "gensim, C_V alone", score, scale)


def race(path: Path, k: int) -> None:
    (texts, labels), reading = read(path), fastest(lambda: read(path))
    imports = [sys.executable, "-c", "import sklearn.feature_extraction.text"]
    overhead = reading + fastest(lambda: subprocess.run(imports, check=True))
    groups = [counting_jobs(texts), *([class_jobs(texts, labels)] if any(labels) else [])]
    with tempfile.TemporaryDirectory() as tmp:
        for job in (job for group in [*groups, *([topic_jobs(texts, k)] if k else [])] for job in group):
            python, peer, command = fastest(job.python), job.peer_scale * fastest(job.peer), ""
            if job.command:
                words = [path.resolve() if word == "INPUT" else word for word in job.command.split()]
                line = ["textem", *words, "--quiet", "--threads", str(THREADS)]
                seconds = fastest(lambda: subprocess.run(line, cwd=tmp, stdout=subprocess.DEVNULL, check=True))  # noqa: B023
                command = f"{seconds:.3g} ({(peer + overhead) / seconds:.0f}x)"
            peer_cell = f"{'~' if job.peer_scale > 1 else ''}{peer:.3g}, {job.peer_name}"
            cells = [path.name.split(".")[0], job.name, command, f"{python:.3g} ({peer / python:.1f}x)", peer_cell]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", help="each with its number of topics, or without to leave topics out")
    warnings.simplefilter("ignore")
    os.environ["PYTHONWARNINGS"] = "ignore"
    print("| Corpus | Job | Command, s | Python, s | Peer, s |\n| --- | --- | --- | --- | --- |")
    for argument in parser.parse_args().files:
        file, _, topics = argument.partition(":")
        race(Path(file), int(topics or 0))
