package runs

import (
	"strings"
	"syscall"
	"testing"

	"factbus/tests/harness"
)

func TestAKilledRunResumesWithoutRepeatingWork(t *testing.T) {
	t.Parallel()
	for held := range diamondCounts {
		t.Run("while "+held+" is at work", func(t *testing.T) {
			m, gate := newTeam(t), make(chan struct{})
			m.hireForDiamond(held, gate)
			run := m.Start("factbus", "run", "Win")
			m.awaitPrompt(held)
			run.Signal(syscall.SIGKILL)
			run.Wait()
			m.hire("newcomer", 1, nest) // the planner's prompt would now be another
			close(gate)
			for range 2 { // the second finds it ended
				m.Run("", "factbus", "run", "--resume", idOf(run)).Expect(0, diamondAnswer)
			}
			m.expectCounts(diamondCounts)
		})
	}
}

func TestTwoSupervisorsOfOneRunRepeatNothing(t *testing.T) {
	t.Parallel()
	m, gate := newTeam(t), make(chan struct{})
	m.hireForDiamond("join", gate)
	first := m.Start("factbus", "run", "Win")
	second := m.Start("factbus", "run", "--resume", idOf(first))
	second.AwaitLog(": done", 2)
	close(gate)
	first.Expect(0, diamondAnswer)
	second.Expect(0, diamondAnswer)
	m.expectCounts(diamondCounts)
}

func TestARunOutlivesARestartOfTheBus(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	m, gate := newTeam(t, "--data", data), make(chan struct{})
	outer := t
	t.Run("killed and started again", func(t *testing.T) { // a subtest, so that the workers leave before the second bus does
		m.t = t
		m.hireForDiamond("join", gate)
		run := m.Start("factbus", "run", "Win")
		m.awaitPrompt("join")
		m.server.Kill()
		close(gate)
		harness.Serve(outer, "--data", data, "--listen", strings.TrimPrefix(m.server.URL, "http://"))
		run.Expect(0, diamondAnswer)
		m.expectCounts(diamondCounts)
	})
}

func TestAWorkerResumesTheRunOfOneThatDied(t *testing.T) {
	t.Parallel()
	m, gate := newTeam(t), make(chan struct{})
	m.hireForDiamond("join", gate)
	doomed := m.Worker("--supervise", "--lease", "2s")
	ask := m.Start("factbus", "ask", "supervise", "Win")
	m.awaitPrompt("join")
	doomed.Signal(syscall.SIGKILL)
	m.Worker("--supervise")
	close(gate)
	ask.Expect(0, diamondAnswer)
	m.expectCounts(diamondCounts)
	if prompt := m.prompts("plan")[0]; strings.Contains(prompt, "supervise") {
		t.Errorf("the planner was offered the supervisor:\n%s", prompt)
	}
}

func TestAnotherKeyCannotTakeARunUp(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	owner := m.With("FACTBUS_KEY=" + m.Output("factbus", "keys", "create", "--role", "admin"))
	other := m.With("FACTBUS_KEY=" + owner.Output("factbus", "keys", "create", "other"))
	run := owner.Start("factbus", "run", "--wait", "Win")
	run.AwaitLog("\nrun ", 1)
	_, id, _ := strings.Cut(strings.TrimSpace(run.Stderr.String()), "\nrun ")
	other.Run("", "factbus", "run", "--cancel", id).Expect(1, "another key")
	owner.Run("", "factbus", "run", "--cancel", id).Expect(0)
	run.Expect(2, "cancelled")
}
