"""Publishes a task, and kills it if its caller gives up."""

import asyncio
from collections.abc import Awaitable, Iterable
from contextlib import suppress

from ._claw import LAST_CHANCE
from ._errors import Error
from ._handle import Handle
from ._payload import Payload, T
from ._scope import Scope
from .wire import Draft


async def submit(scope: Scope, draft: Draft, payload: Payload, result: type[T] | None, *, batched: bool = False) -> Handle[T]:
    caller = await scope.session.caller()
    fact_id, ending = await caller.submit(scope.http, scope.child(draft), payload, batched=batched)
    return Handle(scope, fact_id, result, ending)


async def abandon(scope: Scope, submitting: Iterable[asyncio.Task[Handle[T]]]) -> None:
    """Cancels tasks that nobody waits for any more, even those whose publish is still under way."""

    async def cancel(publish: Awaitable[Handle[T]]) -> None:
        handle = await publish
        if not handle.done():
            with suppress(Error):  # it has ended, or is another caller's
                await handle.cancel()

    publishes = list(submitting)
    if scope.stopped:
        for publish in publishes:
            publish.cancel()
    elif publishes:
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_CHANCE):
                await asyncio.gather(*map(cancel, publishes), return_exceptions=True)


async def ask(scope: Scope, draft: Draft, payload: Payload, result: type[T] | None) -> T:
    submitting = asyncio.create_task(submit(scope, draft, payload, result))
    try:
        return await (await asyncio.shield(submitting)).result()
    except asyncio.CancelledError:
        await abandon(scope, [submitting])
        raise
