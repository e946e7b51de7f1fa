"""The Python member of the mixed team, which leads the other two."""

import asyncio

from pydantic import BaseModel

import factbus

bus = factbus.connect()


class Size(BaseModel):
    words: int


@bus.worker("edit")
async def edit(task: factbus.Task[str]) -> str:
    size, title = await asyncio.gather(task.ask("measure", task.input, Size), task.ask("title", task.input, str))
    if await task.approve(f"Publish {title}, of {size.words} words?"):
        return f"{title}\n\n{task.input}"
    return "It was not published."


bus.run()
