"""Payloads that travel as files. The bus says which are too long for a fact, by refusing them."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from . import _files as files
from ._errors import Error
from ._http import Http, fact_path
from ._payload import INPUTS, Message, Payload, text_in, to_json
from .wire import Draft, Fact, File

R = TypeVar("R")
HOPELESS = 1 << 20  # bytes that are not worth offering inline
IN_MEMORY = 256 << 20


async def send(http: Http, draft: Draft, payload: Payload, write: Callable[[Draft], Awaitable[R]]) -> R:
    """Writes a draft with a payload of any length."""
    if isinstance(payload, bytes):
        file = await files.upload(http, payload, "payload.bin", "application/octet-stream")
        start = {"text": f"[application/octet-stream, {len(payload)} bytes]"}
        return await write({**draft, "payload": draft.get("payload", {}) | start, "payload_file": file})
    payload = payload | draft.get("payload", {})
    text = text_in(payload)
    whole = to_json(payload) if text is None else text.encode(errors="replace")
    if len(whole) <= HOPELESS:
        try:
            return await write({**draft, "payload": payload})
        except Error as error:
            if error.code != "too_large":
                raise
    name, media_type = ("payload.json", "application/json") if text is None else ("payload.txt", "text/plain; charset=utf-8")
    file = await files.upload(http, whole, name, media_type)
    shown: dict[str, Any] = {"text": whole[:2000].decode(errors="ignore")}
    if INPUTS in payload:
        shown[INPUTS] = payload[INPUTS]
    return await write({**draft, "payload": shown, "payload_file": file})


def is_text(file: File) -> bool:
    media_type = file.get("media_type", "").lower()
    return media_type == "application/json" or media_type.endswith("charset=utf-8")


async def whole(http: Http, fact: Fact, *, binary: bool = True) -> Message:
    """Fetches the rest of a fact's payload. Without `binary`, one that is no text stays a file."""
    file = fact.get("payload_file")
    if not file or not (binary or is_text(file)):
        return Message(fact, fact.get("payload", {}))
    if file["size"] > IN_MEMORY:
        raise Error("too_large", f"the payload of {fact['fact_id']} is over {IN_MEMORY >> 20} MiB; send the bulk as files")
    data = await files.read(http, file)
    if not is_text(file):
        return Message(fact, data)
    try:
        payload = json.loads(data) if file["media_type"] == "application/json" else {"text": data.decode()}
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise Error("invalid", f"the payload of {fact['fact_id']} is not what its media type says: {file['media_type']}")
    return Message(fact, payload)


async def read_all(http: Http, fact_ids: set[str]) -> dict[str, Message]:
    """Reads facts with their text. Binary payloads stay files."""
    facts: list[Fact] = await asyncio.gather(*(http.get(fact_path(one)) for one in fact_ids))
    if sum(file["size"] for fact in facts if (file := fact.get("payload_file")) and is_text(file)) > IN_MEMORY:
        raise Error("too_large", f"the task's inputs and history are over {IN_MEMORY >> 20} MiB; send the bulk as files")
    return {fact["fact_id"]: await whole(http, fact, binary=False) for fact in facts}


def files_of(fact: Fact) -> list[File]:
    """Lists a fact's files, and its payload if that is binary."""
    payload = fact.get("payload_file")
    return [*fact.get("files", []), *([payload] if payload and not is_text(payload) else [])]
