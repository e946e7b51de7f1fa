"""On whose behalf a call is made: a program's, or that of one attempt at a task."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

from ._errors import Error
from ._http import Http, fact_path
from ._session import Session
from .wire import Draft

BRIEF_WAIT = 0.05  # is not worth telling the bus of, since that takes writes


@dataclass
class Scope:
    session: Session
    task_id: str = ""
    attempt: int = 0
    stopped: str = ""  # why the attempt was stopped, if it was. Its subtasks then stand, for the next attempt to find

    @cached_property
    def http(self) -> Http:
        return self.session.http.tireless(self.task_id) if self.task_id else self.session.http

    def child(self, draft: Draft) -> Draft:
        """Makes a draft the task's child, which the bus replays in a later attempt."""
        if not self.task_id or "parent_fact_id" in draft:
            return draft
        return {**draft, "parent_fact_id": self.task_id, "parent_attempt": self.attempt}

    @contextmanager
    def waiting_for(self, fact_id: str) -> Iterator[None]:
        """Tells the bus that the task waits, which frees its slot."""
        if not self.task_id:
            yield
            return
        telling: list[asyncio.Task[None]] = []
        timer = asyncio.get_running_loop().call_later(BRIEF_WAIT, lambda: telling.append(self.session.spawn(self._tell(fact_id))))
        try:
            yield
        except (asyncio.CancelledError, GeneratorExit):
            # The bus sees a fact's end for itself, and an attempt that is being stopped should be parked.
            if telling and not self.stopped:
                self.session.spawn(self._tell(fact_id, stop=True))
            raise
        finally:
            timer.cancel()
            for task in telling:
                task.cancel()

    async def _tell(self, fact_id: str, *, stop: bool = False) -> None:
        with suppress(Error):  # the claim is over, which the renewal will learn
            while True:
                try:
                    await self.http.post(
                        fact_path(self.task_id, "/wait"), {"attempt": self.attempt, "for": fact_id, "stop": stop}
                    )
                    return
                except Error as error:
                    if error.code != "no_slot":  # the bus keeps only so many waits of one task
                        raise
                await asyncio.sleep(5)
