#!/usr/bin/env bash
# Wakes the agents of both gateways, each with one slot. Ctrl-C stops them all.
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
export FACTBUS_CHAT_KEY=${OPENCLAW_GATEWAY_TOKEN:?set it to the token of the gateways}
north=${NORTH:-http://127.0.0.1:18789} south=${SOUTH:-http://127.0.0.1:19789}

agent() { # GATEWAY AGENT CAPABILITY ROLE
  factbus work --chat "$1" --model "openclaw/$2" --name "$2" --capability "$3" --system "$4" &
}
delegate="Delegate with fact_bus_publish, wait for each subtask with fact_bus_query, and then answer."

agent "$north" orchestrator orchestrate "Split the goal between the capabilities research and code. $delegate"
agent "$north" researcher research "You research. The capability search finds sources for you. $delegate"
agent "$south" coder code "You write code. The capability test checks it for you. $delegate"
agent "$north" searcher search "Find sources for what you are asked."
agent "$south" tester test "Test what you are given, and say what fails."
wait
