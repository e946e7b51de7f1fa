#!/usr/bin/env bash
# A worker's command. Its input is a range of commits, and three reviewers read each one.
#   factbus ask --budget 500k review-commits HEAD~5..HEAD
set -euo pipefail
range=$(cat)
notes=$(mktemp -d)
trap 'rm -r "$notes"' EXIT

commits=$(factbus once commits -- git rev-list --reverse --no-merges --end-of-options "$range" --)
for commit in $commits; do
  declare -A reviewers
  for concern in bugs security style; do
    git show "$commit" | factbus ask --wait "review-$concern" >"$notes/$concern" &
    reviewers[$concern]=$!
  done
  git log -1 --format='## %h %s' "$commit"
  for concern in bugs security style; do
    wait "${reviewers[$concern]}"
    printf '%s: %s\n' "$concern" "$(cat "$notes/$concern")"
  done
done
