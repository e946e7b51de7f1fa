"""Keeps a claim, and carries its progress and its stream."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from ._errors import Error
from ._payload import shorten
from .wire import Chunk, Receipt

PIECE = 2000  # characters of text in a chunk, and bytes in a line of progress
LOAD = 24_000  # bytes that a renewal carries, so that it fits a frame
LINES = 100  # that wait for a renewal, if there is no stream to keep them all


class Renewal:
    """It runs on a timer, so a short task costs it no coroutine. Each renewal is a write, so what a handler tells is gathered."""

    def __init__(
        self, renew: Callable[[dict[str, Any]], Awaitable[Receipt]], every: float, streams: bool, on_lost: Callable[[str], None]
    ):
        self._renew, self._every, self._streams, self._on_lost = renew, every, streams, on_lost
        self._loop = asyncio.get_running_loop()
        self._outbox: deque[Chunk] = deque(maxlen=None if streams else LINES)
        self._sequence = 0
        self._turn = self._loop.time() + (0 if streams else 1)  # when chunks may next be sent
        self._timer = self._loop.call_later(every, self._wake)
        self._sending: asyncio.Task[None] | None = None
        self._over = False

    def add_line(self, line: str) -> None:
        if line:
            self._add({"progress": shorten(line, PIECE)})

    def add_text(self, text: str) -> None:
        if not self._streams:
            return
        text = text.encode(errors="replace").decode()
        if self._outbox and 0 < len(self._outbox[-1].get("text", "")) <= PIECE - len(text):
            self._outbox[-1]["text"] += text
            return
        for start in range(0, len(text), PIECE):
            self._add({"text": text[start : start + PIECE]})

    async def flush(self) -> None:
        """Sends what is left, since the bus takes nothing after the attempt's end."""
        while not self._over and (self._outbox or self._sending):
            self._wake()
            assert self._sending
            await asyncio.wait([self._sending])

    def stop(self) -> None:
        self._over = True
        self._timer.cancel()
        if self._sending:
            self._sending.cancel()

    def _add(self, chunk: Chunk) -> None:
        if not self._over:
            self._outbox.append(chunk)
            if len(self._outbox) == 1 and not self._sending:
                self._schedule()

    def _schedule(self) -> None:
        self._timer.cancel()
        due = self._loop.time() + self._every
        self._timer = self._loop.call_at(min(due, self._turn) if self._outbox else due, self._wake)

    def _wake(self) -> None:
        self._sending = self._sending or self._loop.create_task(self._send())

    async def _send(self) -> None:
        try:
            await self._renew(self._take())
        except Error as error:
            if error.code != "internal":
                self._over = True
                self._on_lost(f"the claim is over: {error}")
                return
        finally:
            self._sending = None
        self._schedule()

    def _take(self) -> dict[str, Any]:
        chunks, load = list[Chunk](), 0
        while self._outbox and load < LOAD - 4 * PIECE:
            chunks.append(chunk := self._outbox.popleft())
            load += len((chunk.get("text") or chunk["progress"]).encode()) + 16
        if not chunks:
            return {}
        self._sequence += 1
        self._turn = self._loop.time() + (0 if self._outbox else 0.1 if self._streams else 1)  # a backlog does not wait
        return {"chunks": chunks, "sequence": self._sequence}
