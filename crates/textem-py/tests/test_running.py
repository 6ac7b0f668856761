"""Files, the command, threads, signals and progress."""

import json
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.base import clone

import textem
from textem import LDA, NaiveBayes

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")


@pytest.mark.parametrize(
    "estimator, line",
    [
        (LDA(3), "lda fit -k 3"),
        (LDA(None), "lda fit"),
        (LDA(4, random_state=7, stem=True, find_phrases=True), "lda fit -k 4 --seed 7 --stem --phrases"),
        (LDA(3, method="vem", max_iter=4), "lda fit -k 3 --method vem --epochs 4"),
        (NaiveBayes(), "nb fit"),
        (NaiveBayes(random_state=7, pairs=True), "nb fit --seed 7 --pairs"),
        (NaiveBayes(method="em", alpha=0.5), "nb fit --method em --smoothing 0.5"),
        (NaiveBayes(method="em", drop_function_words=True), "nb fit --method em --drop-function-words"),
        (NaiveBayes(token_pattern=r"(\w\w)\w+"), r"nb fit --token-pattern (\w\w)\w+"),
        (NaiveBayes(unlabeled_as="Food"), "nb fit --unlabeled-as Food"),
        (LDA(3, drop_numbers=True), "lda fit -k 3 --drop-numbers"),
    ],
)
def test_python_and_the_command_write_the_same_file(estimator, line, command, texts, labels, tmp_path, file_bytes):
    command(f"{line} in.jsonl -o model.textem")
    expected = (tmp_path / "model.textem").read_bytes()
    assert file_bytes(estimator.fit(texts, labels)) == expected
    loaded = textem.load(tmp_path / "model.textem")
    assert type(loaded) is type(estimator) and loaded.stem == estimator.stem
    assert file_bytes(loaded) == expected
    assert expected in pickle.dumps(loaded)


@pytest.mark.parametrize(
    "estimator, line, kept",
    [
        (NaiveBayes(method="em"), "nb fit --method em", "the of and 42 cat rain"),
        (NaiveBayes(method="em", drop_function_words=True), "nb fit --method em --drop-function-words", "42 cat rain"),
        (NaiveBayes(method="em", drop_numbers=True), "nb fit --method em --drop-numbers", "cat rain"),
        (LDA(2), "lda fit -k 2", "the of and 42 cat rain"),
        (LDA(2, drop_function_words=True), "lda fit -k 2 --drop-function-words", "cat rain"),
    ],
)
def test_counts_lose_the_words_that_they_lose_in_the_command(estimator, line, kept, command, tmp_path):
    (tmp_path / "in.svm").write_text("a the:4 of:2 and:2 42:1 cat:1\nb the:3 of:1 rain:1\n")
    command(f"{line} in.svm -o command.textem")
    theirs = textem.load(tmp_path / "command.textem")
    counts, words = np.array([[4, 2, 2, 1, 1, 0], [3, 1, 0, 0, 0, 1]]), "the of and 42 cat rain".split()
    assert set(theirs.words_) == set(kept.split())
    for model in estimator, clone(theirs):
        model.fit(counts, ["a", "b"], vocabulary=words).save(tmp_path / "python.textem")
        assert set(textem.load(tmp_path / "python.textem").words_) == set(kept.split())
    # Columns with no names are no numbers or function words.
    estimator.fit(counts, ["a", "b"]).save(tmp_path / "python.textem")
    assert len(textem.load(tmp_path / "python.textem").words_) == 6


def test_topics_have_the_same_numbers_in_the_command(command, texts, tmp_path):
    model = LDA(3).fit(texts)
    model.save(tmp_path / "model.textem")
    listed = [json.loads(line) for line in command("lda topics model.textem --top 5 --format jsonl").splitlines()]
    assert [(row["topic"], row["words"]) for row in listed] == list(enumerate(model.top_words(5)))
    inferred = [
        json.loads(line)["topics"] for line in command("lda infer model.textem in.jsonl --format jsonl").splitlines()
    ]
    np.testing.assert_allclose(inferred, model.transform(texts), atol=1e-4)


def test_bad_files_raise_ordinary_exceptions(tmp_path, texts):
    with pytest.raises(FileNotFoundError, match="missing.textem"):
        textem.load(tmp_path / "missing.textem")
    (tmp_path / "bad.textem").write_bytes(b"not a model")
    with pytest.raises(ValueError, match="not a textem file"):
        textem.load(tmp_path / "bad.textem")
    with pytest.raises(MemoryError, match="raise max_memory"):
        LDA(5000, max_memory="30M").fit(texts)


def test_the_command_needs_neither_numpy_nor_scikit_learn():
    script = "import sys, textem.__main__ as m; sys.argv = ['textem', 'nope']; print(m.main(), 'numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "2 False\n"


@posix
def test_ctrl_c_ends_the_command(tmp_path):
    os.mkfifo(tmp_path / "in.txt")
    process = subprocess.Popen(
        [sys.executable, "-m", "textem", "corpus", "stats", tmp_path / "in.txt"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open(tmp_path / "in.txt", "w"):  # This returns once the command is reading.
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == -signal.SIGINT


@posix
def test_ctrl_c_stops_a_fit_and_a_checkpoint_resumes_it(texts, tmp_path, file_bytes, capsys):
    checkpoint, finished = tmp_path / "checkpoint", threading.Event()
    model = LDA(30, effort=20, checkpoint=checkpoint, n_jobs=1)

    def interrupt():  # It gets its turn only because the fit has released the GIL.
        while not finished.wait(0.001):
            if checkpoint.exists():
                return os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            model.fit(texts)
    finally:
        finished.set()
        signal.signal(signal.SIGINT, handler)
    assert checkpoint.exists()
    assert file_bytes(model.set_params(verbose=True).fit(texts)) == file_bytes(LDA(30, effort=20).fit(texts))
    progress = capsys.readouterr().err
    assert f"epoch {model.n_iter_}:" in progress and "epoch 1:" not in progress
    assert not checkpoint.exists()


def test_progress_shows_only_on_request(texts, capsys):
    LDA(3).fit(texts)
    assert capsys.readouterr().err == ""
    model = LDA(3, verbose=True).fit(texts)
    assert f"epoch {model.n_iter_}:" in capsys.readouterr().err


def test_results_do_not_depend_on_threads(texts, file_bytes):
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(lambda n_jobs: LDA(5, n_jobs=n_jobs).fit(texts), [1, 1, 5, -2, None]))
    assert len({file_bytes(model) for model in models}) == 1


def fit_topics(texts):
    return LDA(3, method="vem").fit(texts).transform(texts)


@posix
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_forked_process_can_fit(texts):
    expected = fit_topics(texts)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(fit_topics, [texts]).get(60), expected)
