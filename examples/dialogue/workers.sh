#!/usr/bin/env bash
# Wakes both agents of openclaw.json for their turns. Ctrl-C stops them.
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT

factbus work --openclaw optimist --capability propose &
factbus work --openclaw skeptic --capability challenge &
wait
