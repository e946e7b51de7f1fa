#!/usr/bin/env bash
# Usage: dialogue.sh TOPIC [TURNS]. Each agent answers what the other said, until the thread is full.
said=${1:?give a topic} turns=${2:-5} thread=dialogue-$(date +%s)-$$
speaker=propose listener=challenge

while true; do
  said=$(factbus ask --thread "$thread" --turns "$turns" "$speaker" <<<"$said")
  case $? in
    0) printf '%s: %s\n' "$speaker" "$said" ;;
    4) exit 0 ;; # the thread is full
    *) exit 1 ;;
  esac
  read -r speaker listener <<<"$listener $speaker"
done
