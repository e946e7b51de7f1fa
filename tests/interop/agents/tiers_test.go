//go:build interop

package agents_test

import (
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

func TestThreeTiersAcrossTwoGateways(t *testing.T) {
	bus := harness.Serve(t)
	delegatesTo := map[string][]string{"orchestrator": {"research", "code"}, "researcher": {"search"}, "coder": {"test"}}
	model := scripted(t, func(turn turn) outside.Reply { return turn.delegate("your part", delegatesTo[turn.agent]...) })
	north := outside.StartGateway(t, example(t, "tiers/north.json"), bus.URL, model)
	south := outside.StartGateway(t, example(t, "tiers/south.json"), bus.URL, model)
	shell := drive.On(t, bus.URL).With("NORTH="+north.Ready(t).URL, "SOUTH="+south.Ready(t).URL, "OPENCLAW_GATEWAY_TOKEN="+outside.GatewayToken)
	shell.Start("examples/tiers/workers.sh").AwaitLog("ready for work", 5)

	// Two goals at once, on one slot for each agent.
	goals := []string{shell.Output("factbus", "ask", "-d", "orchestrate", "one"), shell.Output("factbus", "ask", "-d", "orchestrate", "two")}
	for _, goal := range goals {
		shell.Run("", "factbus", "get", "--wait", goal).Expect(0, "orchestrator(coder(tester()) researcher(searcher()))")
		shell.Run("", "factbus", "tree", goal).Expect(0,
			"orchestrate.request  [resolved by orchestrator]", "research.needed  [resolved by researcher]", "search.needed  [resolved by searcher]",
			"code.needed  [resolved by coder]", "test.needed  [resolved by tester]")
		if facts := read[[]protocol.Fact](t, shell, "tree", goal); len(facts) != 10 {
			t.Errorf("the tree has %d facts, not five tasks and their results", len(facts))
		}
	}
}
