#!/usr/bin/env python3
"""Whether the estimate holds after `textem nb label`, and what its answers teach: label_loop.py SET_DIR...

The true labels answer 150 questions of the real loop, on a sample of each set. A row has the test accuracy, the printed
one with its interval, and the mean test accuracy from as many random labels.

SET_DIR is as for few_labels.py. `textem` comes from PATH.
"""

import argparse
import copy
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from few_labels import Task, run, textem
from suggest import drawn

ANSWERS = 150
RANDOM_REPEATS = 3
ROW = "{:16} {:5.1f}  printed {:5.1f} ({:.0f} to {:.0f})  random {:5.1f}"


def answer(task: Task, documents: Path) -> None:
    """Without a terminal, the loop shows each document on standard error, and takes a line for it."""
    command = ["textem", "nb", "label", str(documents)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True, bufsize=1) as loop:
        assert loop.stdin and loop.stderr
        shown = (int(found[1]) for line in loop.stderr if (found := re.fullmatch(r"id (\d+)\n", line)))
        for _, number in zip(range(ANSWERS), shown, strict=False):
            loop.stdin.write(f"n\n{task.labels[number]}\n")
        loop.communicate("q\n")


def trial(whole: Task, size: int, seed: int) -> list[float]:
    random, task = np.random.default_rng(seed + 1), copy.copy(whole)
    rows = random.permutation(len(whole.texts))[:size]
    task.texts, task.labels = [whole.texts[row] for row in rows], whole.labels[rows]
    with tempfile.TemporaryDirectory() as tmp:
        documents, test, model = Path(tmp, "documents.jsonl"), Path(tmp, "test.jsonl"), Path(tmp, "m.textem")
        for path, texts in ((documents, task.texts), (test, task.test_texts)):
            path.write_text("".join(json.dumps({"id": row, "text": text}) + "\n" for row, text in enumerate(texts)))
        answer(task, documents)
        run("textem", "nb", "fit", documents, "-o", model)
        info = json.loads(run("textem", "info", model, "--format", "jsonl"))
        answers = json.loads(run("textem", "nb", "predict", model, test, "--format", "json"))
    baseline = np.mean([textem(task, drawn(task, ANSWERS, random)).accuracy for _ in range(RANDOM_REPEATS)])
    printed = [100 * info[field] for field in ("accuracy", "accuracy_low", "accuracy_high")]
    return [task.accuracy([one["label"] for one in answers]), *printed, float(baseline)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--draws", type=int, default=2)
    parser.add_argument("--documents", type=int, default=2000, help="the size of the sample")
    args = parser.parse_args()
    table = []
    for task in map(Task, args.folders):
        for seed in range(args.draws):
            table.append(trial(task, args.documents, seed))
            print(ROW.format(task.folder.name, *table[-1]), flush=True)
    true, printed, low, high, baseline = np.transpose(table)
    held = np.sum((low <= true) & (true <= high))
    print(f"mean {true.mean():.1f}, printed {printed.mean():.1f}, random {baseline.mean():.1f}")
    print(f"the interval held in {held} of {len(table)}")
