"""A task that has been published, as its caller sees it."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Generic

from . import _long as long
from ._endings import Ending, has_ended
from ._errors import Dead
from ._http import fact_path
from ._payload import Message, T, decode
from ._scope import Scope
from .wire import Fact, File, StreamPage, Usage


@dataclass(frozen=True, slots=True)
class Chunk:
    """A part of an answer, or a line of progress. Text of another attempt starts the answer again."""

    text: str
    progress: str
    attempt: int


class Handle(Generic[T]):
    """A task that goes on whether or not anybody waits for it."""

    def __init__(self, scope: Scope, fact_id: str, result: type[T] | None, ending: Ending | None = None) -> None:
        self.id = fact_id
        self._scope, self._type, self._ending = scope, result, ending or Ending()
        if not ending:  # no event will come
            self._ending.over.set()

    def done(self) -> bool:
        """Whether its end has been heard of."""
        return self._ending.fact is not None

    async def result(self) -> T:
        """Waits for the result, or raises Dead. Several results come as the text of them all."""
        results = await self._heard_results()
        return decode(results[0].payload if len(results) == 1 else {"text": "\n\n".join(r.text for r in results)}, self._type)

    async def results(self) -> list[Message]:
        """Waits for the result facts."""
        return [await long.whole(self._scope.http, await self._in_full(fact)) for fact in await self._result_facts()]

    async def files(self) -> list[File]:
        """Waits for the result, and lists its files."""
        return [file for fact in await self._result_facts() for file in long.files_of(fact)]

    async def cancel(self) -> None:
        """Kills the task and its unfinished descendants."""
        claw = (await self._scope.session.caller()).claw
        await claw.write(self._scope.http, fact_path(self.id, "/cancel"), claw.credentials)

    async def usage(self) -> Usage:
        """Sums what the task and its descendants have spent so far."""
        usage: Usage = await self._scope.http.get(fact_path(self.id, "/usage"))
        return usage

    async def stream(self) -> AsyncGenerator[Chunk]:
        """Yields the stream from its beginning, and then what it lacked of the result. Submit the task with `stream=True`."""
        page: StreamPage = {"chunks": [], "next": 0, "ended": False}
        attempt, said = 0, list[str]()
        with self._scope.waiting_for(self.id):
            while not page["ended"]:
                page = await self._scope.http.poll(fact_path(self.id, "/stream"), **{"from": page["next"]})
                for sent in page["chunks"]:
                    chunk = Chunk(sent.get("text", ""), sent.get("progress", ""), sent.get("attempt", 0))
                    if chunk.attempt != attempt:
                        attempt, said = chunk.attempt, []
                    said.append(chunk.text)
                    if chunk.text or chunk.progress:
                        yield chunk
        last = (await self._end()).get("attempt", 0)
        streamed = "".join(said) if attempt == last else ""
        answer = "\n\n".join(r.text for r in await self._heard_results() if not isinstance(r.payload, bytes))
        if answer != streamed and answer.startswith(streamed):
            yield Chunk(answer[len(streamed) :], "", last)

    async def _heard_results(self) -> list[Message]:
        return [await long.whole(self._scope.http, fact) for fact in await self._result_facts()]

    async def _in_full(self, heard: Fact) -> Fact:
        """An event leaves out the empty fields, which the user's code may expect."""
        read: Fact = await self._scope.http.get(fact_path(heard["fact_id"]))
        return read | heard

    async def _end(self) -> Fact:
        ending = self._ending
        if not ending.fact:
            with self._scope.waiting_for(self.id):
                await ending.over.wait()
                while not ending.fact:
                    fact = await self._scope.http.poll(fact_path(self.id))
                    ending.fact = fact if has_ended(fact) else None
        return ending.fact

    async def _result_facts(self) -> list[Fact]:
        fact = await self._end()
        if fact["state"] == "dead":
            raise Dead(await self._in_full(fact))
        heard = self._ending.results
        return [heard.get(one) or await self._scope.http.get(fact_path(one)) for one in fact.get("result_fact_ids", [])]
