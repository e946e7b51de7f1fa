//go:build interop

package agents_test

import (
	"syscall"
	"testing"

	"factbus/localstack/stack"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

func TestAKilledWorkersTaskIsFinishedByAnother(t *testing.T) {
	homes := map[string]func(*testing.T) string{
		"one machine": func(t *testing.T) string { return harness.Serve(t).URL },
		"the stack": func(t *testing.T) string {
			local := stack.For(t, stack.Options{})
			return local.BusURL(local.AgentKey)
		},
	}
	for name, start := range homes {
		t.Run(name, func(t *testing.T) {
			shell := drive.On(t, start(t))
			doomed := shell.Worker("--capability", "job", "--lease", "3s", "--", "sleep", "60")
			ask := shell.Start("factbus", "ask", "job", "x")
			doomed.AwaitLog("claimed", 1)
			shell.Worker("--capability", "job", "--", "sh", "-c", "echo done on attempt $FACTBUS_ATTEMPT")
			doomed.Signal(syscall.SIGKILL)
			ask.Expect(0, "done on attempt 2")
		})
	}
}
