"""A fit's steps as Dask tasks. Each task is a pure function of bytes, so Dask can run again whatever a worker loses."""

# Older versions of Dask cannot evaluate `Future[Any]`.
from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from operator import getitem
from typing import Any

import dask.config
from distributed import Client, Future

from . import _textem

FAN_IN = 4
"""The most results that one task merges."""


class Cluster:
    """The partitions of a corpus on a Dask cluster. The native fit calls these methods."""

    def __init__(self, client: Client, texts: list[Future[Any]]) -> None:
        self._client = client
        self._texts = texts
        self.marks: list[int] = []
        """For a classifier, the mark of each text."""
        self._counts: list[Future[Any]] = []
        self._states: list[Future[Any]] = []

    def survey(self, request: bytes) -> bytes:
        shared, workers = self._share(request), self._holders(self._texts)
        surveys = [
            self._submit(worker, _textem.survey_part, shared, part, texts)
            for part, (worker, texts) in enumerate(zip(workers, self._texts, strict=True))
        ]
        return bytes(self._merged(None, _merge_surveys, surveys).result())

    def count(self, plan: bytes) -> int:
        shared, empty = self._share(plan), []
        for part, (worker, texts) in enumerate(zip(self._holders(self._texts), self._texts, strict=True)):
            result = self._submit(worker, _textem.count_part, shared, part, texts)
            self._counts.append(self._submit(worker, getitem, result, 0))
            empty.append(self._submit(worker, getitem, result, 1))
        self._texts = []
        return sum(self._client.gather(empty))

    def expect(self, name: str, method: bytes, epoch: int) -> bytes:
        shared, merge = self._share(method), partial(_merge_statistics, name)
        before: Sequence[Any] = self._states if epoch > 0 else [b""] * len(self._counts)
        statistics, self._states = defaultdict(list), []
        for worker, counts, state in zip(self._holders(self._counts), self._counts, before, strict=True):
            result = self._submit(worker, _textem.expect_part, name, shared, counts, state)
            statistics[worker].append(self._submit(worker, getitem, result, 0))
            self._states.append(self._submit(worker, getitem, result, 1))
        # Each worker adds up its own partitions first, so only one table leaves it.
        sums = [self._merged(worker, merge, statistics.pop(worker)) for worker in list(statistics)]
        return bytes(self._merged(None, merge, sums).result())

    def select(self, wanted: list[tuple[int, list[int]]]) -> list[bytes]:
        workers = self._holders(self._counts)
        tasks = [
            self._submit(workers[part], _textem.select_documents, self._counts[part], rows) for part, rows in wanted
        ]
        return list(self._client.gather(tasks))

    def _holders(self, parts: list[Future[Any]]) -> list[str | None]:
        """The worker that has each part. A part that is being made again has none."""
        holders = self._client.who_has(parts)
        return [min(holders.get(part.key, ()), default=None) for part in parts]

    def _submit(self, worker: str | None, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """A task that runs on `worker` for as long as that lives, so that the model comes to the documents."""
        place = {"workers": worker, "allow_other_workers": True} if worker else {}
        return self._client.submit(function, *arguments, pure=False, **place)

    def _share(self, message: bytes) -> Future[Any]:
        """A message as a task's result. Unlike scattered data, that survives the loss of its worker."""
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": 1 << 62}):
            return self._submit(None, bytes, message)

    def _merged(self, worker: str | None, merge: Callable[..., bytes], parts: list[Future[Any]]) -> Future[Any]:
        while len(parts) > 1:
            groups = [parts[start : start + FAN_IN] for start in range(0, len(parts), FAN_IN)]
            parts = [self._submit(worker, merge, *group) if len(group) > 1 else group[0] for group in groups]
        return parts[0]


def _merge_surveys(*surveys: bytes) -> bytes:
    return _textem.merge_surveys(surveys)


def _merge_statistics(name: str, *statistics: bytes) -> bytes:
    return _textem.merge_statistics(name, statistics)
