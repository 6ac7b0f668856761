"""Accuracy from few labels with an encoder, beside the words alone and the vectors alone.

    cargo build --release --package textem-embed --example encode
    python bench/encoder_labels.py SET_DIR... [--model MODEL]

The draws are those of few_labels.py. The peer is logistic regression on the same encoder's vectors, at the best of
three penalties, picked with hindsight. `textem` comes from PATH.
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np
from few_labels import BUDGETS, DRAWS, Task, textem
from numpy.typing import NDArray
from public_tables import row
from sklearn.linear_model import LogisticRegression

ENCODE = Path(__file__).parent.parent / "target" / "release" / "examples" / "encode"


def encode(model: str, texts: list[str]) -> NDArray[np.float32]:
    given = json.dumps([text.strip() for text in texts]).encode()
    done = subprocess.run([ENCODE, model], input=given, capture_output=True, check=True)
    return np.frombuffer(done.stdout, np.float32).reshape(len(texts), -1)


def scores(folder: Path, model: str) -> NDArray[np.float64]:
    """For each budget: both, the words alone, and the vectors alone."""
    task, table = Task(folder), []
    train, test = encode(model, task.texts), encode(model, task.test_texts)
    for budget in BUDGETS[:3]:
        draws = [task.labeled(budget, draw) for draw in range(DRAWS)]
        ours = [[textem(task, labeled, *flags).accuracy for labeled in draws] for flags in (["--encoder", model], [])]
        peers = [
            [task.accuracy(peer.fit(train[labeled], task.labels[labeled]).predict(test)) for labeled in draws]
            for peer in (LogisticRegression(C=penalty, max_iter=300) for penalty in (1, 10, 100))
        ]
        table.append([*np.mean(ours, axis=1), np.mean(peers, axis=1).max()])
    return np.array(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    args, tables = parser.parse_args(), []

    def show(name: str, table: NDArray[np.float64]) -> None:
        print(row(name, *(" / ".join(f"{value:.1f}" for value in cell) for cell in table)), flush=True)

    for folder in args.folders:
        tables.append(scores(folder, args.model))
        show(folder.name, tables[-1])
    show("**Mean**", np.mean(tables, axis=0))


if __name__ == "__main__":
    main()
