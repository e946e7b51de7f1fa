"""Takes the tasks that the bus assigns to one handler."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import cast

from ._claw import LAST_CHANCE, Claw
from ._errors import Error
from ._http import log
from ._job import Job, Offer
from ._payload import Payload
from ._session import Session
from ._slots import Slots
from ._socket import Frame, Socket
from .wire import Assignment, Fact


class Worker:
    _claw: Claw
    _socket: Socket

    def __init__(self, offer: Offer, session: Session) -> None:
        self._offer, self._session, self._slots = offer, session, Slots(offer.concurrency)
        self._jobs: dict[Job, asyncio.Task[None]] = {}
        self._unstarted: set[Job] = set()
        self._seen: OrderedDict[tuple[str, int], None] = OrderedDict()
        self._listening: asyncio.Task[None] | None = None
        self._stopping = False

    async def run(self, grace: float, on_ready: Callable[[], None]) -> None:
        """Works until it is cancelled, and then finishes or hands back its tasks. A second cancel cuts the grace short."""
        offer = self._offer
        self._claw = await Claw.register(
            self._session.http.tireless(),
            {
                "name": offer.capability,
                "description": offer.description,
                "capability_offer": [offer.capability],
                "max_concurrent_claims": offer.concurrency,
                "modes": ["exclusive"],
                "semantic_kinds": ["request", "observation"],
            },
        )
        try:
            self._socket = await self._claw.listen(self._greeting, self._hear)
            self._listening = self._session.spawn(self._socket.keep())  # through the grace, so that a cancel is still heard
            try:
                on_ready()
                await asyncio.shield(self._listening)
            finally:
                await self._finish(grace)
        finally:
            await self._hand_back()

    async def _finish(self, grace: float) -> None:
        self._stopping = True
        for job in self._unstarted:
            job.stop("the worker is stopping")
        await self._socket.tell({"action": "stop_work", "token": self._claw.token})
        if self._jobs:
            await asyncio.wait(self._jobs.values(), timeout=grace)

    async def _hand_back(self) -> None:
        self._stopping = True
        for job in self._jobs:
            job.stop("the worker is stopping")
        if self._jobs:
            await asyncio.wait(self._jobs.values(), timeout=LAST_CHANCE)
        for running in [*self._jobs.values(), *([self._listening] if self._listening else [])]:
            running.cancel()
        await self._claw.leave()

    def _greeting(self) -> Frame:
        if self._stopping:
            return {"action": "subscribe"}
        return {"action": "work", "token": self._claw.token, "lease_seconds": self._offer.lease}

    def _hear(self, event: Frame) -> None:
        if event["event_type"] == "fact_assigned":
            self._accept(cast(Assignment, event))
        elif "fact" in event:
            self._stop_lost(event["fact"])

    def _accept(self, assignment: Assignment) -> None:
        fact = assignment["fact"]
        claim = fact["fact_id"], fact["attempt"]
        if claim in self._seen:  # a reconnect sends again each one that has not been renewed
            return
        self._seen[claim] = None
        if len(self._seen) > 1024 + 2 * self._offer.concurrency:
            self._seen.popitem(last=False)
        if fact["attempt"] > 1:
            self._stop_lost(fact)
        job = Job(self._offer, self._session, self._claw, assignment)
        if self._stopping:
            job.stop("the worker is stopping")
        self._unstarted.add(job)
        self._jobs[job] = asyncio.create_task(self._do(job, assignment.get("start_after_seconds", 0)))

    def _stop_lost(self, fact: Fact) -> None:
        """Stops the job, if any, whose claim this state of a fact shows to be over."""
        for job in self._jobs:
            if job.task.id == fact["fact_id"] and (fact["attempt"], fact["state"] != "claimed") > (job.task.attempt, False):
                job.stop(f"the task is now {fact['dead_reason'] or fact['state']}")

    async def _do(self, job: Job, delay: float) -> None:
        async def turn(job: Job) -> None:
            if delay:
                await asyncio.sleep(delay)
            await self._slots.enter(job)
            self._unstarted.discard(job)

        try:
            outcome = await job.handle(turn)
            self._slots.leave(job)
            if outcome is not None:
                await job.renewal.flush()
                await self._report(job, outcome)
                return
            log.info("task %s was stopped: %s", job.task.id, job.scope.stopped)
            if job in self._unstarted or job.task._usage:
                await job.release()
        finally:
            job.renewal.stop()
            self._unstarted.discard(job)
            del self._jobs[job]

    async def _report(self, job: Job, outcome: Payload | BaseException) -> None:
        if not isinstance(outcome, BaseException):
            try:
                if following := (await job.resolve(outcome, wants_next=not self._stopping)).get("next"):
                    self._accept(following)
                return
            except (Error, ValueError) as error:  # the result is refused, or is no JSON
                outcome = error
        if rest := await job.fail(outcome):
            self._session.spawn(self._rest(rest))

    async def _rest(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        await self._socket.tell({"action": "ready", "token": self._claw.token})
