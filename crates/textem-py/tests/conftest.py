"""Corpora with planted topics, and the installed command."""

import json
import random
import subprocess
import sys

import pytest

SUBJECTS = {
    "animals": "cat dog mouse horse sheep goat tiger zebra otter rabbit",
    "food": "bread cheese apple butter onion pepper honey lemon pasta salad",
    "weather": "rain wind snow storm cloud frost thunder fog hail sunshine",
}


def planted(documents, seed=0):
    """Texts on one subject each, of unequal sizes, with function words, stray words and a phrase; and the subjects."""
    rng, texts, subjects = random.Random(seed), [], []
    everything = " ".join(SUBJECTS.values()).split()
    for _ in range(documents):
        subject = rng.choices(list(SUBJECTS), [2, 5, 3])[0]
        words = rng.choices(SUBJECTS[subject].split(), k=rng.randint(8, 30)) + rng.choices(everything, k=1)
        words += rng.choices(["the", "and", "of", "with", "is", "a", "to", "in"], k=8)
        rng.shuffle(words)
        texts.append(" ".join([*words, f"rare{rng.randrange(3 * documents)}", "New York" * (rng.random() < 0.1)]))
        subjects.append(subject)
    return texts, subjects


@pytest.fixture(scope="session")
def texts():
    return planted(900)[0]


@pytest.fixture(scope="session")
def subjects():
    return planted(900)[1]


@pytest.fixture(scope="session")
def labels(subjects):
    """Every twentieth row has its label."""
    return [subject if row % 20 == 0 else None for row, subject in enumerate(subjects)]


@pytest.fixture
def file_bytes(tmp_path):
    """Gives the bytes of a model's file."""

    def saved(model):
        model.save(tmp_path / "saved.textem")
        return (tmp_path / "saved.textem").read_bytes()

    return saved


@pytest.fixture
def command(tmp_path, texts, labels):
    """Runs the command in a folder that has the corpus as `in.jsonl`, and gives its standard output."""
    rows = (json.dumps({"text": text, "label": label}) for text, label in zip(texts, labels, strict=True))
    (tmp_path / "in.jsonl").write_text("\n".join(rows))

    def run(line):
        arguments = [sys.executable, "-m", "textem", *line.split()]
        return subprocess.run(arguments, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    return run
