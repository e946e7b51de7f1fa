#!/usr/bin/env bash
# Starts three reviewers, a writer and the two scripts beside this one, for the git repository in $1. Ctrl-C stops them all.
trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
here=$(cd "$(dirname "$0")" && pwd)
cd "${1:?give the folder of a git repository}" || exit
model=(--chat "${MODEL_URL:?set it to an OpenAI-compatible endpoint}" --model "${MODEL:?set it to the name of a model}" --concurrency 4)

for concern in bugs security style; do
  factbus work "${model[@]}" --capability "review-$concern" --system "Review this commit for $concern only. Be brief, and name each file and line." &
done
factbus work "${model[@]}" --capability announce --system "Write release notes for these commits." &
factbus work --capability review-commits -- "$here/review.sh" &
factbus work --capability nightly -- "$here/nightly.sh" &
wait
