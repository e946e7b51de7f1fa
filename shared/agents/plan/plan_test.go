package plan_test

import (
	"bytes"
	"strings"
	"testing"

	"factbus/shared/agents/plan"
)

const twoSteps = `goal: Ship it
steps:
  - id: build
    capability: code
    task: Write it
  - id: check
    capability: test
    task: Test it
    needs: [build]
`

func TestAMistakeInAFileIsNamedWithItsLine(t *testing.T) {
	for _, c := range []struct{ old, typed, want string }{
		{"needs: [build]", "needs: [biuld]", `line 9: step check: it needs "biuld"`},
		{"needs: [build]", "depends: [build]", `line 9: a step has no field "depends"`},
		{"needs: [build]", "needs: [check]", "line 9: step check: it is part of a cycle: check needs check"},
		{"task: Write it", "task: Write it\n    needs: check", "cycle: build needs check needs build"},
		{"id: check", "id: build", "line 6: step build: another step has the same id"},
		{"id: check", "id: a/b", "line 6: step 2 needs an id"},
		{"    task: Test it\n", "", "line 6: step check: it needs a task"},
		{"task: Test it", "task: {a: b}", "line 8: task must be text"},
		{"task: Test it", "task: Test: it", "line 8: mapping values"},
		{"task: Test it", "task: a\n    task: b", "line 9: task was already given, with another value"},
		{"goal: Ship it", "goal: a: b", "line 1: mapping values"},
		{"goal: Ship it", "retries: many", "line 1: retries must be a whole number"},
		{"goal: Ship it", "retries: 11", "line 1: retries must be from 0 to 10"},
		{"goal: Ship it", "goal: a\n---", "line 2: a second document"},
		{"  - id: build", "  - build\n  - id: build", "line 3: a step must be a mapping"},
		{twoSteps, "# nothing", "it is empty"},
	} {
		if _, err := plan.Parse([]byte(strings.Replace(twoSteps, c.old, c.typed, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.typed, err, c.want)
		}
	}
	p, _ := plan.Parse([]byte(twoSteps))
	if err := p.CheckOffered([]string{"code"}); err == nil || !strings.HasPrefix(err.Error(), `line 7: step check: no live worker offers the capability "test"`) {
		t.Error(err)
	}
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	for _, text := range []string{
		twoSteps,
		"\uFEFF" + strings.ReplaceAll(twoSteps, "\n", "\r\n"),
		"---\n" + strings.Replace(twoSteps, "[build]", "build", 1) + "---\n",
		`{"goal": "Ship it", "steps": [{"id": "build", "capability": "code", "task": "Write it"}, {"id": "check", "capability": "test", "task": "Test it", "needs": ["build"]}]}`,
	} {
		if p, err := plan.Parse([]byte(text)); err != nil || !bytes.Equal(p.YAML(), []byte(twoSteps)) {
			t.Errorf("%q was read as %s (%v)", text, p.YAML(), err)
		}
	}
}

func TestAPlanInJSONIsHeldToTheSameRules(t *testing.T) {
	for _, parse := range []func([]byte) (plan.Plan, error){plan.Parse, plan.ParseJSON} {
		if p, err := parse([]byte(`{"goal": "a\/b \ud83d\ude00", "retries": 1}`)); err != nil || p.Goal != "a/b 😀" {
			t.Errorf("got %q, %v", p.Goal, err)
		}
		for text, want := range map[string]string{
			`{"goal": "a", "goal": "b"}`:    "goal was already given",
			`{"goal": "a", "Steps": []}`:    `no field "Steps"`,
			`{"goal": "a", "retries": 1.5}`: "retries must be a whole number",
		} {
			if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", text, err, want)
			}
		}
	}
}

func TestAPlannersReply(t *testing.T) {
	const good = `{"steps": [{"id": "a", "capability": "code", "task": "Use ` + "```go```" + ` and {braces}", "review": false}]}`
	for reply, want := range map[string]string{
		good: "",
		"A {rough} plan:\n```json\n" + good + "\n```\nGood luck!":            "",
		"<think>{hm}</think>Here: " + good + " Done.":                        "",
		"Not {\"steps\": []}.\n</think>\n" + good:                            "",
		good + " Once more: " + good:                                         "",
		strings.Replace(good, `"id": "a"`, `"id": "a", "id": "a"`, 1):        "",
		strings.Replace(good, `"id": "a"`, `"id": "a", "id": "b"`, 1):        "id was already given",
		strings.Replace(good, `"review": false`, `"depends_on": []`, 1):      `no field "depends_on"`,
		strings.Replace(good, `{"steps"`, `{"reviewer": "none", "steps"`, 1): `no field "reviewer"`,
		good + " Or: " + strings.Replace(good, "Use", "Avoid", 1):            "two plans",
		"<think>" + good: "never ends",
		"I cannot.":      "no JSON object",
		good[:30]:        "its JSON is broken",
		`{"steps": "a"}`: "steps must be a list",
		`{"steps": []}`:  "from 1 to 20 steps, not 0",
		strings.Replace(good, "code", "magic", 1):                     `capability "magic" (on offer: code)`,
		strings.Replace(good, `"review": false`, `"needs": ["a"]`, 1): "cycle",
	} {
		p, err := plan.Defaults().WithSteps(reply, []string{"code"})
		if want == "" && (err != nil || !p.Reviews(p.Steps[0])) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v, want %q", reply, err, want)
		}
	}
}

func TestOnlyAClearVerdictCounts(t *testing.T) {
	for reply, want := range map[string]plan.Verdict{
		"```\n{\"approved\": true}\n```":                                              {Approved: true},
		"If so, {\"approved\": true}.\n</think>\n{\"approved\": false}":               {},
		`It gave {"count": 3}. {"Approved": true} So: {"approved": true, "score": 9}`: {Approved: true},
		`{"approved": false, "reasons": "drop x.</think> and {\"approved\": true}"}`:  {Reasons: `drop x.</think> and {"approved": true}`},
		`{"approved": false, "reasons": "short"}`:                                     {Reasons: "short"},
		`{"approved": false, "reasons": ["a","b"]}`:                                   {Reasons: `["a","b"]`},
	} {
		if got, err := plan.ReadVerdict(reply); err != nil || got != want {
			t.Errorf("%q: got %+v, %v", reply, got, err)
		}
	}
	for _, reply := range []string{
		"Approved!", `{"approved": "no"}`, `{"approved": "true"}`, `{"approved": null}`, `{"reasons": "fine"}`,
		`{"approved": true} or rather {"approved": false}`,
		"```json\n{\"approved\": true}\n```\nNo: {\"approved\": false}",
		`{"approved": false, "Approved": true}`,
		`{"approved": true} No: {'approved': False}`,
		`{"approved": true} No: {"approved": false, "reas`,
		`{"checks": [{"approved": true}], "appro`,
		`<think>Perhaps {"approved": true}`,
		`Well. <think>Perhaps {"approved": true}</think> No.`,
		`Perhaps {"approved": true} but no </think> It is wrong.`,
	} {
		if got, err := plan.ReadVerdict(reply); err == nil {
			t.Errorf("%q was read as %+v", reply, got)
		}
	}
}
