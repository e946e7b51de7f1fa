"""The calls on facts, events, votes and files."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NotRequired, TypedDict, Unpack, cast

from . import _files as files
from . import _long as long
from ._asking import Asking
from ._http import fact_path
from ._payload import Message, encode
from ._socket import Frame, Socket
from .wire import Draft, Fact, File, Filter, Receipt


class Event(TypedDict):
    """A change of a fact. The type "reconnected" is the client's own, and says that some may have been missed."""

    event_type: str
    timestamp: NotRequired[float]
    fact: NotRequired[Fact]
    claw_id: NotRequired[str]
    detail: NotRequired[Any]


class Client(Asking):
    """All that both a bus and a task can do."""

    async def publish(self, payload: object, /, **draft: Unpack[Draft]) -> Fact:
        """Publishes any fact, by the protocol's fields: `publish("It is up", fact_type="site.status", mode="broadcast")`."""
        scope = self._scope
        if "ttl_seconds" in draft:
            draft["firm_ttl"] = True
        return await (await scope.session.caller()).publish(scope.http, scope.child(draft), encode(payload))

    async def get(self, fact_id: str) -> Message:
        """Reads a fact as it is now, with all of its payload."""
        http = self._scope.http
        return await long.whole(http, await http.get(fact_path(fact_id)))

    async def query(self, /, **where: str | float | bool) -> AsyncGenerator[Fact]:
        """Yields facts, newest first, by the parameters of GET /facts, such as `fact_type` and `state`."""
        async for fact in self._scope.http.pages("/facts", where):
            yield fact

    @asynccontextmanager
    async def watch(self, **where: Unpack[Filter]) -> AsyncIterator[AsyncGenerator[Event]]:
        """Gives the events that pass a filter, from the moment that the `async with` is entered."""
        queue: asyncio.Queue[Frame] = asyncio.Queue(1024)

        async def hear(event: Frame) -> None:
            if "fact" in event or event["event_type"] == "reconnected":  # a watcher hears of every claw too
                await queue.put(event)

        socket = Socket(self._scope.http, "watch", lambda: {"action": "subscribe", "filter": where}, hear)
        await socket.open()
        keeping = asyncio.create_task(socket.keep())

        async def events() -> AsyncGenerator[Event]:
            while True:
                taking = asyncio.create_task(queue.get())
                try:
                    await asyncio.wait([taking, keeping], return_when=asyncio.FIRST_COMPLETED)
                finally:
                    taking.cancel()
                yield cast(Event, taking.result() if taking.done() else keeping.result())

        try:
            await asyncio.sleep(0)  # once it has started, `keeping` closes the socket
            yield events()
        finally:
            keeping.cancel()
            await asyncio.gather(keeping, return_exceptions=True)

    async def corroborate(self, fact_id: str) -> Receipt:
        """Vouches for another claw's fact."""
        return await self._vote(fact_path(fact_id, "/corroborate"))

    async def contradict(self, fact_id: str) -> Receipt:
        """Disputes another claw's fact."""
        return await self._vote(fact_path(fact_id, "/contradict"))

    async def inbox(self) -> list[Fact]:
        """Lists the open questions, newest first."""
        return [fact async for fact in self.query(fact_type="factbus.question", state="published")]

    async def answer(self, question_id: str, answer: str, *, by: str = "") -> Receipt:
        """Answers a question. It is sent once."""
        return cast(Receipt, await self._scope.http.call("POST", fact_path(question_id, "/answer"), {"answer": answer, "by": by}))

    async def upload(self, source: files.Source, name: str | None = None, media_type: str | None = None) -> File:
        """Stores a path, bytes or an open file. Unless a fact names it, it goes after a day."""
        return await files.upload(self._scope.http, source, name, media_type)

    async def download(self, file: File, to: files.Target) -> None:
        """Writes a fact's file to a path or an open file, and checks its hash."""
        await files.download(self._scope.http, file, to)

    async def read(self, file: File) -> bytes:
        """Downloads a fact's file into memory."""
        return await files.read(self._scope.http, file)

    async def _vote(self, path: str) -> Receipt:
        claw = (await self._scope.session.caller()).claw
        return cast(Receipt, await claw.write(self._scope.http, path, claw.credentials))
