#!/usr/bin/env python3
"""Make a count corpus for race_topics.py: make_bow.py OUT_DIR TEXTS.jsonl.gz... [--longest N]

`textem`, from PATH, tokenizes the texts as it does for topics and keeps words found in five documents or more.
A random tenth of the documents becomes the test part.
"""

import argparse
import gzip
import json
import random
import subprocess
import tempfile
from pathlib import Path


def read_texts(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def make_bow(folder: Path, texts: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as tmp:
        Path(tmp, "texts.json").write_text(json.dumps(texts))
        pruning = ["--drop-function-words", "--drop-numbers", "--min-documents", "5", "--max-share", "0.5"]
        export = ["textem", "corpus", "export", f"{tmp}/texts.json", "--to", "lda-c", "-o", f"{tmp}/all.dat"]
        subprocess.run([*export, *pruning, "--quiet"], check=True)
        (folder / "vocab.txt").write_text(Path(tmp, "all.dat.vocab").read_text())
        lines = [line for line in Path(tmp, "all.dat").read_text().splitlines(keepends=True) if line != "0\n"]
    random.Random(0).shuffle(lines)
    for name, part in (("test", lines[: len(lines) // 10]), ("train", lines[len(lines) // 10 :])):
        (folder / f"{name}.dat.gz").write_bytes(gzip.compress("".join(part).encode()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--longest", type=int, help="keep only the N longest texts")
    args = parser.parse_args()
    texts = [text for file in args.files for text in read_texts(file)]
    make_bow(args.folder, sorted(texts, key=len, reverse=True)[: args.longest])
