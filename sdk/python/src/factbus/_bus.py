"""A program's way to one bus."""

import asyncio
import inspect
import signal
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self, TypeVar, get_args

from ._client import Client
from ._http import Http, locate, log
from ._job import Job, Offer
from ._payload import adapter, shorten
from ._scope import Scope
from ._session import Session
from ._task import Task
from ._threads import BlockingTask, in_thread
from ._worker import Worker

Handler = TypeVar("Handler", bound=Callable[[Task[Any]], Awaitable[object]] | Callable[[BlockingTask[Any]], object])


def connect(url: str | None = None, key: str | None = None, *, patience: float = 30) -> "Bus":
    """Returns the bus at a URL, by default FACTBUS_URL with FACTBUS_KEY. Nothing is sent until the first call.

    While the bus is away a caller's request is repeated for `patience` seconds, and a worker's for ever.
    """
    return Bus(*locate(url, key), patience)


class Bus(Client):
    """It may be used from several event loops, and signs off as each ends."""

    def __init__(self, url: str, key: str, patience: float) -> None:
        self.url, self._key, self._patience = url, key, patience
        self._scopes: dict[asyncio.AbstractEventLoop, Scope] = {}
        self._offers: list[Offer] = []

    @property
    def _scope(self) -> Scope:
        loop = asyncio.get_running_loop()
        if loop not in self._scopes:
            self._scopes[loop] = Scope(session := Session(Http(self.url, self._key, self._patience)))
            session.life.add_done_callback(lambda _: self._scopes.pop(loop))
        return self._scopes[loop]

    def worker(
        self, capability: str, *, concurrency: int = 1, lease: float = 30, timeout: float | None = None
    ) -> Callable[[Handler], Handler]:
        """Offers a function as a capability, once `run` or `serve` is called. Its docstring describes the capability to others.

        An `async def` takes a Task. A plain `def` takes a BlockingTask, and runs in a thread of its own.
        `lease` is how many seconds a killed worker's task waits for another. `timeout` bounds an attempt, less its waits.
        """
        if not isinstance(capability, str):
            raise TypeError('a worker needs a capability, as in @bus.worker("review")')

        def register(function: Handler) -> Handler:
            called: Callable[[Any], Any] = function

            def handle(job: Job) -> Awaitable[object]:
                return called(job.task) if is_async else in_thread(called, job)

            is_async = inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)
            description = shorten(inspect.getdoc(function) or "", 2000)
            self._offers.append(Offer(capability, description, handle, _input_type(function), concurrency, lease, timeout))
            return function

        return register

    async def serve(self, *, grace: float = 20, on_ready: Callable[[], object] | None = None) -> None:
        """Runs the workers until it is cancelled. Their tasks then have `grace` seconds to finish, or are handed back."""
        if not self._offers:
            raise ValueError("there is nothing to run; offer a function with @bus.worker first")
        unready = len(self._offers)

        def ready() -> None:
            nonlocal unready
            if (unready := unready - 1) == 0:
                log.info("ready for work at %s", self.url)
                if on_ready:
                    on_ready()

        workers = [asyncio.create_task(Worker(offer, self._scope.session).run(grace, ready)) for offer in self._offers]
        try:
            refused, _ = await asyncio.wait(workers, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
        refused.pop().result()

    def run(self, *, grace: float = 20, on_ready: Callable[[], object] | None = None) -> None:
        """Is `serve` for a program's last line. It returns after SIGINT or SIGTERM, and a second one cuts the grace short."""

        async def main() -> None:
            loop, serving = asyncio.get_running_loop(), asyncio.create_task(self.serve(grace=grace, on_ready=on_ready))
            signals = [signal.SIGINT, signal.SIGTERM] if threading.current_thread() is threading.main_thread() else []
            before = {one: signal.signal(one, lambda *_: loop.call_soon_threadsafe(serving.cancel)) for one in signals}
            try:
                with suppress(asyncio.CancelledError):
                    await serving
                await self.close()
            finally:
                for one, handler in before.items():
                    signal.signal(one, handler)

        asyncio.run(main())

    async def close(self) -> None:
        """Signs off, in this event loop. Submitted tasks go on."""
        if scope := self._scopes.get(asyncio.get_running_loop()):
            await scope.session.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def _input_type(function: Callable[..., object]) -> Any:
    """Finds the Diff in `def review(task: Task[Diff])`."""
    task = next(iter(inspect.signature(function, eval_str=True).parameters.values()), None)
    if task is None:
        raise TypeError(f"{function} must take the task as its argument")
    kind = next(iter(get_args(task.annotation)), None)
    if kind is not None:
        adapter(kind)  # so that a type which Pydantic cannot read is refused now
    return kind
