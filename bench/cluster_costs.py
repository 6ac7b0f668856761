#!/usr/bin/env python3
"""Measures what a fit on Dask costs: the bytes that move, and the CPU seconds of each step.

    bench/cluster_costs.py reviews.jsonl --topics 100 --repeat 8

The file has `text` on each line, and with no --topics, `label` too. The cluster is local: two worker processes of one
thread, with a partition each. The fit is then repeated on one machine, and the two files are compared.
"""

import argparse
import collections
import json
import pickle
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dask.bag
from distributed import Client, LocalCluster
from sklearn.base import clone

import textem.dask
from textem._cluster import Cluster

WORKERS = 2


def read(path: Path, repeat: int) -> list[tuple[str, str | None]]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    return [(row["text"], row.get("label")) for row in rows] * repeat


def part(number: int, path: Path, repeat: int) -> list[tuple[str, str | None]]:
    rows = read(path, repeat)
    return rows[number * len(rows) // WORKERS : (number + 1) * len(rows) // WORKERS]


def received(dask_worker: Any) -> list[tuple[str, int]]:
    """The keys that a worker has fetched from the others, with their sizes."""
    return [item for transfer in dask_worker.transfer_incoming_log for item in transfer["keys"].items()]


def measured(step: Callable[..., object], client: Any, counts: set[object]) -> Callable[..., object]:
    """A step of `Cluster` that prints its costs, and adds the keys of the partitions' counts and state to `counts`."""

    def run(cluster: Any, *arguments: object) -> object:
        before, started = sum(client.run(time.process_time).values()), time.perf_counter()
        result = step(cluster, *arguments)
        wall, cpu = time.perf_counter() - started, sum(client.run(time.process_time).values()) - before
        sent, back = len(pickle.dumps(arguments)), len(pickle.dumps(result))
        print(f"{step.__name__:7} {sent:11,} {back:11,} {cpu:12.2f} {time.process_time():11.2f} {wall:7.2f}")
        counts.update(future.key for future in cluster._counts + cluster._states)
        return result

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--topics", type=int, help="fit so many topics, and not a classifier")
    parser.add_argument("--repeat", type=int, default=1, help="use each document so many times")
    parser.add_argument("--max-words", type=int, default=100_000)
    args = parser.parse_args()
    estimator = textem.LDA(args.topics) if args.topics else textem.NaiveBayes()
    estimator.set_params(max_words=args.max_words, n_jobs=1)

    local = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": None}
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    cluster = LocalCluster(n_workers=WORKERS, threads_per_worker=1, scheduler_kwargs=scheduler, **local)
    with cluster, Client(cluster) as client:
        documents, moved = set[object](), collections.Counter[str]()
        for name in ("survey", "count", "select", "expect"):
            setattr(Cluster, name, measured(getattr(Cluster, name), client, documents))
        print("step     bytes sent  bytes back  worker CPU s  own CPU sum  wall s")
        bag = dask.bag.from_sequence(range(WORKERS), partition_size=1).map(part, args.corpus, args.repeat).flatten()
        model = textem.dask.fit(clone(estimator), bag)
        for transfers in client.run(received).values():
            for key, size in transfers:
                moved["documents or their state" if key in documents else str(key).split("-")[0]] += size
        print("bytes between the workers, by task:", dict(moved))

    texts, labels = zip(*read(args.corpus, args.repeat), strict=True)
    started = time.process_time()
    estimator.fit(texts, labels)
    print(f"{len(texts):,} documents, {len(model.words_):,} words; alone, {time.process_time() - started:.1f} CPU s")
    print("same bytes:", pickle.dumps(model._model) == pickle.dumps(estimator._model))


if __name__ == "__main__":
    main()
