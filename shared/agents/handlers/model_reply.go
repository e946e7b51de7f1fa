package handlers

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"factbus/shared/protocol"
)

// This file decides whether a model's reply is whole, by whichever way it came.

// normalStops are the names that servers give to a model's own end. Any other reason, known or not, may leave half an answer.
var normalStops = []string{"stop", "stop_sequence", "eos", "eos_token", "end_turn", "complete", "completed"}

// openClawSilence is what an OpenClaw gateway sends in place of an empty reply.
const openClawSilence = "No response from OpenClaw."

// checkStop lets "" pass, since not every server gives a reason.
func checkStop(reason string) error {
	if reason == "" || slices.Contains(normalStops, strings.ToLower(reason)) {
		return nil
	}
	return fmt.Errorf("the model's reply was cut short, for the reason %.50q", reason)
}

// answerIn returns a reply without its reasoning, and refuses one in which nothing else is left.
func answerIn(reply string, strip func(string) (string, error)) (string, error) {
	answer, err := strip(reply)
	if err != nil {
		return "", fmt.Errorf("the model's reply was cut short: %w", err)
	}
	if words := strings.TrimSpace(answer); words == "" || words == openClawSilence {
		return "", errors.New("the model's reply is empty, or holds only reasoning")
	}
	return answer, nil
}

// isSet reports whether an optional member says anything. Servers differ in how they write "none".
func isSet(member protocol.JSON) bool {
	return !slices.Contains([]string{"", "null", "false", `""`, "{}", "[]"}, string(member))
}
