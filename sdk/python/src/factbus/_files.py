"""Moves files to and from the bus, in bounded memory."""

import asyncio
import codecs
import hashlib
import io
import mimetypes
import os
import secrets
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import httpx

from ._errors import Error
from ._http import Http, fact_path
from .wire import File, Upload

Source = str | os.PathLike[str] | bytes | IO[bytes]
Target = str | os.PathLike[str] | IO[bytes]
BLOCK = 1 << 20


async def upload(http: Http, source: Source, name: str | None = None, media_type: str | None = None) -> File:
    with ExitStack() as opened:
        if isinstance(source, str | os.PathLike):
            name, source = name or Path(source).name, opened.enter_context(open(source, "rb"))
        if not name:
            raise ValueError("a file that is not given by its path needs a name")
        data = io.BytesIO(source) if isinstance(source, bytes) else source
        if not data.seekable():  # the bus wants the hash first
            pipe, data = data, opened.enter_context(tempfile.TemporaryFile())
            await asyncio.to_thread(shutil.copyfileobj, pipe, data)
            data.seek(0)
        start = data.tell()
        sha256, is_text = await asyncio.to_thread(_scan, data)
        size = data.tell() - start
        blob_id = await http.retry(lambda: _put(http, data, start, size, sha256))  # anew at each try, since a URL expires
    return {
        "name": name,
        "media_type": media_type or _media_type(name, is_text),
        "size": size,
        "sha256": sha256,
        "blob_id": blob_id,
    }


def _scan(data: IO[bytes]) -> tuple[str, bool]:
    digest, decoder, is_text = hashlib.sha256(), codecs.getincrementaldecoder("utf-8")(), True
    while True:
        digest.update(block := data.read(BLOCK))
        try:
            is_text = is_text and "\0" not in decoder.decode(block, final=not block)
        except UnicodeDecodeError:
            is_text = False
        if not block:
            return digest.hexdigest(), is_text


def _media_type(name: str, is_text: bool) -> str:
    guess, encoding = mimetypes.guess_type(name)
    if is_text:
        return guess if guess == "application/json" else f"{guess or 'text/plain'}; charset=utf-8"
    return guess if guess and not encoding and guess != "application/json" else "application/octet-stream"


async def _put(http: Http, data: IO[bytes], start: int, size: int, sha256: str) -> str:
    async def blocks() -> AsyncIterator[bytes]:
        data.seek(start)
        for sent in range(0, size, BLOCK):
            yield await asyncio.to_thread(data.read, min(BLOCK, size - sent))

    place: Upload = await http.call("POST", "/blobs", {"size": size, "sha256": sha256})
    url, headers = place["url"], httpx.Headers(place["headers"])
    headers["Content-Length"] = str(size)
    if url.startswith("/"):  # any other leads to a bucket, which must not see the key
        url = http.url + url
        headers.update(http.headers)
    try:
        await http.check(await http.client.put(url, content=blocks(), headers=headers))
    except httpx.TransportError as error:
        raise http.away(error) from error
    await http.post(f"/blobs/{place['blob_id']}/finish")
    return place["blob_id"]


async def download(http: Http, file: File, to: Target) -> None:
    if not isinstance(to, str | os.PathLike):
        return await _copy(http, file, to)
    path = Path(to)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".factbus-{secrets.token_hex(8)}")  # so that the name never holds unchecked bytes
    try:
        with partial.open("xb") as out:
            await _copy(http, file, out)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return None


async def read(http: Http, file: File) -> bytes:
    await _copy(http, file, data := io.BytesIO())
    return data.getvalue()


async def _copy(http: Http, file: File, out: IO[bytes]) -> None:
    if "fact_id" not in file:
        raise ValueError(f"{file['name']} can be read only as a fact shows it, and no fact has it yet")
    url, digest, done = http.url + fact_path(file["fact_id"], f"/files/{file['blob_id']}"), hashlib.sha256(), 0

    async def go_on() -> None:
        nonlocal done
        before, headers = done, http.headers | ({"Range": f"bytes={done}-"} if done else {})
        try:  # httpx drops the key when a redirect leads elsewhere
            async with http.client.stream("GET", url, headers=headers, follow_redirects=True) as response:
                await http.check(response)
                async for block in response.aiter_bytes(BLOCK):
                    await asyncio.to_thread(out.write, block)
                    digest.update(block)
                    done += len(block)
        except httpx.TransportError as error:
            if done == before:
                raise http.away(error) from error
        if done == before:
            raise Error("internal", f"the bus's copy of {file['name']} is too short")

    while done < file["size"]:
        await http.retry(go_on)
    if digest.hexdigest() != file["sha256"]:
        raise Error("internal", f"the bytes of {file['name']} do not match its sha256")
