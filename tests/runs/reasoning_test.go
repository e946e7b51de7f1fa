package runs

import (
	"strings"
	"testing"
)

func TestReasoningIsNeitherVerdictNorAnswer(t *testing.T) {
	t.Parallel()
	m := newTeam(t)
	m.hire("do", 1, says("first", "second"))
	m.hire("review", 1, says(
		`{"approved": true}, or rather {"approved": false}`,
		"I might say "+approved+".\n</think>\n"+`{"approved": false, "reasons": "no number"}`,
		approved,
	))
	m.hire("write", 1, says("<think>Keep it short.</think>The answer"))
	if got := m.Output("factbus", "run", "-f", m.file(steps(1, false))); got != "The answer" {
		t.Errorf("got %q", got)
	}
	m.expectCounts(map[string]int{"do": 2, "review": 3})
	if again := m.prompts("review")[1]; !strings.Contains(again, "both true and false") {
		t.Errorf("the reviewer was not told why: %s", again)
	}
}
