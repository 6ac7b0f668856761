#!/usr/bin/env python3
"""How well `textem shares` counts, and how often it marks chance: shares.py [SET_DIR...] [--generated RUNS]

For each labeled set, 200 labels of up to 4,000 training documents are kept, and a classifier is fitted on all of those.
The error is the mean distance from the true shares, in points. "Held" is how often an interval has the true share. A
class that no label names counts as a share of 0, and has no interval.

input     those documents, beside counting the labels and counting the model's answers.
new       the test documents, with no label; "shifted" keeps a quarter of every second class.
groups    the input in four groups, each with more of some classes; "by length" in its shortest to its longest texts.

--generated fits topics and a classifier on that many generated corpora of each kind, and counts the runs with a mark.
SET_DIR is as for few_labels.py. `textem` comes from PATH.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from few_labels import Task, run

LABELS = 200
DOCUMENTS = 4000
TOPICS, WORDS, GROUPS = 8, 400, 10
Row = dict[str, Any]


def write(path: Path, rows: Iterable[Row]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def table(*arguments: Any) -> list[Row]:
    return [json.loads(line) for line in run("textem", *arguments, "--format", "jsonl").split("\n") if line]


def error(shares: dict[str, float], labels: np.ndarray) -> float:
    return 100 * float(np.mean([abs(shares.get(name, 0) - np.mean(labels == name)) for name in np.unique(labels)]))


def counted(labels: Any) -> dict[str, float]:
    return {name: count / len(labels) for name, count in zip(*np.unique(labels, return_counts=True), strict=True)}


def score(rows: list[Row], labels: np.ndarray, groups: np.ndarray | None = None) -> list[float]:
    """The error, how often the truth is held, and the mean width. A missing interval holds nothing."""
    errors, held, widths = [], [], []
    for group in {row["group"] for row in rows}:
        own, truth = (
            [row for row in rows if row["group"] == group],
            labels if groups is None else labels[groups == group],
        )
        errors.append(error({row["name"]: row["share"] for row in own}, truth))
        held += [row["low"] is not None and row["low"] <= np.mean(truth == row["name"]) <= row["high"] for row in own]
        widths += [row["high"] - row["low"] for row in own if row["low"] is not None]
    return [float(np.mean(errors)), 100 * float(np.mean(held)), 100 * float(np.mean(widths or [1]))]


def measure(task: Task, seed: int, folder: Path, each: int | None) -> dict[str, list[float]]:
    random, texts, labels = np.random.default_rng(seed + 1), task.texts[:DOCUMENTS], task.labels[:DOCUMENTS]
    labeled = random.permutation(len(labels)) < LABELS
    if each:
        labeled[:] = False
        for name in np.unique(labels):
            labeled[random.permutation(np.flatnonzero(labels == name))[:each]] = True
    numbers = np.unique(labels, return_inverse=True)[1]
    mixed = np.where(random.random(len(labels)) < 0.3, numbers % 4, random.integers(4, size=len(labels))).astype(str)
    length = (np.argsort(np.argsort([len(text) for text in texts])) * 4 // len(texts)).astype(str)
    rows = (
        {"text": text, "label": labels[row] if labeled[row] else None, "mixed": mixed[row], "length": length[row]}
        for row, text in enumerate(texts)
    )
    documents, model = write(folder / "in.jsonl", rows), folder / "m.textem"
    run("textem", "nb", "fit", documents, "--seed", seed, "-o", model)
    answers = [row["label"] for row in table("nb", "predict", model, documents)]
    grouped = table("shares", model, documents, "--by", "mixed", "--by", "length")
    figures = {
        "counts": [error(counted(labels[labeled]), labels), error(counted(answers), labels)],
        "input": score(table("shares", model, documents), labels),
        "groups": score([row for row in grouped if row["column"] == "mixed"], labels, mixed),
        "by length": score([row for row in grouped if row["column"] == "length"], labels, length),
    }
    new = random.permutation(len(task.test_labels))[: DOCUMENTS // 2]
    is_thinned = np.isin(task.test_labels[new], np.unique(labels)[::2]) & (random.random(len(new)) < 0.75)
    for name, kept in ("new", new), ("shifted", new[~is_thinned]):
        documents = write(folder / "new.jsonl", ({"text": task.test_texts[row]} for row in kept))
        figures[name] = score(table("shares", model, documents), task.test_labels[kept])
    return figures


def labeled_sets(folders: list[Path], draws: int, each: int | None, scratch: Path) -> None:
    parts = ["input", "new", "shifted", "groups", "by length"]
    print(f"| Set | Labels, answers | {' | '.join(f'{part}: error, held, width' for part in parts)} |", flush=True)
    for task in map(Task, folders):
        runs = [measure(task, seed, scratch, each) for seed in range(draws)]
        means = {part: np.mean([one[part] for one in runs], axis=0) for part in runs[0]}
        cells = " | ".join("{:.2f}, {:.0f}%, {:.1f}".format(*means[part]) for part in parts)
        print(f"| {task.folder.name} | {means['counts'][0]:.2f}, {means['counts'][1]:.2f} | {cells} |", flush=True)


def generated(kind: str, random: np.random.Generator) -> list[Row]:
    """2,000 documents on topics of unequal sizes, in groups of 1 to several hundred. A tenth have a label."""
    topics, prior = random.dirichlet(np.full(WORDS, 0.03), TOPICS), 0.4 * 0.7 ** np.arange(TOPICS)
    sizes, parts = 0.55 ** np.arange(GROUPS), 20 if kind == "paragraphs" else 1
    rows = []
    for number in range(2000 // parts):
        group = int(random.choice(GROUPS, p=sizes / sizes.sum()))
        own = prior * np.where((np.arange(TOPICS) == 2) & (kind == "planted" and group == 1), 2, 1)
        shares, length = random.dirichlet(own), 8 if kind == "lengths" and group % 2 else 40
        paragraphs = (random.choice(WORDS, length, p=shares @ topics) for _ in range(parts))
        text = "\n\n".join(" ".join(f"w{word}" for word in words) for words in paragraphs)
        label = f"class {shares.argmax()}" if number < 200 // parts or parts > 1 and number < 40 else None
        rows.append({"text": text, "label": label, "group": f"g{group}"})
    return rows


def marks(runs: int, scratch: Path) -> None:
    print("| Corpus | Topics: runs with a mark | Classes: runs with a mark |", flush=True)
    for number, kind in enumerate(["none", "paragraphs", "lengths", "planted"]):
        marked = defaultdict(list)
        for seed in range(runs):
            documents = write(scratch / "in.jsonl", generated(kind, np.random.default_rng([number, seed])))
            for fit in ["lda", "fit", "-k", TOPICS], ["nb", "fit"]:
                run("textem", *fit, documents, "--split", "paragraphs", "-o", scratch / "m.textem")
                rows = table("shares", scratch / "m.textem", documents, "--split", "paragraphs", "--by", "group")
                wanted = [
                    row for row in rows if kind != "planted" or (row["group"], row["differs"]) == ("g1", "higher")
                ]
                marked[fit[0]].append(any(row["differs"] for row in wanted))
        print(f"| {kind} | {sum(marked['lda'])} of {runs} | {sum(marked['nb'])} of {runs} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--each", type=int, help="label so many of each class, not 200 at random")
    parser.add_argument("--generated", type=int, default=0, metavar="RUNS")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as tmp:
        if args.folders:
            labeled_sets(args.folders, args.draws, args.each, Path(tmp))
        if args.generated:
            marks(args.generated, Path(tmp))
