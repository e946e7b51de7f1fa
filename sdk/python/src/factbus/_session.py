"""What a bus's users share within one event loop: its connections, and one claw for all that they publish."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from ._caller import Caller
from ._http import Http


class Session:
    def __init__(self, http: Http) -> None:
        self.http = http
        self._caller: Caller | None = None
        self._joining = asyncio.Lock()
        self._aside: set[asyncio.Task[Any]] = set()
        self._closing = asyncio.Event()
        self.life = asyncio.create_task(self._live())

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Runs something aside, until the session closes at the latest."""
        task = asyncio.create_task(work)
        self._aside.add(task)
        task.add_done_callback(self._aside.discard)
        return task

    async def caller(self) -> Caller:
        if not self._caller or self._caller.refused:
            async with self._joining:
                if not self._caller or self._caller.refused:
                    self._caller = await Caller.join(self.http, self.spawn)
        return self._caller

    async def close(self) -> None:
        self._closing.set()
        await self.life

    async def _live(self) -> None:
        """asyncio.run cancels this at its end, so a program need close nothing."""
        try:
            await self._closing.wait()
        finally:
            for task in self._aside:
                task.cancel()
            await asyncio.gather(*self._aside, return_exceptions=True)
            if self._caller:
                await self._caller.claw.leave()
            await self.http.client.aclose()
