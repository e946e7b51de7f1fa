"""Matches a socket's events to the tasks that a caller waits for. Their facts lack any field that is empty or 0."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from .wire import Fact


def has_ended(fact: Fact) -> bool:
    return fact["state"] in ("resolved", "dead")


@dataclass(slots=True)
class Ending:
    """What has been heard of one task. If it is over and has no fact, the socket can tell no more."""

    over: asyncio.Event = field(default_factory=asyncio.Event)
    fact: Fact | None = None
    version: int = 0
    results: dict[str, Fact] = field(default_factory=dict)


class Endings:
    def __init__(self) -> None:
        self._awaited: dict[str, Ending] = {}
        # An event can overtake the answer that gives a task's id. It is kept while a publish that began before it is under way.
        self._early: OrderedDict[str, tuple[int, Ending]] = OrderedDict()
        self._publishing: OrderedDict[int, None] = OrderedDict()
        self._ticket = 0

    @contextmanager
    def expecting(self) -> Iterator[None]:
        """Goes around a publish and its `follow`."""
        ticket = self._ticket = self._ticket + 1
        self._publishing[ticket] = None
        try:
            yield
        finally:
            del self._publishing[ticket]
            oldest = next(iter(self._publishing), self._ticket + 1)
            while self._early and next(iter(self._early.values()))[0] < oldest:
                self._early.popitem(last=False)

    def follow(self, fact: Fact) -> Ending:
        fact_id, version = fact["fact_id"], fact.get("version", 0)
        early = self._early.get(fact_id)
        ending = self._awaited.get(fact_id) or (early[1] if early else Ending())
        if ending.fact and ending.version >= version:
            return ending
        if ending.fact:  # it has been redispatched since
            ending = Ending()
        self._awaited[fact_id], ending.version = ending, version
        self.hear(fact)
        return ending

    def hear(self, fact: Fact) -> None:
        if has_ended(fact) and (ending := self._find(fact["fact_id"])) and fact.get("version", 0) >= ending.version:
            ending.fact, ending.version = fact, fact.get("version", 0)
            ending.over.set()
            self._awaited.pop(fact["fact_id"], None)
        elif fact["semantic_kind"] == "resolution" and (ending := self._find(fact.get("parent_fact_id", ""))):
            ending.results[fact["fact_id"]] = fact

    def awaited(self) -> list[str]:
        return list(self._awaited)

    def give_up(self, *fact_ids: str) -> None:
        """Leaves these tasks, or else all, to be read by those who wait for them."""
        for fact_id in fact_ids or self.awaited():
            if ending := self._awaited.pop(fact_id, None):
                ending.over.set()

    def _find(self, fact_id: str) -> Ending | None:
        if (ending := self._awaited.get(fact_id)) or not self._publishing:
            return ending
        ending = self._early.pop(fact_id)[1] if fact_id in self._early else Ending()
        self._early[fact_id] = self._ticket, ending
        return ending
