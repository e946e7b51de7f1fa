"""One claim, from its assignment to the report."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from . import _long as long
from ._claw import Claw
from ._errors import Error, Failure
from ._http import fact_path, log
from ._payload import Payload, encode, shorten
from ._renewal import Renewal
from ._scope import Scope
from ._session import Session
from ._task import Task
from .wire import Assignment, Draft, Receipt


@dataclass(frozen=True)
class Offer:
    """A handler, and the terms on which it works."""

    capability: str
    description: str
    handler: Callable[["Job"], Awaitable[object]]
    input_type: Any
    concurrency: int
    lease: float
    timeout: float | None


class Job:
    def __init__(self, offer: Offer, session: Session, claw: Claw, assignment: Assignment) -> None:
        fact = assignment["fact"]
        self.offer, self.borrowed = offer, assignment.get("borrowed", False)
        self.scope = Scope(session, fact["fact_id"], fact["attempt"])
        self.renewal = Renewal(lambda told: self._write("/renew", told), offer.lease / 3, fact.get("stream", False), self.stop)
        self.task: Task[Any] = Task(self.scope, fact, self.renewal)
        self.thread: asyncio.Future[Any] | None = None  # a blocking handler's, which may outlast a stop
        self._claw = claw
        self._working: asyncio.Task[Any] | None = None
        self._timed_out = False

    def stop(self, why: str) -> None:
        """Cancels the handler. A report that is under way goes on."""
        if not self.scope.stopped:
            self.scope.stopped = why
            if self._working:
                self._working.cancel()

    async def handle(self, turn: Callable[["Job"], Awaitable[None]]) -> Payload | BaseException | None:
        """Waits for its turn, and runs the handler. It returns the result, or the failure, or None if it was stopped."""
        if self.scope.stopped:
            return None
        working = self._working = asyncio.current_task()
        assert working
        clock = None
        try:
            await turn(self)
            if self.offer.timeout:
                clock = asyncio.create_task(self._time(self.offer.timeout))
            await self.task._gather(self.offer.input_type)
            return encode(await self.offer.handler(self))
        except (Exception, asyncio.CancelledError) as error:
            if self._timed_out:
                return TimeoutError(self.scope.stopped)
            if working.cancelling() and not self.scope.stopped and isinstance(error, asyncio.CancelledError):
                raise  # the loop is closing
            return None if self.scope.stopped else error
        finally:
            self._working = None
            if self.scope.stopped:
                working.uncancel()
            if clock:
                clock.cancel()

    async def resolve(self, payload: Payload, wants_next: bool) -> Receipt:
        async def write(result: Draft) -> Receipt:
            receipt: Receipt = await self._write(
                "/resolve", {"result_facts": [result], "next": wants_next, "usage": self.task._usage}
            )
            return receipt

        kind = shorten(self.task.fact["fact_type"], 249) + ".result"
        return await long.send(
            self.scope.http, {"fact_type": kind, "mode": "broadcast", "files": self.task._attached}, payload, write
        )

    async def fail(self, cause: BaseException) -> float:
        """Returns for how many seconds the worker must rest."""
        if isinstance(cause, Failure):
            log.info("task %s: %s: %s", self.task.id, cause.outcome, cause)
            said: dict[str, Any] = {"outcome": cause.outcome, "retry_after_seconds": cause.wait}
        else:
            log.warning("task %s failed", self.task.id, exc_info=cause)
            said = {}
        text = str(cause) if said else "".join(traceback.format_exception_only(cause)).strip()
        try:
            receipt: Receipt = await self._write("/fail", said | {"error": shorten(text, 2000), "usage": self.task._usage})
        except Error as error:
            log.warning("the failure of task %s could not be reported: %s", self.task.id, error)
            return 0
        return receipt.get("rest_seconds", 0)

    async def release(self) -> None:
        with suppress(Error):  # the usage counts even if the claim is over
            await self._write("/release", {"usage": self.task._usage})

    async def _write(self, verb: str, fields: dict[str, Any]) -> Any:
        """Every write carries the attempt, so none can land on a later claim."""
        body = {**self._claw.credentials, "attempt": self.task.attempt, **{k: v for k, v in fields.items() if v is not None}}
        return await self._claw.write(self._claw.http, fact_path(self.task.id, verb), body)

    async def _time(self, timeout: float) -> None:
        """Stops the handler when its time is up. The bus knows how long it has waited, which does not count."""
        loop = asyncio.get_running_loop()
        began, left = loop.time(), timeout
        while left > 0:
            await asyncio.sleep(left)
            receipt: dict[str, Any] = {}
            with suppress(Error):
                receipt = await self._write("/renew", {})
            left = began + timeout + receipt.get("waited_seconds", 0) + (1 if receipt.get("waits") else 0) - loop.time()
        self._timed_out = not self.scope.stopped
        self.stop(f"timed out after {timeout:g} s")
