"""Requests to one bus, repeated while it is away."""

import asyncio
import json
import logging
import math
import os
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self, TypeVar
from urllib.parse import quote, urlsplit

import httpx

from ._errors import Error
from ._payload import to_json

log = logging.getLogger("factbus")
R = TypeVar("R")


def fact_path(fact_id: str, rest: str = "") -> str:
    return f"/facts/{quote(fact_id, safe='')}{rest}"


def locate(url: str | None, key: str | None) -> tuple[str, str]:
    """Returns the URL without the key, so that no error shows it, and the key."""
    base, _, key_in_url = (url or os.environ.get("FACTBUS_URL") or "http://127.0.0.1:28080").strip().rstrip("/").partition("/k/")
    parts = urlsplit(base)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"the bus's URL must look like http://127.0.0.1:28080, not {base!r}")
    return base, (key or key_in_url or os.environ.get("FACTBUS_KEY", "")).strip()


def refusal(url: str, status: int, body: bytes | bytearray, retry_after: str | None = None) -> Error:
    try:
        said = json.loads(body)
        return Error(said["code"], said["error"], float(retry_after or 0))
    except (ValueError, KeyError, TypeError):
        code = "unavailable" if status >= 500 or status == 429 else "too_large" if status == 413 else "invalid"
        return Error(code, f"{url} answered {status}, and not as a bus would: {bytes(body[:300]).decode(errors='replace')}")


@dataclass(frozen=True)
class Http:
    url: str
    key: str = field(repr=False)
    patience: float
    task_id: str = ""
    client: httpx.AsyncClient = field(
        default_factory=lambda: httpx.AsyncClient(timeout=45, limits=httpx.Limits(max_keepalive_connections=16))
    )
    # httpx's pool takes time by the square of the requests in it.
    turns: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(16))

    def tireless(self, task_id: str = "") -> Self:
        """Returns a copy that waits out any absence. A narrow key sees a task's inputs only if it names the task."""
        return replace(self, patience=math.inf, task_id=task_id)

    @property
    def headers(self) -> dict[str, str]:
        named = {"Authorization": self.key and f"Bearer {self.key}", "Factbus-Task": self.task_id}
        return {name: value for name, value in named.items() if value}

    def away(self, cause: BaseException) -> Error:
        return Error("unavailable", f"no bus answers at {self.url}: {str(cause) or type(cause).__name__}")

    async def check(self, response: httpx.Response) -> None:
        if not response.is_success:
            raise refusal(self.url, response.status_code, await response.aread(), response.headers.get("Retry-After"))

    async def retry(self, attempt: Callable[[], Awaitable[R]]) -> R:
        """A rate limit costs no patience: the bus is there, and has said when to come back."""
        began, pause = time.monotonic(), 0.1
        while True:
            try:
                return await attempt()
            except Error as error:
                if error.code == "rate_limited":
                    began = time.monotonic()
                if not error.temporary or time.monotonic() - began >= self.patience:
                    raise
                log.warning("trying again: %s", error)
                # The jitter keeps a fleet from returning to a restarted bus all at once.
                await asyncio.sleep(max(error.retry_after, random.uniform(pause / 2, pause)))
                pause = min(2 * pause, 5)

    async def send(self, method: str, path: str, body: object = None) -> httpx.Response:
        """Makes one try."""
        content, headers = None if body is None else to_json(body), self.headers | {"Content-Type": "application/json"}
        try:
            response = await self.client.request(method, self.url + path, content=content, headers=headers)
        except httpx.TransportError as error:
            raise self.away(error) from error
        await self.check(response)
        return response

    async def call(self, method: str, path: str, body: object = None) -> Any:
        """Makes one try at a request that the bus answers at once."""
        async with self.turns:
            return (await self.send(method, path, body)).json()

    async def get(self, path: str) -> Any:
        return await self.retry(lambda: self.call("GET", path))

    async def post(self, path: str, body: object = None) -> Any:
        """Is for a write that is safe to repeat."""
        return await self.retry(lambda: self.call("POST", path, body))

    async def poll(self, path: str, **query: int) -> Any:
        """Is for a read that the bus holds until it has news."""
        target = f"{path}?{httpx.QueryParams(query).set('wait_seconds', 20)}"
        return (await self.retry(lambda: self.send("GET", target))).json()

    async def pages(self, path: str, query: dict[str, Any]) -> AsyncIterator[Any]:
        params = httpx.QueryParams(query)
        while True:
            response = await self.retry(partial(self.send, "GET", f"{path}?{params}"))
            for item in response.json():
                yield item
            if "next" not in response.links:
                return
            params = params.set("cursor", httpx.URL(response.links["next"]["url"]).params["cursor"])
