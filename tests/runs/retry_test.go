package runs

import (
	"os"
	"path/filepath"
	"testing"
)

func TestARetryRedoesOnlyWhatFailed(t *testing.T) {
	const plan = `{"writer": "none", "reviewer": "none", "steps": [
	  {"id": "a", "capability": "do", "task": "a"},
	  {"id": "b", "capability": "frail", "task": "b", "needs": ["a"]},
	  {"id": "c", "capability": "do", "task": "c", "needs": ["b"]}]}`
	byCommand := func(m *team) string {
		run := m.Run("", "factbus", "run", "-f", m.file(plan))
		run.Expect(2, "step b failed")
		return idOf(run)
	}
	byWorker := func(m *team) string {
		m.Worker("--supervise")
		id := m.Output("factbus", "ask", "--detach", "--attempts", "1", "supervise", "--payload", plan)
		m.Run("", "factbus", "get", "--wait", id).Expect(2, "step b failed")
		return id
	}
	for name, c := range map[string]struct {
		start func(*team) string
		retry string // a line of shell, with the run's id in $0
	}{
		"retry":                   {byCommand, `factbus run --retry $0`},
		"redispatch":              {byCommand, `factbus redispatch $0`},
		"redispatch by a filter":  {byCommand, `factbus redispatch --type '*'`},
		"the step first":          {byCommand, `factbus redispatch --parent $0 && factbus run --retry $0`},
		"redispatch for a worker": {byWorker, `factbus redispatch $0 && factbus get --wait $0`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m, mended := newTeam(t), filepath.Join(t.TempDir(), "mended")
			m.hire("do", 1, nest)
			m.hire("part", 1, nest)
			m.Worker("--capability", "frail", "--", "sh", "-c", `factbus ask part p && test -e "$0" || exit 65`, mended)
			id := c.start(m)
			m.Run("", "sh", "-c", c.retry, id).Expect(2, "step b failed")
			if err := os.WriteFile(mended, nil, 0o600); err != nil {
				t.Fatal(err)
			}
			m.Run("", "sh", "-c", c.retry, id).Expect(0, "c(p())")
			m.Run("", "factbus", "get", "--wait", id).Expect(0, "c(p())")
			m.expectCounts(map[string]int{"do": 2, "part": 1})
		})
	}
}

func TestARetryGivesARejectedStepItsRetriesAnew(t *testing.T) {
	t.Parallel()
	const rejected = `{"approved": false, "reasons": "wrong"}`
	m := newTeam(t)
	m.hire("do", 1, says("one", "two", "three", "four"))
	m.hire("review", 1, says(rejected, rejected, "eh", "what", rejected, approved))
	run := m.Run("", "factbus", "run", "--writer", "none", "--retries", "1", "-f", m.file(steps(1, false)))
	run.Expect(2, "no retries left")
	m.Run("", "factbus", "run", "--retry", idOf(run)).Expect(2, "twice gave a reply")
	m.Run("", "factbus", "run", "--resume", idOf(run)).Expect(2, "twice gave a reply")
	m.Run("", "factbus", "run", "--retry", idOf(run)).Expect(0, "four")
	m.expectCounts(map[string]int{"do": 4, "review": 6})
}
