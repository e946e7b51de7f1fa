package runs

import (
	"context"
	"strings"
	"syscall"
	"testing"
	"time"

	"factbus/tests/harness/drive"
)

// hireEndless starts a worker whose task ends only by being stopped, which closes the channel.
func (m *team) hireEndless(capability string) <-chan struct{} {
	stopped := make(chan struct{})
	m.hire(capability, 1, func(ctx context.Context, _ string) string {
		<-ctx.Done()
		close(stopped)
		return ""
	})
	return stopped
}

func expectStopped(t *testing.T, stopped <-chan struct{}) {
	t.Helper()
	select {
	case <-stopped:
	case <-time.After(drive.Patience):
		t.Error("the unfinished step was not cancelled")
	}
}

const doomedPlan = `{"writer": "none", "retries": 1, "steps": [
  {"id": "good", "capability": "do", "task": "good", "review": false},
  {"id": "bad", "capability": "join", "task": "bad", "needs": ["good"]},
  {"id": "never", "capability": "do", "task": "never", "needs": ["bad"]},
  {"id": "long", "capability": "endless", "task": "long"}]}`

func TestAStepThatFinallyFailsEndsTheRunWithWhatSucceeded(t *testing.T) {
	t.Parallel()
	m, gate := newTeam(t), make(chan struct{})
	m.hire("do", 1, nest)
	m.hire("join", 1, after(gate, nest))
	m.hire("review", 1, says(`{"approved": false, "reasons": "all wrong"}`))
	stopped := m.hireEndless("endless")
	run := m.Start("factbus", "run", "-f", m.file(doomedPlan))
	m.awaitPrompt("endless")
	run.Signal(syscall.SIGINT)
	run.Expect(130, "--resume "+idOf(run))
	close(gate)
	for range 2 {
		m.Run("", "factbus", "run", "--resume", idOf(run)).Expect(2, "step bad was rejected", "all wrong", "## good\ngood()\n")
	}
	expectStopped(t, stopped) // though an earlier supervisor published it
	m.expectCounts(map[string]int{"do": 1, "join": 2, "endless": 1})
	m.Run("", "factbus", "get", idOf(run)).Expect(0, "dead", "step bad was rejected")
}

func TestAWorkersFailureEndsASupervisedRunWithItsCause(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.hire("do", 1, nest)
	m.hire("review", 1, says(approved))
	stopped := m.hireEndless("endless")
	m.Worker("--capability", "join", "--", "sh", "-c", "echo out of paper >&2; exit 1")
	supervisor := m.Worker("--supervise")
	m.Run("", "factbus", "ask", "supervise", "--attempts", "2", "--payload", doomedPlan).Expect(2, "step bad failed", "out of paper", "succeeded, with the ids of their results: good (")
	expectStopped(t, stopped)
	m.expectCounts(map[string]int{"do": 1, "endless": 1})
	if log := supervisor.Stderr.String(); strings.Contains(log, "out of paper") {
		t.Errorf("a task's data reached the log:\n%s", log)
	}
	m.Run("", "factbus", "ask", "supervise", "--attempts", "1", "Win").Expect(2, `no live worker offers "plan"`)
}

func TestARunsTimeIsBounded(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	stopped := m.hireEndless("do")
	m.Run(steps(2, false), "factbus", "run", "-f", "-", "--reviewer", "none", "--writer", "none", "--timeout", "3s").Expect(2, "time was up")
	expectStopped(t, stopped)
	if waiting := m.Output("factbus", "query", "run.step", "--json"); strings.Count(waiting, `"dead_reason":"cancelled"`) != 2 {
		t.Errorf("want two cancelled steps: %s", waiting)
	}
}
