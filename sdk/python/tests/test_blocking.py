import asyncio
import threading
from typing import assert_type

import pytest
from conftest import serving

import factbus
from factbus import BlockingTask, Bus


async def test_both_sides_can_block(bus: Bus) -> None:
    @bus.worker("double")
    def double(task: BlockingTask[int]) -> int:
        return 2 * task.input

    @bus.worker("sum")
    def total(task: BlockingTask[list[int]]) -> int:
        task.write("1")
        return sum(task.map("double", task.input, int)) + task.once("extra", lambda: 4)

    def call() -> None:
        with factbus.blocking.connect() as blocking:
            assert assert_type(blocking.ask("sum", [1, 2], int), int) == 10
            assert [chunk.text for chunk in blocking.stream("sum", [3])] == ["1", "0"]
            with blocking.watch(fact_type_patterns=["nobody.*"]) as events:
                handle = blocking.submit("nobody", "x")
                assert next(events)["fact"]["fact_id"] == handle.id
            with pytest.raises(TimeoutError):
                handle.result(timeout=0.01)
            handle.cancel()
            with pytest.raises(factbus.Dead, match="cancelled"):
                handle.result()

    async with serving(bus):
        await asyncio.to_thread(call)


async def test_a_stopped_thread_is_told_and_keeps_its_slot(bus: Bus) -> None:
    started, told, go_on = threading.Event(), threading.Event(), threading.Event()

    @bus.worker("hold")
    def hold(task: BlockingTask[str]) -> bool:
        if task.input == "first":
            started.set()
            task.stopped.wait()
            with pytest.raises(asyncio.CancelledError):
                task.ask("nobody", "x")
            told.set()
            go_on.wait()
        return go_on.is_set()

    async with serving(bus):
        first = await bus.submit("hold", "first")
        assert await asyncio.to_thread(started.wait, 10)
        await first.cancel()
        assert await asyncio.to_thread(told.wait, 10)
        second = await bus.submit("hold", "second", bool)
        await asyncio.sleep(0.1)
        go_on.set()
        assert await second.result()
