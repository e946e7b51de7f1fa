"""Bounds the handlers that run. The bus frees a slot as soon as a claim is over, when its handler may not have returned yet."""

import asyncio

from ._job import Job


class Slots:
    def __init__(self, count: int) -> None:
        self._count = count
        self._taken: set[Job] = set()
        self._freed = asyncio.Event()

    async def enter(self, job: Job) -> None:
        # A job in a borrowed slot is sure to find more handlers than slots, so it waits only for those that have been stopped.
        while (sum(bool(other.scope.stopped) for other in self._taken) if job.borrowed else len(self._taken)) >= self._count:
            self._freed.clear()
            await self._freed.wait()
        self._taken.add(job)

    def leave(self, job: Job) -> None:
        if job.thread and not job.thread.done():
            job.thread.add_done_callback(lambda _: self.leave(job))
        else:
            self._taken.discard(job)
            self._freed.set()
