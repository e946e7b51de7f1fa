"""What a caller can say about a task, and the draft that comes of it."""

import os
from collections.abc import Sequence
from typing import Any, TypedDict, cast

from . import _files as files
from ._http import Http
from ._payload import INPUTS
from .wire import Draft, File


class Options(TypedDict, total=False):
    """Times are in seconds."""

    files: Sequence[File | str | os.PathLike[str]]
    """Paths to upload, or files that are on the bus."""
    inputs: Sequence[str]
    """Facts that the worker is handed. A task stands for its results."""
    after: Sequence[str]
    """Facts that must be resolved before it starts."""
    thread: str
    """A conversation, whose earlier turns the worker is handed."""
    budget: int
    """Tokens for the task and all below it."""
    group: str
    idempotency_key: str
    priority: int
    attempts: int
    delay: float
    ttl: float
    """How long it may wait for a worker."""
    stream: bool
    type: str


FIELDS = {
    "budget": "budget_tokens",
    "group": "group",
    "idempotency_key": "idempotency_key",
    "priority": "priority",
    "attempts": "max_attempts",
    "delay": "delay_seconds",
    "ttl": "ttl_seconds",
    "stream": "stream",
    "type": "fact_type",
}


async def draft_of(http: Http, capability: str, options: Options) -> Draft:
    draft: dict[str, Any] = {"fact_type": f"{capability}.request", "semantic_kind": "request", "need_capabilities": [capability]}
    for name, value in cast(dict[str, Any], options).items():
        if name not in Options.__annotations__:
            raise TypeError(f"there is no option {name!r}; there are {', '.join(Options.__annotations__)}")
        if name in ("files", "inputs", "after") and isinstance(value, str):
            raise TypeError(f"{name} takes a list, not a string")
        match name:
            case "files":
                draft["files"] = [file if isinstance(file, dict) else await files.upload(http, file) for file in value]
            case "inputs":
                draft["payload"] = {INPUTS: list(value)}
            case "after":
                draft["after"] = list(value)
            case "thread":
                draft["fact_type"] = f"thread.{value}"
            case _:
                draft[FIELDS[name]] = value
    if "ttl" in options:
        draft["firm_ttl"] = True
    return cast(Draft, draft)
