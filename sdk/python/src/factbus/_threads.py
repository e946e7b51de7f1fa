"""The blocking forms of a client, a handle and a task."""

import asyncio
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Generic, TypeVar, Unpack, cast

from ._bridge import Bridge, Wrapper, blocks, iterates
from ._client import Client, Event
from ._errors import Dead
from ._handle import Handle
from ._job import Job
from ._map import Window, settle
from ._options import Options
from ._payload import T
from ._task import Task, read_step, returned_by
from .wire import Filter

R = TypeVar("R")


class BlockingHandle(Wrapper, Generic[T]):
    """A Handle whose calls block."""

    _inner: Handle[T]

    def __init__(self, inner: Handle[T], bridge: Bridge) -> None:
        self._inner, self._bridge, self.id, self.done = inner, bridge, inner.id, inner.done

    def result(self, timeout: float | None = None) -> T:
        """Waits for the result, or raises Dead. After a TimeoutError the task goes on."""
        return self._bridge.wait(lambda: asyncio.wait_for(self._inner.result(), timeout))

    results = blocks(Handle.results)
    files = blocks(Handle.files)
    cancel = blocks(Handle.cancel)
    usage = blocks(Handle.usage)
    stream = iterates(Handle.stream)


class BlockingClient(Wrapper):
    """A Client whose calls block."""

    _inner: Client

    stream = iterates(Client.stream)
    question = blocks(Client.question)
    approve = blocks(Client.approve)
    publish = blocks(Client.publish)
    get = blocks(Client.get)
    query = iterates(Client.query)
    corroborate = blocks(Client.corroborate)
    contradict = blocks(Client.contradict)
    inbox = blocks(Client.inbox)
    answer = blocks(Client.answer)
    upload = blocks(Client.upload)
    download = blocks(Client.download)
    read = blocks(Client.read)

    def ask(
        self,
        capability: str,
        input: object,
        result: type[T] | None = None,
        *,
        timeout: float | None = None,
        **options: Unpack[Options],
    ) -> T:
        """See Client.ask. Ctrl-C kills the task."""
        return self._bridge.wait(lambda: self._inner.ask(capability, input, result, timeout=timeout, **options))

    def submit(
        self, capability: str, input: object, result: type[T] | None = None, **options: Unpack[Options]
    ) -> BlockingHandle[T]:
        """See Client.submit."""
        return BlockingHandle(self._bridge.wait(lambda: self._inner.submit(capability, input, result, **options)), self._bridge)

    def handle(self, task_id: str, result: type[T] | None = None) -> BlockingHandle[T]:
        """See Client.handle."""
        return BlockingHandle(self._bridge.wait(lambda: self._inner.handle(task_id, result)), self._bridge)

    def map(
        self,
        capability: str,
        items: Iterable[object],
        result: type[T] | None = None,
        *,
        window: int = 256,
        on_dead: Callable[[Dead], T] | None = None,
        **options: Unpack[Options],
    ) -> Generator[T]:
        """See Client.map. The items are read in the calling thread."""
        wait = self._bridge.wait
        tasks = wait(lambda: Window.open(self._inner._scope, capability, result, window, options))
        try:
            for item in items:
                wait(partial(tasks.add, item))
                while tasks.is_due():
                    yield settle(wait(tasks.take), on_dead)
            while tasks:
                yield settle(wait(tasks.take), on_dead)
        finally:
            self._bridge.tidy(tasks.close)

    @contextmanager
    def watch(self, **where: Unpack[Filter]) -> Iterator[Iterator[Event]]:
        """See Client.watch."""
        watching = self._inner.watch(**where)
        events = self._bridge.wait(watching.__aenter__)
        try:
            yield self._bridge.each(events)
        finally:
            self._bridge.tidy(lambda: watching.__aexit__(None, None, None))


class BlockingTask(BlockingClient, Generic[T]):
    """A Task whose calls block. Once the attempt is stopped, they raise asyncio.CancelledError."""

    _inner: Task[T]

    def __init__(self, inner: Task[T], bridge: Bridge) -> None:
        self._inner, self._bridge = inner, bridge
        self.fact, self.id, self.attempt = inner.fact, inner.id, inner.attempt
        self.input, self.inputs, self.history, self.files = inner.input, inner.inputs, inner.history, inner.files
        self.spend = inner.spend
        self.stopped = bridge.stopped
        """Is set when the attempt is stopped. A long handler should look at it, or sleep by its `wait`."""

    attach = blocks(Task.attach)

    def progress(self, line: str) -> None:
        """See Task.progress."""
        self._tell(self._inner.progress, line)

    def write(self, text: str) -> None:
        """See Task.write."""
        self._tell(self._inner.write, text)

    def once(self, name: str, do: Callable[[], R], result: type[R] | None = None) -> R:
        """See Task.once. `do` runs in the calling thread."""
        kind = result or returned_by(do)
        recorded = self._bridge.wait(lambda: self._inner._step(name))
        if not recorded:
            value = do()
            recorded = self._bridge.wait(lambda: self._inner._record(name, value), tidying=True)
        return cast(R, read_step(recorded, kind))

    def _tell(self, add: Callable[[str], None], text: str) -> None:
        if self.stopped.is_set():
            raise asyncio.CancelledError
        self._bridge.loop.call_soon_threadsafe(add, text)


async def in_thread(handler: Callable[[BlockingTask[Any]], object], job: Job) -> object:
    """Runs a blocking handler. Its thread is a daemon, so that one which ignores a stop cannot keep the program from ending."""
    bridge = Bridge(asyncio.get_running_loop(), threading.current_thread())
    ended: asyncio.Future[tuple[object, BaseException | None]] = bridge.loop.create_future()

    def run() -> None:
        outcome: tuple[object, BaseException | None]
        try:
            outcome = handler(BlockingTask(job.task, bridge)), None
        except BaseException as error:
            outcome = None, error
        with suppress(RuntimeError):  # the loop has ended
            bridge.loop.call_soon_threadsafe(ended.set_result, outcome)

    threading.Thread(target=run, name=f"factbus {job.task.id}", daemon=True).start()
    job.thread = ended
    try:
        result, error = await asyncio.shield(ended)
    finally:
        bridge.stop()
    if error:
        raise error
    return result
