#!/usr/bin/env python3
"""Time each job in Python and with its peer, and print a table for each interface: race_jobs.py TIMINGS.json

`cargo xtask bench --peers` writes that file, with the crates' and the command's times, and then runs this. A cell is
textem's time, and how many times faster that is than the peer. The command is timed as a whole process, so for it the
peer's time includes Python's start, its imports, and reading the input. A ~ marks a peer that was scaled
up from fewer documents or sweeps.
"""

import gzip
import json
import os
import subprocess
import sys
import time
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

from job_peers import Work, jobs

# For each interface, job and corpus.
Tables = dict[str, dict[str, dict[str, str]]]
WITHOUT_INPUT = ("load", "topics", "one text")


def fastest(work: Work) -> float:
    """The least time of up to five runs, stopping once they have taken half a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def read(path: Path) -> tuple[list[str], list[str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    return [row["text"] for row in rows], [row.get("label") or "" for row in rows]


def cell(seconds: float | None, peer: float | None, scaled: bool = False) -> str:
    def rounded(value: float) -> str:
        return f"{float(f'{value:.2g}'):,g}"

    if seconds is None:
        return ""
    size, unit = next(
        (size, unit) for size, unit in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if seconds >= size or size < 1e-3
    )
    own = f"{rounded(seconds / size)} {unit}"
    return own if peer is None else f"{own}, {'~' * scaled}{rounded(peer / seconds)}x"


def race(timings: dict[str, Any], start_up: float, tables: Tables) -> None:
    corpus, path = timings["case"]["name"], Path(timings["case"]["path"])
    (texts, labels), reading = read(path), fastest(lambda: read(path))
    peers: dict[str, tuple[float, bool]] = {}
    for job in jobs(timings["groups"], texts, labels, timings["case"]["topics"]):
        python, peer = job.python and fastest(job.python), job.peer and job.peer_scale * fastest(job.peer)
        before, scaled = peers.get(job.peer_after or "", (0.0, job.peer_scale > 1))
        if peer:
            peer += before
            peers[job.name] = peer, scaled
        tables["Python"][job.name][corpus] = cell(python, peer, scaled)
        print(f"{corpus}, {job.name}: {cell(python, None)} in Python, {cell(peer, None)} for the peer", file=sys.stderr)
    for timing in timings["jobs"]:
        name = timing["job"]
        peer, scaled = peers.get(name, (None, False))
        tables["Crate"][name][corpus] = cell(timing["library"], peer, scaled)
        if peer:
            peer += start_up + (0 if name.endswith(WITHOUT_INPUT) else reading)
        tables["Command"][name][corpus] = cell(timing["command"], peer, scaled)


def main(file: str) -> None:
    warnings.simplefilter("ignore")
    os.environ["PYTHONWARNINGS"] = "ignore"
    imports = [sys.executable, "-c", "import sklearn.feature_extraction.text"]
    start_up, cases = fastest(lambda: subprocess.run(imports, check=True)), json.loads(Path(file).read_text())
    tables: Tables = {interface: defaultdict(dict) for interface in ("Command", "Crate", "Python")}
    for timings in cases:
        race(timings, start_up, tables)
    corpora = [timings["case"]["name"] for timings in cases]
    for interface, rows in tables.items():
        print(f"\n| {interface} | {' | '.join(corpora)} |\n{'| --- ' * (1 + len(corpora))}|")
        for job in filter(lambda job: any(rows[job].values()), tables["Command"]):  # noqa: B023
            print(f"| {job} | {' | '.join(rows[job].get(corpus, '') for corpus in corpora)} |")


if __name__ == "__main__":
    main(sys.argv[1])
