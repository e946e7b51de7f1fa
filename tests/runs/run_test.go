package runs

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"factbus/tests/harness/outside"
)

func TestAGoalIsPlannedDoneReviewedAndWritten(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.Run("", "factbus", "run", "Win").Expect(3, `no live worker offers "plan"`)
	m.hireForDiamond("", nil)
	m.Run("", "factbus", "run", "Win").Expect(0, diamondAnswer, "c: done")
	m.expectCounts(diamondCounts)
	if prompt := m.prompts("plan")[0]; !strings.Contains(prompt, "Win") || !strings.Contains(prompt, "- join: Can join") {
		t.Errorf("the planner was told:\n%s", prompt)
	}
	if claws := m.Output("factbus", "claws"); strings.Contains(claws, "run ") {
		t.Errorf("the run left its claw:\n%s", claws)
	}
}

func TestOneModelFillsAllThreeParts(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	model := outside.Model(t, func(c outside.Conversation) outside.Reply {
		switch {
		case strings.HasPrefix(c.User, "You are the planner"):
			return outside.Reply{Text: `{"steps": [{"id": "a", "capability": "shout", "task": "hello"}]}`}
		case strings.HasPrefix(c.User, "You are the reviewer"):
			return outside.Reply{Text: approved}
		}
		return outside.Reply{Text: "It said " + inputsOf(c.User)[0]}
	})
	m.Worker("--capability", "plan,review,write", "--chat", model, "--model", "any")
	m.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	m.Run("", "factbus", "run", "Shout").Expect(0, "It said HELLO\n")
}

func TestADryRunPrintsAPlanThatRuns(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.hireForDiamond("", nil)
	plan := m.Output("factbus", "run", "--dry-run", "Win")
	m.expectCounts(map[string]int{"plan": 1, "do": 0})
	m.Run(plan, "factbus", "run", "-f", "-").Expect(0, diamondAnswer)
	m.expectCounts(diamondCounts)
	m.Run("", "factbus", "run", "-f", m.file(strings.Replace(diamond, "join", "jion", 1))).Expect(3, `plan.yaml: line 4: step c: no live worker offers the capability "jion"`)
	m.Run("", "factbus", "run", "--dry-run", "-f", "examples/plan/plan.yaml").Expect(0, "warning", "needs: [candidates, prices]")
}

func TestABadPlanGoesBackOnce(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.hire("plan", 1, says(strings.Replace(diamond, "join", "magic", 1), strings.Replace(diamond, "join", "do", 1), `{"steps": [broken`))
	m.hire("do", 1, nest)
	m.Run("", "factbus", "run", "Win", "--reviewer", "none", "--writer", "none").Expect(0, "c(a() b())\n")
	if again := m.prompts("plan")[1]; !strings.Contains(again, `could not be used: step c: no live worker offers the capability "magic"`) {
		t.Errorf("the planner was told:\n%s", again)
	}
	m.Run("", "factbus", "run", "Win", "--reviewer", "none", "--writer", "none").Expect(2, "the planner twice", "JSON is broken")
	m.expectCounts(map[string]int{"plan": 4, "do": 3})
}

func TestARejectedStepIsRetriedWithTheReasons(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.hire("do", 1, says("first", "second"))
	m.hire("review", 1, says("Hmm.", `{"approved": false, "reasons": "cite a source"}`, approved))
	m.Run(steps(1, false), "factbus", "run", "-f", "-", "--writer", "none").Expect(0, "s0: rejected", "second\n")
	if retry := m.prompts("do")[1]; !strings.Contains(retry, "cite a source") || inputsOf(retry)[0] != "first" {
		t.Errorf("the second try was told:\n%s", retry)
	}
	m.expectCounts(map[string]int{"do": 2, "review": 3})
}

func TestTenLargeResultsReachTheWriter(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	large := strings.Repeat("x", 90_000)
	m.hire("do", 10, says(large))
	m.hire("write", 1, says("read"))
	m.Run(steps(10, false), "factbus", "run", "-f", "-", "--reviewer", "none").Expect(0, "read\n")
	if got := strings.Count(m.prompts("write")[0], large); got != 10 {
		t.Errorf("the writer got %d results", got)
	}
	if got := strings.Count(m.Output("factbus", "run", "-f", m.file(steps(10, false)), "--reviewer", "none", "--writer", "none"), large); got != 10 {
		t.Errorf("without a writer, %d results were printed", got)
	}
}

// No step may end until all have begun, on a bus with its default rate limit.
func TestTwoHundredStepsRunAtOnce(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	var begun atomic.Int32
	all := make(chan struct{})
	m.hire("do", 200, func(ctx context.Context, prompt string) string {
		if begun.Add(1) == 200 {
			close(all)
		}
		return after(all, nest)(ctx, prompt)
	})
	m.hire("review", 8, says(approved))
	m.hire("write", 1, sumUp)
	m.Run(steps(200, false), "factbus", "run", "-f", "-").Expect(0, "t0() + t1() + ", " + t199()\n")
	m.expectCounts(map[string]int{"do": 200, "review": 200})
}
