#!/usr/bin/env bash
# Wakes each agent of openclaw.json for its tasks. Ctrl-C stops them all.
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT

factbus work --openclaw researcher --capability research &
factbus work --openclaw coder --capability code &
factbus work --openclaw writer --capability write,review --thinking high &
wait
