"""The tasks of a map that are under way."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Generic

from ._errors import Dead
from ._handle import Handle
from ._options import Options, draft_of
from ._payload import T, encode
from ._scope import Scope
from ._submit import abandon, submit
from .wire import Draft


class Window(Generic[T]):
    """Its user adds items, and takes a result whenever one is due. So the items are read in the user's own thread."""

    def __init__(self, scope: Scope, draft: Draft, result: type[T] | None, size: int) -> None:
        self._scope, self._draft, self._type, self._size = scope, draft, result, size
        self._tasks: deque[asyncio.Task[Handle[T]]] = deque()

    @staticmethod
    async def open(scope: Scope, capability: str, result: type[T] | None, size: int, options: Options) -> "Window[T]":
        if size < 1:
            raise ValueError(f"window must be at least 1, not {size}")
        return Window(scope, await draft_of(scope.http, capability, options), result, size)

    def __len__(self) -> int:
        return len(self._tasks)

    async def add(self, item: object) -> None:
        self._tasks.append(asyncio.create_task(submit(self._scope, self._draft, encode(item), self._type, batched=True)))

    def is_due(self) -> bool:
        if not self._tasks:
            return False
        first = self._tasks[0]
        return len(self._tasks) >= self._size or (first.done() and (first.exception() is not None or first.result().done()))

    async def take(self) -> T | Dead:
        try:
            result: T | Dead = await (await asyncio.shield(self._tasks[0])).result()
        except Dead as dead:
            result = dead
        self._tasks.popleft()
        return result

    async def close(self) -> None:
        await abandon(self._scope, self._tasks)


def settle(outcome: T | Dead, on_dead: Callable[[Dead], T] | None) -> T:
    if not isinstance(outcome, Dead):
        return outcome
    if not on_dead:
        raise outcome
    return on_dead(outcome)
