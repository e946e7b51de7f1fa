package rules

import (
	"slices"
	"strconv"
	"strings"

	"factbus/shared/protocol"
)

// recentActions keeps Slots within the one kilobyte that DynamoDB bills as a unit.
const recentActions = 12

// Activity is what a claw did lately, a line for each action. It is one text because every claim adds to it and few read it.
type Activity string

// Note adds an action, and drops the oldest if need be.
func (a *Activity) Note(verb, fact string, now Time) {
	kept := string(*a)
	if strings.Count(kept, "\n") >= recentActions {
		_, kept, _ = strings.Cut(kept, "\n")
	}
	*a = Activity(kept + strconv.FormatInt(int64(now), 36) + " " + verb + " " + fact + "\n")
}

// Show lists the actions, newest first.
func (a Activity) Show() (actions []protocol.Action) {
	for line := range strings.Lines(string(a)) {
		fields := strings.Fields(line)
		at, _ := strconv.ParseInt(fields[0], 36, 64) // Note wrote it
		actions = append(actions, protocol.Action{Timestamp: Time(at).Seconds(), Action: fields[1], FactID: fields[2]})
	}
	slices.Reverse(actions)
	return actions
}
