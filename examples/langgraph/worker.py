"""A LangGraph graph as a worker, whose interrupts become questions in `factbus inbox`:

    python examples/langgraph/worker.py &
    factbus ask announce "Version 2 is out"

It needs no database of checkpoints. If the worker is killed, the graph runs again from its start,
and the bus replays the model's drafts and the person's answers.
OPENAI_BASE_URL, OPENAI_API_KEY and MODEL choose the model.
"""

import os
from dataclasses import dataclass
from typing import Any

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

import factbus

bus = factbus.connect()
model = ChatOpenAI(model=os.environ["MODEL"])


@dataclass
class State:
    messages: list[tuple[str, str]]
    draft: str = ""


@dataclass
class Context:
    task: factbus.Task[str]


async def write(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
    task = runtime.context.task

    async def call_model() -> str:
        reply = await model.ainvoke(state.messages)
        if used := reply.usage_metadata:
            task.spend(model.model_name, used["input_tokens"], used["output_tokens"])
        return str(reply.text)

    return {"draft": await task.once(f"draft {len(state.messages)}", call_model)}


def review(state: State) -> Command[str]:
    answer = interrupt(f"Say ok, or what to change:\n{state.draft}")
    if answer.lower() == "ok":
        return Command(goto=END)
    return Command(goto="write", update={"messages": [*state.messages, ("assistant", state.draft), ("user", answer)]})


builder = StateGraph(State, context_schema=Context).add_sequence([write, review]).add_edge(START, "write")


@bus.worker("announce", concurrency=4)
async def announce(task: factbus.Task[str]) -> str:
    """Writes an announcement, and revises it until a person is content."""
    graph = builder.compile(checkpointer=InMemorySaver())
    step: State | Command[str] = State([("system", "Write a short announcement."), ("user", task.input)])
    while True:
        state = await graph.ainvoke(step, {"configurable": {"thread_id": task.id}}, context=Context(task))
        if "__interrupt__" not in state:
            return state["draft"]
        step = Command(resume={stop.id: await task.question(stop.value) for stop in state["__interrupt__"]})


bus.run()
