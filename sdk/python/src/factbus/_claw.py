"""A registered agent, and its writes."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self

from ._errors import Error
from ._http import Http, log
from ._socket import Frame, Socket
from .wire import Connection, ConnectRequest

LAST_CHANCE = 5  # seconds for a write on the way out, when the bus may not be there to take it


class Claw:
    def __init__(self, http: Http, connection: Connection) -> None:
        self.http, self.id, self.token = http, connection["claw_id"], connection["token"]
        self.credentials = {"claw_id": self.id, "token": self.token}
        self._socket: Socket | None = None

    @classmethod
    async def register(cls, http: Http, request: ConnectRequest) -> Self:
        connection: Connection = await http.post("/claws/connect", request)
        if connection["state"] == "isolated":
            log.warning("claw %s is isolated, and can do nothing until it is restored", connection["claw_id"])
        return cls(http, connection)

    async def listen(self, greeting: Callable[[], Frame], on_event: Callable[[Frame], Awaitable[None] | None]) -> Socket:
        self._socket = Socket(self.http, self.id, greeting, on_event)
        await self._socket.open()
        return self._socket

    async def write(self, http: Http, path: str, body: object, *, brief: bool = False) -> Any:
        """Sends a write that is safe to repeat: first by the socket, and then by HTTP. A brief answer lacks its empty fields."""
        if self._socket and (answer := await self._socket.call(path, body, brief)):
            if answer["status_code"] < 400:
                return answer["body"]
            error = Error(answer["body"]["code"], answer["body"]["error"])
            if not error.temporary:
                raise error
            await asyncio.sleep(answer.get("retry_after_seconds", 0))
        return await http.post(path, body)

    async def leave(self) -> None:
        """Hands back what the claw holds. If this is lost, its claims lapse and it retires by itself."""
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(LAST_CHANCE):
                await self.http.post(f"/claws/{self.id}/disconnect", self.credentials)
