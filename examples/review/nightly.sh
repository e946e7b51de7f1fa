#!/usr/bin/env bash
# A worker's command. Its input is a branch, which it has reviewed, and merges if a person says yes.
# Kill it or the bus at any point: no review, question or merge is repeated.
#   factbus schedule add nightly --cron "0 2 * * *" --tz Europe/Berlin --budget 500k nightly next
set -euo pipefail
branch=$(cat)

# The branch may move while this waits, and only what was reviewed may be merged.
base=$(factbus once base -- git rev-parse HEAD)
tip=$(factbus once tip -- git rev-parse --verify --end-of-options "$branch^{commit}")
if git merge-base --is-ancestor "$tip" "$base"; then
  echo "Nothing is new in $branch."
  exit
fi

reviews=$(factbus ask --wait review-commits "$base..$tip")
printf 'Merge %s?\n\n%s\n' "$branch" "$reviews" | factbus question --approve --deadline 20h --default no - >&2 || {
  (($? == 2)) || exit 1 # any other code is an error, and no answer
  echo "$branch was not merged."
  exit
}
factbus once merge -- git merge --quiet --no-ff --no-edit "$tip"
git log --format=%s "$base..$tip" | factbus ask --wait announce
