package runs

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"factbus/tests/harness/filecheck"
)

func TestARunCarriesALongGoalPlanAndAnswer(t *testing.T) {
	t.Parallel()
	m, goal, task, answer := newTeam(t), strings.Repeat("目标", 40_000), strings.Repeat("任务", 40_000), strings.Repeat("回答", 40_000)
	m.hire("plan", 1, says(fmt.Sprintf(`{"steps": [{"id": "a", "capability": "do", "task": %q}]}`, task)))
	m.hire("do", 1, says(answer))
	m.hire("review", 1, says(approved))
	m.hire("write", 1, says("<think>"+task+"</think>"+answer))
	run := m.Run(goal, "factbus", "run", "-")
	if run.Expect(0); run.Stdout.String() != answer {
		t.Fatalf("the answer has %d bytes: %.100s", len(run.Stdout.String()), &run.Stdout)
	}
	for capability, part := range map[string]string{"plan": goal, "do": task, "review": answer, "write": answer} {
		if !strings.Contains(m.prompts(capability)[0], part) {
			t.Errorf("%s was not given all of its text", capability)
		}
	}
	if again := m.Output("factbus", "run", "--resume", idOf(run)); again != answer {
		t.Errorf("resumed, the answer has %d bytes", len(again))
	}
}

func TestARunPassesFilesFromStepToStep(t *testing.T) {
	t.Parallel()
	m, in := newTeam(t), t.TempDir()
	filecheck.Write(t, in, map[string]string{"source": "text"})
	m.Worker("--capability", "shout", "--", "sh", "-c", `tr a-z A-Z < "$FACTBUS_FILES"/source > "$FACTBUS_OUTPUT"/loud`)
	m.Worker("--capability", "pack", "--", "sh", "-c", `cat "$FACTBUS_FILES"/* > "$FACTBUS_OUTPUT"/both; head -c 70000 /dev/zero | tr '\0' x`)
	m.Worker("--supervise")
	const plan = `{"reviewer": "none", "writer": "none", "steps": [{"id": "a", "capability": "shout", "task": "a"},
		{"id": "b", "capability": "pack", "task": "b", "needs": ["a"]}, {"id": "c", "capability": "pack", "task": "c"}]}`
	half := strings.Repeat("x", 70_000)
	for _, command := range [][]string{{"run", "-f", m.file(plan), "--attach"}, {"ask", "supervise", "--payload", plan, "--file"}} {
		out := t.TempDir()
		if got := m.Output(append(append([]string{"factbus"}, command...), filepath.Join(in, "source"), "--output", out)...); got != half+"\n\n"+half {
			t.Errorf("%s printed %d bytes", command[0], len(got))
		}
		filecheck.Holds(t, out, map[string]string{"both": "TEXTtext", "2-both": "text"})
	}
}
