package client_test

import (
	"slices"
	"testing"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func TestAQueryKeepsItsParametersFromPageToPage(t *testing.T) {
	address, stop := startBus()
	defer stop()
	bus := must(client.New(address, ""))
	claw := must(bus.Connect(t.Context(), protocol.ConnectRequest{Name: "c"}))
	for _, mode := range slices.Repeat(protocol.Modes, 3) {
		must(claw.Publish(t.Context(), protocol.Draft{Type: "job", Mode: mode}))
	}
	tasks := must(client.Collect(bus.Query(t.Context(), protocol.Query{OnlyTasks: true, Limit: new(2)}), -1))
	if len(tasks) != 3 {
		t.Errorf("got %d facts, want the 3 tasks", len(tasks))
	}
}
