"""The client for a program that does not use asyncio. Its calls are those of `factbus.Bus`, and any thread may make them."""

import asyncio
import atexit
import os
import threading
from typing import Self

from . import _bus
from ._bridge import Bridge
from ._threads import BlockingClient

__all__ = ["Bus", "connect"]


def connect(url: str | None = None, key: str | None = None, *, patience: float = 30) -> "Bus":
    """See factbus.connect."""
    return Bus(_bus.connect(url, key, patience=patience))


class Bus(BlockingClient):
    """It keeps an event loop in a thread of its own, from its first call until it is closed or the program ends."""

    _inner: _bus.Bus

    def __init__(self, inner: _bus.Bus) -> None:
        self._inner = inner
        self.url, self.worker, self.run = inner.url, inner.worker, inner.run
        self._starting = threading.Lock()
        self._running: dict[int, Bridge] = {}  # by process, since a fork has no threads

    @property
    def _bridge(self) -> Bridge:  # type: ignore[override]
        with self._starting:
            if os.getpid() not in self._running:
                loop = asyncio.new_event_loop()
                thread = threading.Thread(target=loop.run_forever, name="factbus", daemon=True)
                thread.start()
                self._running[os.getpid()] = Bridge(loop, thread)
                atexit.register(self.close)
            return self._running[os.getpid()]

    def close(self) -> None:
        """Signs off. Submitted tasks go on."""
        with self._starting:
            bridge = self._running.pop(os.getpid(), None)
        if bridge:
            atexit.unregister(self.close)
            bridge.loop.call_soon_threadsafe(bridge.stop)
            bridge.tidy(self._inner.close)
            bridge.loop.call_soon_threadsafe(bridge.loop.stop)
            bridge.thread.join()
            bridge.loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
