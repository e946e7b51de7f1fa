"""An agent of the OpenAI Agents SDK that delegates over the bus, to workers in any language:

    factbus work --capability shout -- tr a-z A-Z &
    python examples/openai-agents/agent.py &
    factbus ask answer "Have somebody shout hello"

OPENAI_BASE_URL, OPENAI_API_KEY and MODEL choose the model.
"""

import os

from agents import Agent, OpenAIChatCompletionsModel, RunContextWrapper, Runner, function_tool
from openai import AsyncOpenAI

import factbus

bus = factbus.connect()


@function_tool
async def delegate(run: RunContextWrapper[factbus.Task[str]], capability: str, request: str) -> str:
    """Give a request to the agent on the bus that has a capability, and return its answer."""
    run.context.progress(f"asking for {capability}")
    # This makes a child of the task, so it shares the task's budget, and a cancel reaches it.
    return await run.context.ask(capability, request, str, ttl=60)


agent = Agent(
    name="Coordinator",
    instructions="Delegate what others do better. The capability `shout` puts text in capitals.",
    model=OpenAIChatCompletionsModel(os.environ["MODEL"], AsyncOpenAI()),
    tools=[delegate],
)


@bus.worker("answer", concurrency=4)
async def answer(task: factbus.Task[str]) -> str:
    """Answers a request, with the help of other agents."""
    result = await Runner.run(agent, task.input, context=task)
    used = result.context_wrapper.usage
    task.spend(os.environ["MODEL"], used.input_tokens, used.output_tokens)
    return result.final_output


bus.run()
