package audience_test

import (
	"testing"

	"factbus/shared/core/audience"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

func TestAWorkerThatCameFreeMeanwhileStaysInTheLineup(t *testing.T) {
	var lineup audience.Lineup
	worker := audience.Idle{Claw: "worker", Filter: &rules.Filter{CapabilityOffer: []string{"x"}, Modes: []protocol.Mode{protocol.Exclusive}}}
	next := func() (string, audience.Ticket) {
		return lineup.Next(rules.Queue{Type: "job", Mode: protocol.Exclusive, Capabilities: []string{"x"}}, func(*audience.Idle) bool { return true })
	}
	lineup.Add(worker)
	_, stale := next()
	lineup.Add(worker) // it finished a task while another was being assigned
	lineup.Full(worker.Claw, stale, false)
	claw, ticket := next()
	if claw != worker.Claw {
		t.Fatal("old news took a worker with room out of the lineup")
	}
	lineup.Full(worker.Claw, ticket, false)
	if claw, _ := next(); claw != "" {
		t.Error("a full worker is still in the lineup")
	}
}
