#!/usr/bin/env python3
"""Accuracy from labels that `textem nb suggest` picked, beside random ones: suggest.py SET_DIR...

Every column has 10 labels a class in all, and the other training documents unlabeled. Figures are means over draws.

random    drawn from the whole training set, again if they are all of one class. These vary most, and get
          four times the draws.
at once   picked by one call, with no model.
rounds    picked in five equal rounds: the first with no model, the others with a fit on the labels so far.

SET_DIR is as for few_labels.py. `textem` comes from PATH.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from few_labels import DRAWS, Task, run, textem

LABELS_A_CLASS = 10
ROUNDS = 5
RANDOM_REPEATS = 4


def drawn(task: Task, count: int, random: np.random.Generator) -> np.ndarray:
    while True:
        labeled = random.permutation(len(task.labels)) < count
        if len(set(task.labels[labeled])) > 1:
            return labeled


def suggested(task: Task, count: int, rounds: int, seed: int) -> np.ndarray:
    labeled = np.zeros(len(task.labels), bool)
    with tempfile.TemporaryDirectory() as tmp:
        documents, model = Path(tmp, "documents.jsonl"), Path(tmp, "m.textem")
        for _ in range(rounds):
            rows = (
                {"id": number, "label": task.labels[number] if labeled[number] else None, "text": text}
                for number, text in enumerate(task.texts)
            )
            documents.write_text("".join(json.dumps(row) + "\n" for row in rows))
            inputs = [documents]
            if len(set(task.labels[labeled])) > 1:
                run("textem", "nb", "fit", documents, "--seed", seed, "-o", model)
                inputs = [model, documents]
            picks = run("textem", "nb", "suggest", *inputs, "-n", count // rounds, "--seed", seed, "--format", "jsonl")
            labeled[[int(json.loads(line)["id"]) for line in picks.split("\n") if line]] = True
    return labeled


def accuracies(task: Task, seed: int) -> list[float]:
    count = LABELS_A_CLASS * len(set(task.labels))
    random = np.random.default_rng(seed + 1)  # Seed 0 would undo the task's shuffle.
    baseline = np.mean([textem(task, drawn(task, count, random)).accuracy for _ in range(RANDOM_REPEATS)])
    return [float(baseline), *(textem(task, suggested(task, count, rounds, seed)).accuracy for rounds in (1, ROUNDS))]


def print_row(name: str, means: np.ndarray) -> None:
    random, at_once, rounds = means
    cells = (f"{accuracy:.1f} ({accuracy - random:+.1f})" for accuracy in (at_once, rounds))
    print(f"| {name} | {random:.1f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--draws", type=int, default=DRAWS)
    args = parser.parse_args()
    print("| Set | Random | Suggested at once | Suggested in rounds |\n| --- | --- | --- | --- |")
    table = []
    for task in map(Task, args.folders):
        table.append(np.mean([accuracies(task, seed) for seed in range(args.draws)], axis=0))
        print_row(task.folder.name, table[-1])
    print_row("Mean", np.mean(table, axis=0))
