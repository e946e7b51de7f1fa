"""Hands a call to an event loop in another thread, and waits for it."""

import asyncio
import concurrent.futures
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine, Generator
from contextlib import suppress
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from ._claw import LAST_CHANCE

P = ParamSpec("P")
R = TypeVar("R")


class Bridge:
    def __init__(self, loop: asyncio.AbstractEventLoop, thread: threading.Thread) -> None:
        self.loop, self.thread = loop, thread
        self.stopped = threading.Event()
        self._calls: set[asyncio.Task[Any]] = set()

    def wait(self, call: Callable[[], Awaitable[R]], *, tidying: bool = False) -> R:
        """A KeyboardInterrupt cancels the call. After `stop`, only one that tidies up is made."""
        ended = threading.Event()

        async def run() -> R:
            task = asyncio.current_task()
            assert task
            try:
                if not tidying:
                    if self.stopped.is_set():
                        raise asyncio.CancelledError
                    self._calls.add(task)
                return await call()
            finally:
                self._calls.discard(task)
                ended.set()

        if self.loop.is_closed():
            raise asyncio.CancelledError
        future = asyncio.run_coroutine_threadsafe(run(), self.loop)
        try:
            return future.result()
        except concurrent.futures.CancelledError:
            raise asyncio.CancelledError from None  # which `except Exception` does not swallow
        except KeyboardInterrupt:
            future.cancel()
            ended.wait(LAST_CHANCE)
            raise

    def each(self, items: AsyncGenerator[R]) -> Generator[R]:
        try:
            with suppress(StopAsyncIteration):
                while True:
                    yield self.wait(items.__anext__)
        finally:
            self.tidy(lambda: _close(items))

    def tidy(self, call: Callable[[], Coroutine[Any, Any, object]]) -> None:
        if threading.current_thread() is self.thread:  # the garbage collector has closed a generator, and a wait would deadlock
            asyncio.run_coroutine_threadsafe(call(), self.loop)
            return
        with suppress(asyncio.CancelledError):  # the loop has ended
            self.wait(call, tidying=True)

    def stop(self) -> None:
        """Is called on the loop."""
        self.stopped.set()
        for call in self._calls:
            call.cancel()


async def _close(items: AsyncGenerator[Any]) -> None:
    await items.aclose()


class Wrapper:
    _inner: Any
    _bridge: Bridge


def blocks(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, R]]) -> Callable[Concatenate[Wrapper, P], R]:
    @wraps(method)
    def call(self: Wrapper, /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self._bridge.wait(lambda: method(self._inner, *args, **kwargs))

    return call


def iterates(method: Callable[Concatenate[Any, P], AsyncGenerator[R]]) -> Callable[Concatenate[Wrapper, P], Generator[R]]:
    @wraps(method)
    def call(self: Wrapper, /, *args: P.args, **kwargs: P.kwargs) -> Generator[R]:
        return self._bridge.each(method(self._inner, *args, **kwargs))

    return call
