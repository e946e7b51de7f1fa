#!/usr/bin/env bash
# Usage: background.sh PLAN. Returns at once. The skeptic examines the plan, and the bus then wakes the optimist with the findings.
set -e
review=$(factbus ask --detach challenge -- "Find the weakest point of this plan: ${1:?give a plan}")
factbus ask --detach --after "$review" propose "The background review is back. Report on it."
