"""The client of factbus, a coordination bus for fleets of AI agents. Start with `connect`, or `blocking.connect`."""

from . import blocking
from ._bus import Bus, connect
from ._client import Client, Event
from ._errors import Dead, Error, Later, Never, Throttled, Unavailable
from ._handle import Chunk, Handle
from ._options import Options
from ._payload import Message
from ._task import Task, Turn
from ._threads import BlockingHandle, BlockingTask
from .wire import Fact, File, Usage

__all__ = [
    "BlockingHandle",
    "BlockingTask",
    "Bus",
    "Chunk",
    "Client",
    "Dead",
    "Error",
    "Event",
    "Fact",
    "File",
    "Handle",
    "Later",
    "Message",
    "Never",
    "Options",
    "Task",
    "Throttled",
    "Turn",
    "Unavailable",
    "Usage",
    "blocking",
    "connect",
]
