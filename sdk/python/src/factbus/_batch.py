"""Gathers publishes into POST /batch, which on AWS is one request's price."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from ._errors import Error
from ._http import Http
from .wire import BatchResponse, Fact

SIZE = 100


class Batcher:
    """One batch is under way at a time, and the next has all that came meanwhile."""

    def __init__(self, http: Http, spawn: Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]) -> None:
        self._http, self._spawn = http, spawn
        self._queue: deque[tuple[object, asyncio.Future[Fact | None]]] = deque()
        self._sending: asyncio.Task[None] | None = None

    async def publish(self, body: object) -> Fact | None:
        """Returns None if it did not get through. Sent alone, it then gets its own retries and its own error."""
        answer: asyncio.Future[Fact | None] = asyncio.get_running_loop().create_future()
        self._queue.append((body, answer))
        if not self._sending or self._sending.done():
            self._sending = self._spawn(self._send())
        return await answer

    async def _send(self) -> None:
        while self._queue:
            taken = [self._queue.popleft() for _ in range(min(SIZE, len(self._queue)))]
            facts: list[Fact | None] = [None] * len(taken)
            with suppress(Error, ValueError):
                requests = [{"path": "/facts", "body": body} for body, _ in taken]
                said: BatchResponse = await self._http.call("POST", "/batch", {"requests": requests})
                facts = [one["body"] if one["status"] < 400 else None for one in said["responses"]]
            for (_, answer), fact in zip(taken, facts, strict=True):
                if not answer.done():
                    answer.set_result(fact)
