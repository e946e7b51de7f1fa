//go:build interop

package agents_test

import (
	"fmt"
	"strings"
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/harness"
	"factbus/tests/harness/outside"
)

func TestDialogue(t *testing.T) {
	bus := harness.Serve(t)
	release := make(chan struct{})
	model := scripted(t, func(turn turn) outside.Reply {
		switch {
		case strings.Contains(turn.User, "background review is back"):
			return say("reporting: " + strings.Join(found(`(no \w+ plan)`, turn.User), ""))
		case strings.Contains(turn.User, "weakest point"):
			select {
			case <-release:
			case <-t.Context().Done():
			}
			return say("no rollback plan")
		}
		return say(fmt.Sprintf("%s after %d", turn.agent, strings.Count(turn.User, "<earlier_turn")))
	})
	gateway := outside.StartGateway(t, example(t, "dialogue/openclaw.json"), bus.URL, model).Ready(t)
	gateway.Start("examples/dialogue/workers.sh").AwaitLog("ready for work", 2)

	t.Run("it stops at its limit", func(t *testing.T) {
		got := gateway.For(t).Output("examples/dialogue/dialogue.sh", "Ship on Friday?", "3")
		if want := "propose: optimist after 0\nchallenge: skeptic after 1\npropose: optimist after 2"; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		used := protocol.Usage{Model: "scripted", InputTokens: 3 * outside.InputTokens, OutputTokens: 3 * outside.OutputTokens, Cost: 3 * (outside.InputTokens + 2*outside.OutputTokens)}
		if got := read[[]protocol.DailyUsage](t, gateway.For(t), "usage", "--by", "model"); len(got) != 1 || got[0].Usage != used {
			t.Errorf("the turns used %+v, want %+v", got, used)
		}
	})

	t.Run("a background task reports back", func(t *testing.T) {
		shell := gateway.For(t)
		report := shell.Output("examples/dialogue/background.sh", "Ship on Friday")
		if state := read[protocol.Fact](t, shell, "get", report).State; state != protocol.Created {
			t.Errorf("the report is %s while the review still runs", state)
		}
		close(release)
		shell.Run("", "factbus", "get", "--wait", report).Expect(0, "reporting: no rollback plan")
	})
}
