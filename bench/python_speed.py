#!/usr/bin/env python3
"""Times textem in Python beside the native command, and on one short string beside scikit-learn.

    bench/python_speed.py target/release/textem train.jsonl

The file has `text` and `label` on each line. Every time is the best of several runs, on one thread. A Python fit
starts from a list of texts and ends with the saved model; the command's time is its whole process.
"""

import argparse
import json
import resource
import subprocess
import sysconfig
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from textem import LDA, NaiveBayes, Vectorizer

SHORT = ["my new graphics card does not work with this driver"]


def cpu_seconds() -> float:
    """Of this process and its finished children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best(jobs: Sequence[Callable[[], object]], runs: int, number: int = 1) -> list[float]:
    """The least CPU seconds of each job. They take turns, so a busy spell hits all alike."""
    rounds = [[timeit.timeit(job, timer=cpu_seconds, number=number) / number for job in jobs] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def fit_and_save(estimator: Any, texts: list[str], labels: list[str], path: Path) -> None:
    estimator.fit(texts, labels).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", help="the native textem")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.corpus.read_bytes().splitlines()]
    texts, labels = [row["text"] for row in rows], [row["label"] for row in rows]
    installed = Path(sysconfig.get_path("scripts"), "textem")

    print("fit                          native s  Python s  ratio  pip's command s  same bytes")
    with tempfile.TemporaryDirectory() as folder:
        theirs, ours = Path(folder, "command.textem"), Path(folder, "python.textem")
        for line, estimator in [
            ("lda fit -k 20", LDA(20, n_jobs=1)),
            ("nb fit", NaiveBayes(n_jobs=1)),
            ("nb fit --method supervised", NaiveBayes(method="supervised", n_jobs=1)),
        ]:
            arguments = [*line.split(), args.corpus, "-o", theirs, "--threads", "1", "--quiet"]
            jobs = [partial(subprocess.check_call, [command, *arguments]) for command in (args.command, installed)]
            native, script, python = best([*jobs, partial(fit_and_save, estimator, texts, labels, ours)], args.runs)
            same = theirs.read_bytes() == ours.read_bytes()
            print(f"{line:28} {native:8.3f} {python:9.3f} {python / native:6.2f} {script:16.3f}  {same}")

    print("\none short string             textem µs  scikit-learn µs  ratio")
    filled = [label or "unlabeled rows" for label in labels]  # scikit-learn needs a label on every row.
    classifiers = NaiveBayes(), make_pipeline(CountVectorizer(), MultinomialNB())
    topics = LDA(20), make_pipeline(CountVectorizer(min_df=2), LatentDirichletAllocation(20, max_iter=1))
    for method, models in [
        ("predict", classifiers),
        ("predict_proba", classifiers),
        ("transform", topics),
        ("transform", (Vectorizer(), CountVectorizer())),
    ]:
        calls = [partial(getattr(model.fit(texts, filled), method), SHORT) for model in models]
        own, peer = best(calls, args.runs, 200)
        print(f"{type(models[0]).__name__ + '.' + method:28} {own * 1e6:9.1f} {peer * 1e6:16.1f} {own / peer:6.3f}")


if __name__ == "__main__":
    main()
