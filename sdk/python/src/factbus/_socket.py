"""A WebSocket that carries events and writes, and reconnects for as long as it takes."""

import asyncio
import itertools
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException

from ._errors import Error
from ._http import Http, log, refusal
from ._payload import from_json, to_json

Frame = dict[str, Any]
MAX_FRAME = 32_000  # API Gateway closes a socket that is sent more
PATIENCE = 30  # seconds for a connection or an answer, and between heartbeats


class Socket:
    """`greeting` gives each connection's first command. If `on_event` returns an awaitable, reading waits for it."""

    def __init__(
        self, http: Http, claw_id: str, greeting: Callable[[], Frame], on_event: Callable[[Frame], Awaitable[None] | None]
    ):
        self._http, self._claw_id, self._greeting, self._on_event = http, claw_id, greeting, on_event
        self._connection: ClientConnection | None = None
        self._takes_calls = False
        self._calls: dict[int, asyncio.Future[Frame | None]] = {}
        self._ids = itertools.count(1)

    async def open(self) -> None:
        """Returns once no later event can be missed. Call `keep` next."""
        await self._http.retry(self._dial)

    async def keep(self) -> None:
        """Reads until it is cancelled or the bus refuses the claw. After a gap it gives an event of its own, "reconnected"."""
        while True:
            try:
                await self._relay()
            except (Error, OSError, WebSocketException) as error:
                log.warning("the socket was lost: %s", error)
            await asyncio.sleep(0.05)  # so that a bus which hangs up at once is not hammered
            await self._http.tireless().retry(self._dial)
            if taken := self._on_event({"event_type": "reconnected"}):
                await taken

    async def tell(self, command: Frame) -> None:
        """Needs no second try, since the next connection's greeting does the same."""
        if self._connection:
            with suppress(WebSocketException):
                await self._connection.send(to_json(command), text=True)

    async def call(self, path: str, body: object, brief: bool) -> Frame | None:
        """Returns a write's answer, or None if it must go by HTTP."""
        number = next(self._ids)
        text = to_json({"action": "call", "id": number, "path": path, "omit_zero": brief, "body": body})
        if not self._connection or not self._takes_calls or len(text) > MAX_FRAME:
            return None
        answer = self._calls[number] = asyncio.Future[Frame | None]()
        try:
            await self._connection.send(text, text=True)
            return await answer
        except WebSocketException:
            return None
        finally:
            del self._calls[number]

    async def _dial(self) -> None:
        url, connection = f"ws{self._http.url.removeprefix('http')}/ws/{self._claw_id}", None
        try:
            async with asyncio.timeout(PATIENCE):
                connection = await connect(url, additional_headers=self._http.headers, compression=None, close_timeout=1)
                await connection.send(to_json(self._greeting()), text=True)
                while "status" not in (frame := await self._read(connection)):  # on AWS an event can overtake the reply
                    if "message" in frame:
                        raise ConnectionError(f"a gateway before it said: {frame['message']}")
            self._connection, self._takes_calls, connection = connection, frame.get("takes_calls", False), None
        except InvalidStatus as error:
            raise refusal(self._http.url, error.response.status_code, error.response.body or b"") from None
        except (OSError, EOFError, WebSocketException) as error:
            raise self._http.away(error) from error
        finally:
            if connection:
                await connection.close()

    async def _relay(self) -> None:
        assert self._connection
        connection, beating = self._connection, asyncio.create_task(self._beat())
        try:
            while True:
                await self._read(connection)
        finally:
            self._connection = None
            beating.cancel()
            self._drop_calls()
            await connection.close()

    async def _read(self, connection: ClientConnection) -> Frame:
        frame: Frame = from_json(await connection.recv(decode=False))
        if "event_type" in frame:
            if taken := self._on_event(frame):
                await taken
        elif "answer_to" in frame:
            if (answer := self._calls.get(frame["answer_to"])) and not answer.done():
                answer.set_result(frame)
        elif "code" in frame:
            raise Error(frame["code"], frame["error"])
        elif "message" in frame:  # a gateway does not say which frame it dropped
            self._drop_calls()
        return frame

    def _drop_calls(self, before: float = math.inf) -> None:
        for number, answer in self._calls.items():
            if number < before and not answer.done():
                answer.set_result(None)

    async def _beat(self) -> None:
        """Also gives up on each call that has gone a whole beat unanswered, which spares a call a timer of its own."""
        while True:
            mark = next(self._ids)
            await asyncio.sleep(PATIENCE)
            self._drop_calls(before=mark)
            await self.tell({"action": "heartbeat"})
