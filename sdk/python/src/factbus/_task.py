"""What a handler is given."""

import asyncio
import inspect
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast, get_type_hints

from pydantic import ValidationError

from . import _files as files
from . import _long as long
from ._client import Client
from ._errors import Error, Never
from ._http import fact_path
from ._payload import INPUTS, Message, T, adapter, decode, to_json
from ._renewal import Renewal
from ._scope import Scope
from .wire import Context, Fact, File, Usage

R = TypeVar("R")


@dataclass(frozen=True, slots=True)
class Turn:
    """An earlier task of a thread, and its results."""

    asked: Message
    answered: list[Message]


class Task(Client, Generic[T]):
    """One attempt at a task. It may run again from its start, and then finds its subtasks, questions and steps done."""

    input: T
    """The payload, as the type that the handler names."""

    def __init__(self, scope: Scope, fact: Fact, renewal: Renewal) -> None:
        self.fact, self.id, self.attempt = fact, fact["fact_id"], fact["attempt"]
        self.inputs: list[Message] = []
        """The facts that were handed to it."""
        self.history: list[Turn] = []
        """The earlier turns of its thread, oldest first."""
        self.files = long.files_of(fact)
        """Its files, and those of its inputs and history, under names that do not clash."""
        self._own, self._renewal = scope, renewal
        self._attached: list[File] = []
        self._usage: Usage | None = None

    @property
    def _scope(self) -> Scope:
        return self._own

    def progress(self, line: str) -> None:
        """Tells the caller how it is going."""
        self._renewal.add_line(line)

    def write(self, text: str) -> None:
        """Streams the next part of the answer, if the caller listens. The handler still returns the whole."""
        self._renewal.add_text(text)

    def spend(self, model: str = "", input_tokens: int = 0, output_tokens: int = 0, cost: float = 0) -> None:
        """Adds to the usage that the attempt reports, however it ends."""
        if not all(0 <= number < math.inf for number in (input_tokens, output_tokens, cost)):
            raise ValueError("tokens and cost must be finite, and not negative")
        before: Usage = self._usage or {"input_tokens": 0, "output_tokens": 0}
        self._usage = {
            "model": model or before.get("model", ""),
            "input_tokens": before["input_tokens"] + int(input_tokens),
            "output_tokens": before["output_tokens"] + int(output_tokens),
            "cost": before.get("cost", 0) + cost,
        }

    async def attach(self, source: File | files.Source, name: str | None = None, media_type: str | None = None) -> None:
        """Adds a file to the result. One that is on the bus already is not copied."""
        if isinstance(source, dict):
            self._attached.append({**source, "name": name or source["name"]})
        else:
            self._attached.append(await self.upload(source, name, media_type))

    async def once(self, name: str, do: Callable[[], Awaitable[R]], result: type[R] | None = None) -> R:
        """Calls `do` and records what it returns, unless an earlier attempt has.

        It returns what was recorded, as `result`, or as the type that `do` says it returns, or else as plain JSON values.
        """
        kind = result or returned_by(do)
        recorded = await self._step(name)
        if not recorded:
            made = do()
            recorded = await self._record(name, await made if inspect.isawaitable(made) else made)
        return cast(R, read_step(recorded, kind))

    async def _step(self, name: str) -> Message | None:
        if not name:
            raise ValueError("a step needs a name")
        try:
            return await long.whole(self._own.http, await self.publish(None, fact_type="", step=name, only_repeat=True))
        except Error as error:
            if error.code != "not_found":
                raise
            return None

    async def _record(self, name: str, value: object) -> Message:
        payload = value if isinstance(value, str | bytes) else {"value": value}
        recording = self._own.session.spawn(self.publish(payload, fact_type="", step=name))
        try:
            return await long.whole(self._own.http, await asyncio.shield(recording))
        except asyncio.CancelledError:  # the step is done, so a stop should not lose it
            await asyncio.wait([recording], timeout=2)
            raise

    async def _gather(self, kind: type[T] | None) -> None:
        """Fetches all that the task refers to."""
        http = self._own.http
        try:
            own = await long.whole(http, self.fact, binary=kind is bytes)
            if INPUTS in self.fact["payload"] or self.fact["fact_type"].startswith("thread."):
                context: Context = await http.get(fact_path(self.id, "/context"))
                earlier = {one for turn in context["history"] for one in (turn["task"], *turn["results"])}
                found = await long.read_all(http, {*context["inputs"], *earlier})
                self.files, self.inputs = context["files"], [found[one] for one in context["inputs"]]
                self.history = [Turn(found[turn["task"]], [found[one] for one in turn["results"]]) for turn in context["history"]]
            self.input = decode(own.payload, kind)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, fault['loc'])) or 'input'}: {fault['msg']}" for fault in error.errors())
            raise Never(f"the input does not fit {error.title}: {'; '.join(faults)}") from None
        except Error as error:
            if error.code in ("too_large", "invalid"):
                raise Never(error.message) from None
            raise


def returned_by(function: Callable[[], object]) -> Any:
    return get_type_hints(function).get("return") if inspect.isroutine(function) else None


def read_step(step: Message, kind: Any) -> Any:
    if isinstance(step.payload, dict) and "value" in step.payload:
        return adapter(kind).validate_json(to_json(step.payload["value"])) if kind else step.payload["value"]
    return step.read(kind)
