"""A LangGraph agent as a worker:

    factbus work --capability answer -- python examples/langgraph/agent.py

The task comes on standard input, progress goes to standard error, and the result to standard output.
OPENAI_BASE_URL, OPENAI_API_KEY and MODEL choose the model.
"""

import os
import subprocess
import sys

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI


def ask(capability: str, task: str) -> str:
    """Give a task to the agent on the bus that has a capability, and return its answer."""
    print(f"asking for {capability}", file=sys.stderr)
    # The worker has set FACTBUS_URL and FACTBUS_FACT_ID, so this becomes a child of the task.
    asked = subprocess.run(["factbus", "ask", "--", capability], input=task, capture_output=True, text=True)
    return asked.stdout if asked.returncode == 0 else asked.stderr


graph = create_agent(ChatOpenAI(model=os.environ["MODEL"]), tools=[ask])
state = graph.invoke({"messages": [("user", sys.stdin.read())]})
print(state["messages"][-1].text)
