//go:build interop

// Package a2a_test runs other people's A2A clients and agents against the built binary.
package a2a_test

import (
	"strings"
	"syscall"
	"testing"

	"factbus/localstack/stack"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

const scripts = "tests/interop/a2a/testdata/"

func TestTheSDKAsAClientOfOneMachine(t *testing.T) {
	shell := outside.Node(t, harness.Serve(t).URL)
	admin := shell.With("FACTBUS_KEY=" + shell.Output("factbus", "keys", "create", "--role", "admin"))
	useAsClient(t, shell.With("FACTBUS_KEY="+admin.Output("factbus", "keys", "create", "agents")), "streams")
}

func TestTheSDKAsAClientOfTheStack(t *testing.T) {
	local := stack.For(t, stack.Options{})
	shell := outside.Node(t, local.URL).With("FACTBUS_KEY=" + local.AgentKey)
	useAsClient(t, shell, "polls")

	t.Run("and a run there", func(t *testing.T) {
		const plan = "{reviewer: none, writer: none, steps: [{id: a, capability: shout, task: hello}, {id: b, capability: echo, task: b, needs: a}]}"
		shell.For(t).Run(plan, "factbus", "run", "-f", "-").Expect(0, `"payload":{"text":"HELLO"}`)
	})
}

func useAsClient(t *testing.T, shell drive.Shell, home string) {
	shell.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	shell.Worker("--capability", "echo", "--", "sh", "-c", `cat; cp -R "$FACTBUS_FILES/." "$FACTBUS_OUTPUT"`)
	sleeper := shell.Worker("--capability", "sleep", "--", "sleep", "100")
	for i, version := range []string{"1.0", "0.3"} {
		shell.Run("", "node", scripts+"client.cjs", version, home).Expect(0, "completed, fetched and cancelled")
		if !t.Failed() {
			sleeper.AwaitLog("stopped", i+1)
		}
	}
}

// startAgent makes a worker of an agent that the SDK serves.
func startAgent(shell drive.Shell, way string) *drive.Process {
	agent := shell.Start("node", scripts+"agent.cjs", way)
	agent.AwaitLog("is listening", 1)
	shell.Worker("--a2a", strings.Fields(agent.Stderr.String())[0])
	return agent
}

func TestAnAgentOfTheSDKAsAWorker(t *testing.T) {
	for _, way := range []string{"streams", "polls"} {
		t.Run(way, func(t *testing.T) {
			shell := outside.Node(t, harness.Serve(t).URL)
			agent := startAgent(shell, way)
			shell.Run("", "factbus", "ask", "analyse", "this").Expect(0, "analysed this\n")
			shell.Run("", "factbus", "ask", "analyse", "fail", "--attempts", "1").Expect(2, "state failed", "no data")

			ask := shell.Start("factbus", "ask", "analyse", "forever")
			drive.Eventually(t, "its progress shows", func() bool {
				return strings.Contains(shell.Output("factbus", "query", "--state", "claimed", "--json"), `"progress":"thinking hard"`)
			})
			ask.Signal(syscall.SIGINT)
			agent.AwaitLog("got a cancel", 1)
		})
	}
}
