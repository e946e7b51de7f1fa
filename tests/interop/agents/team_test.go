//go:build interop

package agents_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factbus/shared/protocol"
	"factbus/tests/harness"
	"factbus/tests/harness/outside"
)

func TestOpenClawAcceptsEachConfig(t *testing.T) {
	shell := outside.Node(t, "http://127.0.0.1:28080").With("OPENCLAW_GATEWAY_TOKEN=any", "FACTBUS_KEY=any")
	written := func(text string) string {
		path := filepath.Join(t.TempDir(), "openclaw.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	validate := func(config string, code int, verdict string) {
		shell.With("OPENCLAW_CONFIG_PATH="+written(config)).Run("", "openclaw", "config", "validate", "--json").Expect(code, verdict)
	}
	for _, path := range []string{"team/openclaw.json", "dialogue/openclaw.json", "tiers/north.json", "tiers/south.json"} {
		validate(string(example(t, path)), 0, `"valid":true`)
	}
	keyed := shell.Output("factbus", "openclaw", "init", "solo")
	validate(keyed, 0, `"valid":true`)
	validate(strings.Replace(keyed, "ownership", "owner", 1), 1, "owner")
}

// copyFile uses OpenClaw's own tools on the paths in the briefing.
func copyFile(turn turn) outside.Reply {
	switch len(turn.Results) {
	case 0:
		return outside.Reply{Tool: "read", Arguments: object{"path": strings.Join(found(`has this file \(.*\): (\S+)`, turn.User), "")}}
	case 1:
		folder := strings.Join(found(`write them into (\S+)`, turn.User), "")
		return outside.Reply{Tool: "write", Arguments: object{"path": folder + "/copy.txt", "content": turn.Results[0]}}
	}
	return say("copied")
}

func TestTeam(t *testing.T) {
	bus := harness.Serve(t)
	model := scripted(t, func(turn turn) outside.Reply {
		switch {
		case strings.Contains(turn.User, "Copy the file"):
			return copyFile(turn)
		case turn.agent == "coder":
			return turn.delegate("func add(a, b int) int { return a + b }", "review")
		case turn.agent == "writer" && strings.Contains(turn.User, "func add") && len(turn.Results) == 0:
			return turn.call("validate", object{"fact_id": turn.task(), "action": "corroborate"})
		case turn.agent == "writer" && strings.Contains(turn.User, "func add"):
			return say("approved")
		}
		return say(turn.agent + " works in " + strings.Join(found(`\.openclaw/(workspace-\w+)`, turn.System), " ") + ", thinking " + turn.Effort)
	})
	gateway := outside.StartGateway(t, example(t, "team/openclaw.json"), bus.URL, model).Ready(t)
	gateway.Start("examples/team/workers.sh").AwaitLog("ready for work", 3)

	t.Run("each agent has its own workspace and binding", func(t *testing.T) {
		shell := gateway.For(t)
		shell.Run("", "factbus", "ask", "research", "Where are you?").Expect(0, "researcher works in workspace-researcher,")
		shell.Run("", "factbus", "ask", "write", "Where are you?").Expect(0, "writer works in workspace-writer, thinking high")
		shell.Run("", "openclaw", "agents", "bindings").Expect(0, "researcher <- telegram accountId=research", "coder <- discord", "writer <- slack")
	})

	t.Run("two agents complete a code review under their own identities", func(t *testing.T) {
		shell := gateway.For(t)
		shell.Run("", "openclaw", "agent", "--agent", "coder", "--message", "Write add, and have it reviewed").Expect(0, "coder(approved)")

		names, requests := clawNames(t, shell), read[[]protocol.Fact](t, shell, "query", "review.needed")
		if len(requests) != 1 || requests[0].State != protocol.Resolved || len(requests[0].Corroborations) != 1 {
			t.Fatalf("want one resolved request with one vote, got %+v", requests)
		}
		request := requests[0]
		got := [...]string{names[request.SourceClawID], names[*request.ClaimedBy], names[request.Corroborations[0]]}
		if got != [...]string{"coder", "writer", "writer"} {
			t.Errorf("published, claimed and vouched for by %v", got)
		}
	})

	t.Run("an agent reads a file and leaves another", func(t *testing.T) {
		out := t.TempDir()
		gateway.For(t).Run("", "factbus", "ask", "research", "Copy the file", "--file", "go.mod", "--output", out).Expect(0, "copied")
		if copied, _ := os.ReadFile(filepath.Join(out, "copy.txt")); !strings.HasPrefix(string(copied), "module factbus") {
			t.Errorf("the copy holds %.200q", copied)
		}
	})

	t.Run("a failure of OpenClaw's reaches the asker", func(t *testing.T) {
		shell := gateway.For(t)
		shell.Worker("--openclaw", "nobody", "--capability", "haunt")
		shell.Start("factbus", "ask", "haunt", "boo").AwaitLog("Unknown agent", 1) // the worker is at fault, so it rests and the task waits
	})
}
