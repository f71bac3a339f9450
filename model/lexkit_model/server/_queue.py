"""Lookups wait in one queue, and those with the same filters are answered together."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lexkit_model.reverse import Answer, ReverseDictionary

BUSY = "The server is busy. Try again in a moment."

_BATCH = 8
_WORKERS = 2  # more would wait for the interpreter


class Busy(Exception):
    """The queue is full."""


class FilterValues(NamedTuple):
    pos: str | None
    pattern: str | None
    length: str | None
    label: tuple[str, ...] | None


class Kind(NamedTuple):
    """What the lookups of a batch share."""

    run: ReverseDictionary
    by: Literal["meaning", "spelling", "frequency"]
    k: int
    filters: FilterValues
    details: bool = True
    rerank: bool = True


@dataclass(eq=False)
class _Job:
    kind: Kind
    query: str
    answers: asyncio.Future[list[Answer]]
    taken: bool = False


class Queue:
    """At most `limit` lookups wait or run."""

    def __init__(self, limit: int) -> None:
        self.limit, self.jobs = limit, list[_Job]()
        self._threads = ThreadPoolExecutor(_WORKERS)
        self._workers: list[asyncio.Task[None]] = []

    async def lookup(self, kind: Kind, query: str) -> list[Answer]:
        if len(self.jobs) >= self.limit:
            raise Busy
        self.jobs.append(job := _Job(kind, query, asyncio.get_running_loop().create_future()))
        self._workers = [worker for worker in self._workers if not worker.done()]
        if len(self._workers) < _WORKERS:
            self._workers.append(asyncio.create_task(self._work()))
        return await asyncio.shield(job.answers)

    async def _work(self) -> None:
        while waiting := [job for job in self.jobs if not job.taken]:
            kind = waiting[0].kind
            batch = [job for job in waiting if job.kind == kind][:_BATCH]
            for job in batch:
                job.taken = True
            try:
                work = self._threads.submit(_answer, kind, [job.query for job in batch])
                for job, answers in zip(batch, await asyncio.wrap_future(work), strict=True):
                    job.answers.set_result(answers)
            except Exception as error:
                for job in batch:
                    job.answers.set_exception(error)
            self.jobs = [job for job in self.jobs if job not in batch]


def _answer(kind: Kind, queries: Sequence[str]) -> list[list[Answer]]:
    run, by, k, filters, details, rerank = kind
    if by == "meaning":
        return run.lookup(queries, k, details=details, rerank=rerank, **filters._asdict())
    if by == "spelling":
        return [run.spelt_like(filters.pattern or "", k)] * len(queries)
    if not any(filters):  # nothing was asked
        return [[]] * len(queries)
    return [run.commonest(k, **filters._asdict())] * len(queries)
