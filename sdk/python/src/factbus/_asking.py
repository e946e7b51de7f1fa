"""The calls that give work to others."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing
from typing import Unpack

from ._errors import Dead
from ._handle import Chunk, Handle
from ._map import Window, settle
from ._options import Options, draft_of
from ._payload import T, encode
from ._scope import Scope
from ._submit import abandon, ask, submit
from .wire import Question


class Asking:
    """Within a task these make its children. If it runs again, it gets the same ones, finished or not."""

    @property
    def _scope(self) -> Scope:
        raise NotImplementedError

    async def ask(
        self,
        capability: str,
        input: object,
        result: type[T] | None = None,
        *,
        timeout: float | None = None,
        **options: Unpack[Options],
    ) -> T:
        """Has a capability do a task, and returns the result or raises Dead. A cancel or a timeout kills the task."""
        scope = self._scope
        async with asyncio.timeout(timeout):
            return await ask(scope, await draft_of(scope.http, capability, options), encode(input), result)

    async def submit(
        self, capability: str, input: object, result: type[T] | None = None, **options: Unpack[Options]
    ) -> Handle[T]:
        """Publishes a task, and returns as soon as it is durable."""
        scope = self._scope
        return await submit(scope, await draft_of(scope.http, capability, options), encode(input), result)

    async def handle(self, task_id: str, result: type[T] | None = None) -> Handle[T]:
        """Takes up a task by its id, as after a restart."""
        return Handle(self._scope, task_id, result)

    async def stream(self, capability: str, input: object, **options: Unpack[Options]) -> AsyncGenerator[Chunk]:
        """Asks, and yields the answer as it is made. Leaving early kills the task."""
        options["stream"] = True
        scope, submitting = self._scope, asyncio.create_task(self.submit(capability, input, **options))
        try:
            async with aclosing((await asyncio.shield(submitting)).stream()) as chunks:
                async for chunk in chunks:
                    yield chunk
        finally:
            await abandon(scope, [submitting])

    async def map(
        self,
        capability: str,
        items: Iterable[object] | AsyncIterable[object],
        result: type[T] | None = None,
        *,
        window: int = 256,
        on_dead: Callable[[Dead], T] | None = None,
        **options: Unpack[Options],
    ) -> AsyncGenerator[T]:
        """Makes a task of each item, with at most `window` under way, and yields the results in order.

        A task that dies raises Dead, unless `on_dead` gives something in its place. Leaving early kills those under way.
        """
        tasks = await Window.open(self._scope, capability, result, window, options)
        try:
            async for item in items if isinstance(items, AsyncIterable) else _each(items):
                await tasks.add(item)
                while tasks.is_due():
                    yield settle(await tasks.take(), on_dead)
            while tasks:
                yield settle(await tasks.take(), on_dead)
        finally:
            await tasks.close()

    async def question(
        self, text: str, *, choices: Sequence[str] = (), deadline: float | None = None, default: str | None = None
    ) -> str:
        """Returns a person's answer. With none by the deadline, in seconds, it returns the default or else raises Dead."""
        return await self._put(text, {"choices": list(choices), "deadline_seconds": deadline, "default": default})

    async def approve(self, text: str, *, deadline: float | None = None, default: bool | None = None) -> bool:
        """Returns whether a person says yes."""
        answer = None if default is None else "yes" if default else "no"
        try:
            await self._put(text, {"approval": True, "deadline_seconds": deadline, "default": answer})
        except Dead as dead:
            if dead.code != "declined":
                raise
            return False
        return True

    async def _put(self, text: str, question: Question) -> str:
        return await ask(self._scope, {"fact_type": "", "semantic_kind": "request", "question": question}, {"text": text}, str)


async def _each(items: Iterable[object]) -> AsyncIterator[object]:
    for item in items:
        yield item
