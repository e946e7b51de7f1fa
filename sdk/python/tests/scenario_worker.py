"""The worker that tests/sdk holds to the same behaviour as the other languages'."""

import asyncio
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

import factbus
from factbus import BlockingTask, Task

bus = factbus.connect()
worker = partial(bus.worker, concurrency=2, lease=float(os.environ.get("SCENARIO_LEASE", 2)))
say = partial(print, file=sys.stderr, flush=True)


class Count(BaseModel):
    count: int


class Double(BaseModel):
    double: int


@worker("echo")
async def echo(task: Task[Any]) -> Any:
    for file in task.files:
        await task.attach(file)
    return task.input


@worker("sleep")
async def sleep(task: Task[float]) -> str:
    say("started", task.id)
    try:
        await asyncio.sleep(task.input)
    except asyncio.CancelledError:
        say("stopped", task.id)
        raise
    return f"attempt {task.attempt}"


@worker("block")
def block(task: BlockingTask[float]) -> str:
    time.sleep(task.input)
    return f"attempt {task.attempt}"


@worker("fail")
async def fail(task: Task[str]) -> str:
    if task.attempt == 1:
        raise {
            "never": factbus.Never("as asked"),
            "later": factbus.Later("as asked", wait=1),
            "throttled": factbus.Throttled("as asked", wait=1),
            "error": RuntimeError("as asked"),
        }[task.input]
    return f"attempt {task.attempt}"


@worker("typed")
async def typed(task: Task[Count]) -> Double:
    return Double(double=2 * task.input.count)


@worker("parent")
async def parent(task: Task[str]) -> str:
    async def pay() -> str:
        say("paid", task.id)
        return "paid"

    a = await task.ask("count", task.input, str)
    b = await task.ask("count", task.input, str)
    paid = await task.once("pay", pay)
    return f"{a} {b} {paid} {'yes' if await task.approve('Go on?') else 'no'}"


@worker("talk")
async def talk(task: Task[str]) -> str:
    task.progress("thinking")
    task.write("one ")
    task.write("two")
    task.spend("m", input_tokens=10, output_tokens=5)
    return "one two"


@worker("copy")
async def copy(task: Task[Any]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        for file in task.files:
            await task.download(file, Path(folder, file["name"]))
            await task.attach(Path(folder, file["name"]), file["name"])
    return f"copied {len(task.files)}"


@worker("context")
async def context(task: Task[str]) -> str:
    earlier = [message for turn in task.history for message in (turn.asked, *turn.answered)]
    return ", ".join([*(message.text for message in earlier + task.inputs), task.input])


@worker("fan")
async def fan(task: Task[int]) -> str:
    return str(len([result async for result in task.map("count", map(str, range(task.input)))]))


bus.run(grace=1, on_ready=lambda: say("ready"))
