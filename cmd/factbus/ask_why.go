package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/support/pause"
)

// No event tells that a limit or a resting worker holds a task up, so ask looks, and ever less often.
const (
	firstLook   = 1500 * time.Millisecond // out of step with a worker's rests, at whose ends the task is briefly claimed
	longestLook = 30 * time.Second
	// A person at a terminal should not be kept waiting for a question.
	longestLookForAPerson = 2 * time.Second
)

// follow shows a task's progress, and says why it waits whenever the cause is a new one. Give each state of the task to seen.
func follow(ctx context.Context, bus *client.Client, task *protocol.Fact, status statusLine, user *interview) (seen func(*protocol.Fact), stop func()) {
	seen = func(f *protocol.Fact) {
		if !user.isAsking() {
			status.show(describeProgress(f))
		}
	}
	seen(task)
	ctx, cancel := context.WithCancel(ctx)
	var looking sync.WaitGroup
	looking.Go(func() {
		told, longest := protocol.Cause(""), longestLook
		if user.takesAnswers() {
			longest = longestLookForAPerson
		}
		if task.Question != nil && task.State == protocol.Published {
			status.note(fmt.Sprintf("factbus: waiting for `factbus answer %s %s`", task.ID, answerForm(task.Question)))
			return
		}
		for wait := firstLook; pause.For(ctx, wait) == nil; wait = min(2*wait, longest) {
			why, _ := bus.Why(ctx, task.ID) // the wait itself tells of a bus that is gone
			user.put(ctx, status, why.Questions)
			if reason := describeWait(why); reason != "" && why.Cause != told {
				told = why.Cause
				status.note(fmt.Sprintf("factbus: task %s waits: %s", task.ID, reason))
			}
		}
	})
	return seen, func() {
		cancel()
		looking.Wait()
		status.clear()
	}
}

// describeWait returns "" for a wait that is in the ordinary course.
func describeWait(why protocol.Why) string {
	switch limit := why.Limit; why.Cause {
	case protocol.Paused:
		return fmt.Sprintf("%s is paused, until `factbus resume %[1]s`", limit.Capability)
	case protocol.RateLimit:
		return fmt.Sprintf("%s is limited to %s", limit.Capability, formatRate(limit.Rate))
	case protocol.ConcurrencyLimit:
		return fmt.Sprintf("%s is at its limit of %d at once", limit.Capability, limit.Running)
	case protocol.GroupLimit:
		return fmt.Sprintf("%s is at its limit of %d at once for each group", limit.Capability, limit.PerGroup)
	case protocol.MinuteTokenLimit:
		return fmt.Sprintf("%s has used its %d tokens a minute, until %s", limit.Capability, limit.TokensPerMinute, protocol.Time(why.Until).Format(time.TimeOnly))
	case protocol.DayTokenLimit:
		return fmt.Sprintf("%s has used its %d tokens a day, until %s", limit.Capability, limit.TokensPerDay, protocol.Time(why.Until).Format(time.DateTime))
	case protocol.AllResting:
		for _, claw := range why.Claws {
			if claw.Obstacle == protocol.ClawResting {
				return fmt.Sprintf("every worker is resting; %s is %s: %s", claw.Name, claw.Rest.Outcome, claw.Rest.Error)
			}
		}
	default:
	}
	return ""
}
