import asyncio
from datetime import date

import pytest
from conftest import first_question, serving

import factbus
from factbus import Bus, Task


async def test_a_timeout_fails_the_attempt_but_does_not_count_waits(bus: Bus) -> None:
    @bus.worker("slow", timeout=0.4)
    async def slow(task: Task[str]) -> str:
        if task.input == "sleep":
            await asyncio.sleep(60)
        return await task.question("Which?", choices=["a", "b"])

    async with serving(bus):
        waiting = await bus.submit("slow", "wait", attempts=1)
        question = await first_question(bus)
        with pytest.raises(factbus.Dead, match=r"timed out after 0\.4 s"):
            await bus.ask("slow", "sleep", attempts=1)
        await bus.answer(question, "b")
        assert await waiting.result() == "b"


async def test_a_step_is_done_once_and_keeps_its_type(bus: Bus) -> None:
    days = [date(2026, 1, 1), date(2026, 1, 2)]

    async def pick() -> date:
        return days.pop()

    @bus.worker("twice")
    async def twice(task: Task[str]) -> str:
        day = await task.once("pick", pick)
        task.spend("m", input_tokens=3)
        if task.attempt == 1:
            raise factbus.Later("not yet", wait=0)
        return f"{day.day} in attempt {task.attempt}"

    async with serving(bus):
        handle = await bus.submit("twice", "")
        assert await handle.result() == "2 in attempt 2"
        assert (await handle.usage())["input_tokens"] == 6


@pytest.mark.parametrize("result", [object(), {"n": float("nan")}])
async def test_a_result_that_is_no_json_fails_the_attempt(bus: Bus, result: object) -> None:
    @bus.worker("odd")
    async def odd(task: Task[str]) -> object:
        return result

    async with serving(bus):
        with pytest.raises(factbus.Dead, match=r"serialize|JSON"):
            await bus.ask("odd", "", attempts=1)


async def test_a_stop_leaves_a_subtask_standing_and_a_timeout_does_not(bus: Bus) -> None:
    @bus.worker("parent")
    async def parent(task: Task[str]) -> None:
        with pytest.raises(TimeoutError):
            await task.ask("nobody", "brief", timeout=0.1)
        await task.approve("Go on?")

    async with serving(bus):
        handle = await bus.submit("parent", "")
        await first_question(bus)
    assert [fact["state"] async for fact in bus.query(parent_fact_id=handle.id)] == ["published", "dead"]


async def test_a_refused_worker_raises(bus: Bus) -> None:
    @bus.worker("x", lease=-1)
    async def never(task: Task[str]) -> None: ...

    with pytest.raises(factbus.Error, match="lease"):
        await bus.serve()
