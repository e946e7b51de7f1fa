package mcpbus

import (
	"cmp"
	"slices"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

type senseArguments struct {
	Limit       *int    `json:"limit"`
	WaitSeconds float64 `json:"wait_seconds"`
}

// sensed has the shape of the plugin's answer, so a prompt that was written for one serves the other.
type sensed struct {
	Count   int      `json:"count"`
	Events  []event  `json:"events,omitempty"`
	Holding []string `json:"claimed_by_you,omitempty"`
	More    bool     `json:"more,omitzero"`
}

type event struct {
	Type protocol.EventType `json:"event_type"`
	Fact brief              `json:"fact"`
	Hint string             `json:"action_hint"`
}

func (c caller) sense(in senseArguments) (any, error) {
	limit := *cmp.Or(in.Limit, new(10))
	if limit < 1 || limit > protocol.MaxCatchUp {
		return nil, refusal.New(refusal.Invalid, "limit must be from 1 to %d", protocol.MaxCatchUp)
	}
	call, err := c.as.BeginCall(c.ctx, c.who, c.call)
	if err != nil {
		return nil, err
	}
	defer c.tellProgress(call.Awaited()...)()
	// A model that asks for a longer wait is better served by the longest than by an error.
	found, err := c.as.Sense(c.ctx, call, limit, min(in.WaitSeconds, protocol.MaxWaitSeconds))
	answer := sensed{Holding: found.Holding, More: found.More}
	for _, outcome := range found.Outcomes {
		answer.Events = append(answer.Events, outcomeEvent(outcome))
	}
	for _, f := range found.Fresh {
		b := briefOf(f, preview)
		hint := hintFor(f)
		if b.Cut != "" || f.PayloadFile != nil {
			hint += " fact_bus_query with its fact_id gives the whole payload."
		}
		answer.Events = append(answer.Events, event{protocol.FactAvailable, b, hint})
	}
	for _, f := range found.Reminders {
		hint := "Still unclaimed: fact_bus_claim it if you can do it."
		if f.SourceClawID == c.who.ClawID {
			hint = "Your own task, still unclaimed."
		}
		answer.Events = append(answer.Events, event{protocol.FactAvailable, briefOf(f, glance), hint})
	}
	answer.Count = len(answer.Events)
	return answer, err
}

func outcomeEvent(outcome bus.Outcome) event {
	b := briefOf(outcome.Task, glance)
	if outcome.Task.DeadReason == protocol.Declined {
		return event{protocol.FactDead, b, "The person said no. Do not do what you asked to."}
	}
	if outcome.Task.DeadReason == protocol.Rejected {
		return event{protocol.FactDead, b, "Your task was refused, and would be again. Change it as the error says, or go on without it."}
	}
	if outcome.Task.DeadReason == protocol.BudgetSpent {
		return event{protocol.FactDead, b, "The budget is spent, so no more subtasks can start. Finish with what you have."}
	}
	if outcome.Task.State == protocol.Dead {
		return event{protocol.FactDead, b, "Your task was not done. Publish it again, or go on without it."}
	}
	for _, result := range outcome.Results {
		b.Results = append(b.Results, resultOf(result))
	}
	if slices.ContainsFunc(outcome.Results, func(f *protocol.Fact) bool { return f.PayloadFile != nil }) {
		return event{protocol.FactResolved, b, "Your task is done. This is only the start of its result: fact_bus_query with its fact_id gives the whole."}
	}
	return event{protocol.FactResolved, b, "Your task is done."}
}

func hintFor(f *protocol.Fact) string {
	switch {
	case f.IsTask():
		return "A task: fact_bus_claim it, do it, then fact_bus_resolve."
	case f.Question != nil:
		return "A question that only a person can answer. No action needed."
	case f.Kind == protocol.Request:
		return "Asked of everyone: answer with fact_bus_publish, as a resolution with this parent_fact_id."
	case f.Kind == protocol.Observation, f.Kind == protocol.Assertion:
		return "If you can check it, vote with fact_bus_validate."
	case f.Kind == protocol.Correction:
		return "It corrects an earlier fact: rely on this one."
	case f.Kind == protocol.Resolution:
		return "An answer to its parent fact. No action needed."
	}
	return "No action needed."
}
