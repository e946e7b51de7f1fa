import asyncio
import itertools
import os
import subprocess
from contextlib import aclosing
from datetime import date
from pathlib import Path
from typing import Any, assert_type

import pytest
from conftest import Server, serving
from pydantic import BaseModel

import factbus
from factbus import Bus, Task


class Trip(BaseModel):
    day: date
    stops: list[int]


def offer_echo(bus: Bus) -> None:
    @bus.worker("echo", concurrency=8)
    async def echo(task: Task[Any]) -> Any:
        if task.input == "die":
            raise factbus.Never("as asked")
        return task.input


async def test_values_come_back_as_they_went(bus: Bus) -> None:
    offer_echo(bus)
    trip = Trip(day=date(2026, 1, 2), stops=[1])
    async with serving(bus):
        assert assert_type(await bus.ask("echo", trip, Trip), Trip) == trip
        assert await bus.ask("echo", trip.model_dump_json(), Trip) == trip
        assert await bus.ask("echo", [1, 2], list[int]) == [1, 2]
        for value in "", "\ud800 é", {"a": None}, "é" * 20_000, "é" * 100_000, {"n": "x" * 2_000_000}:
            assert assert_type(await bus.ask("echo", value), Any) == value


async def test_bytes_travel_as_a_file(bus: Bus) -> None:
    @bus.worker("flip")
    async def flip(task: Task[bytes]) -> bytes:
        return task.input[::-1]

    async with serving(bus):
        assert await bus.ask("flip", b"\0\xff") == b"\xff\0"


async def test_refusals_have_the_code_of_the_bus(bus: Bus) -> None:
    with pytest.raises(factbus.Error, match="priority") as refused:
        await bus.submit("echo", "x", priority=99)
    assert refused.value.code == "invalid"
    with pytest.raises(factbus.Error, match="bad_key"):
        await factbus.connect(key="wrong").ask("echo", "x")
    with pytest.raises(TypeError, match="no option 'budgett'"):
        await bus.submit("echo", "x", budgett=1)  # type: ignore[call-arg]


async def test_an_absent_bus_is_an_error_that_hides_the_key(tmp_path: Path) -> None:
    gone = Server(tmp_path)
    gone.kill()
    with pytest.raises(factbus.Error, match="no bus answers") as refused:
        await factbus.connect(gone.url + "/k/secret", patience=0).ask("echo", "x")
    assert "secret" not in str(refused.value)


async def test_giving_up_kills_the_task(bus: Bus) -> None:
    await bus.publish("so that the claw is there", fact_type="note")
    asking = asyncio.create_task(bus.ask("nobody", "cancelled as it is published"))
    await asyncio.sleep(0)
    asking.cancel()
    await asyncio.wait([asking])
    with pytest.raises(TimeoutError):
        await bus.ask("nobody", "timed out", timeout=0.05)
    assert [fact["dead_reason"] async for fact in bus.query(fact_type="nobody.*", limit=1)] == ["cancelled"] * 2


async def test_an_idempotency_key_shares_a_task(bus: Bus) -> None:
    offer_echo(bus)
    handles = [await one.submit("echo", "x", idempotency_key="k") for one in (bus, bus, factbus.connect())]
    async with serving(bus):
        assert [(handle.id, await handle.result()) for handle in handles] == [(handles[0].id, "x")] * 3


async def test_a_task_can_follow_another(bus: Bus) -> None:
    @bus.worker("join")
    async def join(task: Task[str]) -> str:
        return "".join(given.text for given in task.inputs) + task.input

    first = await bus.submit("join", "a" * 200_000)
    second = await bus.submit("join", "b" * 200_000, after=[first.id], inputs=[first.id])
    async with serving(bus):
        [result] = await second.results()
    assert (result.text, result.fact["dead_reason"]) == ("a" * 200_000 + "b" * 200_000, "")


async def test_map_keeps_order_and_reads_lazily(bus: Bus) -> None:
    offer_echo(bus)
    async with serving(bus):
        items = [*map(str, range(300)), "die", "x" * 200_000]
        results = [one async for one in bus.map("echo", items, str, on_dead=lambda dead: dead.code)]
        assert results == [*items[:300], "rejected", items[-1]]
        endless = itertools.count()
        async with aclosing(bus.map("echo", endless, int, window=5)) as numbers:
            assert await anext(numbers) == 0
        assert next(endless) == 5
    assert {fact["state"] async for fact in bus.query(fact_type="echo.request")} == {"resolved", "dead"}


async def test_a_stream_is_the_whole_answer(bus: Bus) -> None:
    @bus.worker("talk")
    async def talk(task: Task[str]) -> str:
        task.progress("thinking")
        task.write("🙂" * 50_000)
        return "🙂" * 50_000 + " and the rest"

    async with serving(bus):
        chunks = [chunk async for chunk in bus.stream("talk", "")]
    assert chunks[0].progress == "thinking"
    assert "".join(chunk.text for chunk in chunks) == "🙂" * 50_000 + " and the rest"


async def test_a_caller_outlasts_a_restart(tmp_path: Path) -> None:
    server = Server(tmp_path)
    bus = factbus.connect(server.url)
    try:
        handle = await bus.submit("nobody", "x")
        server.kill()
        server.start()  # the loop stands still, so the end comes before the socket is back
        subprocess.run([os.environ["FACTBUS"], "cancel", handle.id], env={"FACTBUS_URL": server.url}, check=True)
        with pytest.raises(factbus.Dead, match="cancelled"):
            await handle.result()
        await bus.close()
    finally:
        server.kill()
