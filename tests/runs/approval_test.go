package runs

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"factbus/tests/harness/drive"
)

const gatedPlan = `{"writer": "none", "reviewer": "none", "steps": [
  {"id": "test", "capability": "do", "task": "test"},
  {"id": "merge", "capability": "join", "task": "merge", "needs": ["test"], "approve": true},
  {"id": "tell", "capability": "do", "task": "tell", "needs": ["merge"]}]}`

func TestAStepWaitsForAYesAndNothingStartsAfterANo(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.hire("do", 1, nest)
	m.hire("join", 1, nest)
	run := m.Start("factbus", "run", "-f", m.file(gatedPlan))
	question := m.AwaitQuestion("Start step merge?")
	run.AwaitLog("factbus answer "+question, 1)
	m.Run("", "factbus", "get", question).Expect(0, "test()")
	m.Output("factbus", "answer", "--as", "the owner", question, "no: too soon")
	run.Expect(2, "the owner said: no: too soon", "--retry "+idOf(run))
	m.expectCounts(map[string]int{"do": 1, "join": 0})

	again := m.Start("factbus", "run", "--retry", idOf(run), "--timeout", "3s")
	question = m.AwaitQuestion("Start step merge?")
	time.Sleep(4 * time.Second) // which the timeout must not count
	m.Output("factbus", "answer", question, "yes")
	again.Expect(0, "tell(merge(test()))")
	m.expectCounts(map[string]int{"do": 2, "join": 1})
}

func TestASupervisorThatIsKilledWhileItAsksCostsNothing(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.hire("do", 1, nest)
	m.hire("join", 1, nest)
	first := m.Worker("--supervise", "--lease", "1s")
	id := m.Output("factbus", "ask", "--detach", "--attempts", "1", "supervise", "--payload", gatedPlan)
	question := m.AwaitQuestion("Start step merge?")
	drive.Eventually(t, "the run waits", func() bool { return strings.Contains(m.Output("factbus", "get", "--json", id), "waits_for") })
	first.Signal(syscall.SIGKILL)
	drive.Eventually(t, "the run is parked", func() bool { return strings.Contains(m.Output("factbus", "get", "--json", id), `"parked"`) })
	m.Worker("--supervise")
	m.Output("factbus", "answer", question, "yes")
	m.Run("", "factbus", "get", "--wait", id).Expect(0, "tell(merge(test()))")
	m.expectCounts(map[string]int{"do": 2, "join": 1})
}
