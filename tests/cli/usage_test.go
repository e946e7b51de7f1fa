package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/tests/harness/outside"
)

const spend100 = `echo '{"model": "m", "prompt_tokens": 70, "completion_tokens": 30}' >> $FACTBUS_USAGE; `

func TestAModelGetsItsSettings(t *testing.T) {
	u := newUser(t)
	model := outside.Model(t, func(c outside.Conversation) outside.Reply {
		delete(c.Request, "messages")
		return outside.Reply{Text: string(jsonio.Encode(c.Request))}
	})
	chat := []string{"-c", "job", "--chat", model, "--model", "m"}
	u.Worker(append(chat, "--max-tokens", "50", "--temperature", "0", "--reply-schema", `{"type": "object"}`, "--param", "reasoning_effort=low", "--param", `stop=["x"]`)...)
	same(t, u.output("ask", "job", "x"), `{"max_tokens":50,"model":"m","reasoning_effort":"low",`+
		`"response_format":{"json_schema":{"name":"reply","schema":{"type":"object"},"strict":true},"type":"json_schema"},"stop":["x"],"temperature":0}`)
	for _, bad := range [][]string{{"--param", "stop=[x"}, {"--param", "messages=[]"}, {"--temperature", "hot"}, {"--price", "3"}} {
		u.run(append(append([]string{"work"}, chat...), bad...)...).Expect(1, bad[0])
	}
}

func TestAModelsUsageIsCountedStreamedOrNotAndFailedOrNot(t *testing.T) {
	u := newUser(t)
	u.Worker("-c", "job", "--model", "m", "--price", "1000,2000", "--chat", outside.Model(t, func(c outside.Conversation) outside.Reply {
		return outside.Reply{Text: "an answer", Finish: strings.TrimSpace(c.User)}
	}))
	for _, stream := range []string{"--stream=false", "--stream"} {
		u.run("ask", stream, "job", "stop").Expect(0)
		u.run("ask", stream, "--attempts", "1", "job", "length").Expect(2, "cut short")
	}
	says(t, strings.Join(strings.Fields(u.output("usage", "--by", "capability,model")), " "), "job scripted 4 280 120 0.5200")
	says(t, u.output("get", u.facts("dead-letters")[0].ID), "scripted", "100 tokens (70 in, 30 out), cost 0.1300")

	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, u.bus.URL+"/metrics", nil)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(response.Body)
	says(t, string(metrics), `factbus_tokens_today{capability="job",direction="input"} 280`)
}

func TestABudgetEndsAnAgentThatDelegatesForEver(t *testing.T) {
	u := newUser(t)
	u.script("leaf", spend100+"echo done")
	u.script("middle", `while factbus ask --budget 1M leaf x; do :; done; exit 1`)
	u.script("top", `factbus ask middle x`)
	u.run("ask", "--budget", "250", "top", "x").Expect(2, "is dead (budget_spent)", "the budget of 250 tokens")
	top := u.facts("query", "top.request")[0]
	same(t, len(u.facts("query", "leaf.request.result")), 3)
	says(t, u.output("tree", top.ID), "In all: 300 tokens", "300 of 250 tokens spent")
	says(t, u.output("get", top.ID), "Tree's usage:", "300 tokens")
	u.run("ask", "--budget", "1", "leaf", "x").Expect(0, "done")
}

func TestARunOverItsBudgetKeepsWhatItPaidFor(t *testing.T) {
	u := newUser(t)
	dir := t.TempDir()
	u.script("slow", fmt.Sprintf(`touch %s/began; until [ -e %[1]s/go ]; do sleep 0.05; done; %s echo slow answer`, dir, spend100))
	u.script("quick", fmt.Sprintf(`until [ -e %s/began ]; do sleep 0.05; done; %s echo quick answer`, dir, spend100))
	u.script("review", "exit 1")
	plan := filepath.Join(dir, "plan.yaml")
	steps := "steps: [{id: a, capability: quick, task: x}, {id: b, capability: slow, task: x, review: false}, {id: c, capability: quick, task: x, needs: [a]}]"
	if err := os.WriteFile(plan, []byte(steps), 0o600); err != nil {
		t.Fatal(err)
	}
	run := u.Start("factbus", "run", "--budget", "100", "--writer", "none", "-f", plan)
	run.AwaitLog("a: failed", 1)
	u.Output("touch", dir+"/go")
	run.Expect(2, "the budget of 100 tokens", "## a (not reviewed)\nquick answer", "## b\nslow answer", "used 200 tokens")
	same(t, u.facts("query", "run")[0].DeadReason, protocol.BudgetSpent)
}

func TestAskSaysThatItsCapabilityHasUsedItsTokens(t *testing.T) {
	u := newUser(t)
	u.script("job", spend100+`echo oops >> $FACTBUS_USAGE; cat`).AwaitLog("ready", 1)
	says(t, strings.Join(strings.Fields(u.output("limit", "job", "--tokens-per-day", "10")), " "), "none 10")
	u.run("ask", "--stream", "job", "x").Expect(0, "some usage was not counted")
	asking := u.Start("factbus", "ask", "job", "x")
	asking.AwaitLog("job has used its 10 tokens a day", 1)
	u.output("limit", "job", "--tokens-per-day", "none")
	asking.Expect(0)
}
