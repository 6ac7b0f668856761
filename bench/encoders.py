"""Compares textem's encoder with sentence-transformers: the cosine between their vectors, and their speed.

    cargo build --release --package textem-embed --example encode
    python bench/encoders.py FILE.jsonl[.gz]... [--model MODEL]... [--texts 1000] [--threads 2]

Each row of a file has a `text`. If the rows have a `label` too, logistic regression is cross-validated on each side's
vectors. Needs sentence-transformers. textem's times are those of a whole process with no stored vector, opening
included; sentence-transformers' are of `encode` alone, once it is warm.
"""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

ENCODE = Path(__file__).parent.parent / "target" / "release" / "examples" / "encode"
MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]
ODD = [
    *["", " \n\t ", "a", ".", "\0\ufffd\u200b", "[SEP] <pad> </s> [MASK]", "İSTANBUL Straße ΟΔΟΣ ﬁn"],
    *["今天天气很好，我们去公园散步吧。" * 60, "แมวกินปลา", "مرحبا بالعالم", "👍🎉👨‍👩‍👧", "1234567890 " * 200],
    *["x" * 5000 + " then words", "far" + " " * 30_000 + "apart", "the " * 600, "A text of ten megabytes. " * 400_000],
]

Vectors = NDArray[np.float32]


def by_textem(model: str, texts: list[str], threads: int) -> Vectors:
    settings = os.environ | {"RAYON_NUM_THREADS": str(threads), "TEXTEM_CACHE": "off"}
    done = subprocess.run([ENCODE, model], input=json.dumps(texts).encode(), env=settings, capture_output=True)
    if done.returncode:
        raise SystemExit(done.stderr.decode())
    return np.frombuffer(done.stdout, np.float32).reshape(len(texts), -1)


def timed(encode: Callable[..., Vectors], *arguments: Any, **options: Any) -> tuple[Vectors, float, float]:
    """The vectors, the seconds, and the seconds of CPU."""

    def clocks() -> tuple[float, float]:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before, vectors, after = clocks(), encode(*arguments, **options), clocks()
    return vectors, after[0] - before[0], after[1] - before[1]


def sample(path: Path, size: int) -> list[dict[str, Any]]:
    """Rows with distinct texts, since textem encodes a repeated text once."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = list({row["text"]: row for row in map(json.loads, lines)}.values())
    return random.Random(0).sample(rows, min(size, len(rows)))


def accuracy(vectors: Vectors, labels: list[str]) -> str:
    return f"{100 * cross_val_score(LogisticRegression(C=10), vectors, labels, cv=KFold(5)).mean():.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--model", action="append")
    parser.add_argument("--texts", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    sets = {"odd texts": [{"text": text} for text in ODD]}
    sets |= {f"{path.parent.name}/{path.name}": sample(path, args.texts) for path in args.files}
    print(
        "| Model | Texts | Mean cosine | Least | Seconds: textem, peer | CPU: textem, peer | Accuracy: textem, peer |"
    )
    print("| --- " * 7 + "|")
    for model in args.model or MODELS:
        peer = SentenceTransformer(model, device="cpu")
        peer.encode(["warm"])
        for name, rows in sets.items():
            texts, labels = [row["text"] for row in rows], [row.get("label") for row in rows]
            ours, our_time, our_cpu = timed(by_textem, model, texts, args.threads)
            theirs, their_time, their_cpu = timed(peer.encode, texts, normalize_embeddings=True)
            cosines = (ours * theirs).sum(axis=1)
            scores = [accuracy(vectors, list(map(str, labels))) for vectors in (ours, theirs) if None not in labels]
            print(
                f"| {Path(model).name} | {name} | {cosines.mean():.4f} | {cosines.min():.4f} "
                f"| {our_time:.2f}, {their_time:.2f} | {our_cpu:.2f}, {their_cpu:.2f} | {', '.join(scores)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
