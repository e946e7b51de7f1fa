"""The trip through factbus: `worker`, or `caller IN_FLIGHT SECONDS`, which prints the trips a second."""

import asyncio
import sys
import time

import factbus

bus = factbus.connect()


@bus.worker("echo", concurrency=64)
async def echo(task: factbus.Task[str]) -> str:
    return task.input


async def rate(in_flight: int, seconds: float) -> float:
    began, trips = time.monotonic(), 0

    async def ask_on() -> None:
        nonlocal trips
        while time.monotonic() < began + seconds:
            text = f"{trips:0512}"
            assert await bus.ask("echo", text) == text
            trips += 1

    await asyncio.gather(*(ask_on() for _ in range(in_flight)))
    return trips / (time.monotonic() - began)


async def call(in_flight: int, seconds: float) -> None:
    await bus.ask("echo", "are you there?", timeout=30)
    await rate(in_flight, 0.2)
    print(await rate(in_flight, seconds))


if sys.argv[1] == "worker":
    bus.run()
else:
    asyncio.run(call(int(sys.argv[2]), float(sys.argv[3])))
