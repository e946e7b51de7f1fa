"""The claw that publishes a program's tasks, and hears of their ends."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine
from typing import Any, Self

from . import _long as long
from ._batch import Batcher
from ._claw import Claw
from ._endings import Ending, Endings, has_ended
from ._errors import Error
from ._http import Http, fact_path
from ._payload import Payload
from ._socket import Frame, Socket
from .wire import Draft, Fact

Spawn = Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]


class Caller:
    def __init__(self, claw: Claw, spawn: Spawn) -> None:
        self.claw, self._spawn = claw, spawn
        self.refused: Error | None = None
        self._endings = Endings()
        self._batcher = Batcher(claw.http, spawn)
        self._stamp = self._gaps = 0

    @classmethod
    async def join(cls, http: Http, spawn: Spawn) -> Self:
        # Any claw hears of its own facts, and this filter adds none.
        claw = await Claw.register(
            http,
            {
                "name": f"python {os.getpid()}",
                "self_paced": True,
                "fact_type_patterns": ["factbus.nothing"],
                "semantic_kinds": ["signal"],
            },
        )
        caller = cls(claw, spawn)
        spawn(caller._listen(await claw.listen(lambda: {"action": "subscribe", "omit_zero": True}, caller._hear)))
        return caller

    async def publish(self, http: Http, draft: Draft, payload: Payload, *, brief: bool = False, batched: bool = False) -> Fact:
        # The bus knows a resend by its time, so two equal drafts must not share one.
        self._stamp = max(self._stamp + 1, time.time_ns() // 1000)
        signature = {"created_at": self._stamp / 1e6, "source_claw_id": self.claw.id, "token": self.claw.token}

        async def write(whole: Draft) -> Fact:
            body = signature | whole
            fact: Fact | None = await self._batcher.publish(body) if batched else None
            return fact or await self.claw.write(http, "/facts", body, brief=brief)

        return await long.send(http, draft, payload, write)

    async def submit(self, http: Http, draft: Draft, payload: Payload, *, batched: bool = False) -> tuple[str, Ending | None]:
        """Publishes a task. There is no Ending if another claw had its idempotency key first, and so hears of it."""
        gaps = self._gaps
        with self._endings.expecting():
            fact = await self.publish(http, draft, payload, brief=True, batched=batched)
            if self.refused or not (has_ended(fact) or self.claw.id == (fact.get("replayed_by") or fact["source_claw_id"])):
                return fact["fact_id"], None
            ending = self._endings.follow(fact)
        if gaps != self._gaps:
            self._spawn(self._read_again(fact["fact_id"]))
        return fact["fact_id"], ending

    async def _listen(self, socket: Socket) -> None:
        try:
            await socket.keep()
        except Error as error:
            self.refused = error
        finally:
            self._endings.give_up()

    def _hear(self, event: Frame) -> None:
        if event["event_type"] == "reconnected":
            self._gaps += 1
            for fact_id in self._endings.awaited():
                self._spawn(self._read_again(fact_id))
        elif "fact" in event:
            self._endings.hear(event["fact"])

    async def _read_again(self, fact_id: str) -> None:
        try:
            self._endings.hear(await self.claw.http.tireless().get(fact_path(fact_id)))
        except Error:
            self._endings.give_up(fact_id)
