#!/usr/bin/env python3
"""Run the comparisons on public corpora, and print their Markdown tables: public_tables.py DATA_DIR

Each folder in DATA_DIR that holds train.dat.gz is raced for topics, and each that holds peers.json for accuracy from
few labels. MALLET takes part if `mallet` is on PATH.
"""

import argparse
import contextlib
import shutil
import sys
from pathlib import Path

import numpy as np
from few_labels import BUDGETS, compare
from race_topics import race
from score_topics import Judge


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def topic_table(folders: list[Path], topics: list[int], seeds: int) -> list[str]:
    tools = ["textem", "tomotopy", *(["mallet"] if shutil.which("mallet") else [])]
    lines = [row("Corpus", "K", *tools, "Speed"), row(*["---"] * (len(tools) + 3))]
    for judge in map(Judge, folders):
        for k in topics:
            results = [race(judge, k, tool, seeds) for tool in tools]
            cells = [f"{seconds:.3g} s / {score.perplexity:.0f} / {score.npmi:.3f}" for seconds, score in results]
            speed = min(seconds for seconds, _ in results[1:]) / results[0][0]
            lines.append(row(judge.folder.name, k, *cells, f"{speed:.0f}x"))
    return lines


def label_table(folders: list[Path]) -> list[str]:
    cells = compare(folders)
    lines = [row("Set", *BUDGETS), row(*["---"] * (len(BUDGETS) + 1))]
    for name in (folder.name for folder in folders):
        lines.append(row(name, *(f"{cells[name, b].textem:.1f} / {cells[name, b].best_peer:.1f}" for b in BUDGETS)))
    for field, digits in (("textem", 1), ("best_peer", 1), ("textbook_em", 1), ("calibration_error", 3)):
        means = (np.mean([getattr(cells[folder.name, b], field) for folder in folders]) for b in BUDGETS)
        lines.append(row(f"Mean: {field.replace('_', ' ')}", *(f"{mean:.{digits}f}" for mean in means)))
    return lines


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--topics", type=int, nargs="+", default=[50, 200])
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    counted, labeled = (sorted(f.parent for f in args.data.glob(f"*/{n}")) for n in ("train.dat.gz", "peers.json"))
    with contextlib.redirect_stdout(sys.stderr):
        tables = [topic_table(counted, args.topics, args.seeds), label_table(labeled) if labeled else []]
    print(*("\n".join(table) for table in tables), sep="\n\n")
