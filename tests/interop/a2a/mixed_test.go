//go:build interop

package a2a_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"factbus/tests/harness"
	"factbus/tests/harness/outside"
)

const gatewayConfig = `{
  "agents": {"ownership": "explicit", "entries": {"lead": {}, "researcher": {}}},
  "channels": {"a2a": {"enabled": true, "exposeAgents": ["researcher"], "peers": {"bus": {"token": "token-of-the-bus"}}}},
  "bindings": [{"agentId": "researcher", "match": {"channel": "a2a"}}]
}`

const modelsPlan = "Here is my plan.\n```json\n" + `{"steps": [
  {"id": "candidates", "capability": "research", "task": "Name a queue"},
  {"id": "prices", "capability": "price", "task": "Price a queue"},
  {"id": "comparison", "capability": "analyse", "task": "Compare", "needs": ["candidates", "prices"]}]}` + "\n```"

func lastInput(prompt string) string {
	inputs := regexp.MustCompile(`<input .*\n(.*)`).FindAllStringSubmatch(prompt, -1)
	return inputs[len(inputs)-1][1]
}

func TestOpenClawAndItsFellows(t *testing.T) {
	var plans, researches, prices atomic.Int32
	retrying, killed := make(chan struct{}), make(chan struct{})
	model := outside.Model(t, func(c outside.Conversation) outside.Reply {
		say := func(text string) outside.Reply { return outside.Reply{Text: text} }
		switch {
		case strings.Contains(c.User, "You are the planner"):
			plans.Add(1)
			return say(modelsPlan)
		case strings.Contains(c.User, "You are the reviewer") && lastInput(c.User) == "some queue":
			return say(`{"approved": false, "reasons": "give its name"}`)
		case strings.Contains(c.User, "You are the reviewer"):
			return say(`{"approved": true}`)
		case strings.Contains(c.User, "You are the writer"):
			return say("We " + lastInput(c.User))
		case strings.Contains(c.User, "give its name"):
			if researches.Add(1) == 2 {
				close(retrying)
			}
			<-killed
			return say("NATS")
		case strings.Contains(c.User, "Name a queue"):
			researches.Add(1)
			return say("some queue")
		}
		return say("I am here")
	})
	busURL := harness.Serve(t).URL
	gateway := outside.StartGateway(t, []byte(gatewayConfig), busURL, model).Ready(t)
	gateway.Worker("--openclaw", "researcher", "--capability", "research")

	t.Run("one run mixes OpenClaw, A2A and a webhook, and is killed and resumed", func(t *testing.T) {
		shell := gateway.For(t)
		webhook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			prices.Add(1)
			fmt.Fprint(w, "$49")
		}))
		defer webhook.Close()
		shell.Worker("--openclaw", "lead", "--capability", "plan,review,write")
		shell.Worker("--webhook", webhook.URL, "--capability", "price")
		analyst := startAgent(shell, "streams")

		run := shell.Start("factbus", "run", "Recommend a queue")
		run.AwaitLog("candidates: rejected", 1)
		<-retrying
		run.Signal(syscall.SIGKILL)
		run.Wait()
		close(killed)
		shell.Run("", "factbus", "run", "--resume", strings.Fields(run.Stderr.String())[1]).Expect(0, "We analysed NATS at $49\n")

		got := [...]int32{plans.Load(), researches.Load(), prices.Load(), int32(strings.Count(analyst.Stderr.String(), "got a task"))}
		if got != [...]int32{1, 2, 1, 1} {
			t.Errorf("the planner, the researcher, the webhook and the analyst were asked %v times", got)
		}
	})

	t.Run("one command serves an OpenClaw agent over A2A", func(t *testing.T) {
		const call = `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"m","role":"ROLE_USER","parts":[{"text":"Hello?"}]}}}`
		gateway.For(t).Run("", "node", "-e", `fetch(process.argv[1], {method: 'POST', body: process.argv[2]}).then(r => r.text()).then(console.log)`,
			busURL+"/a2a/research", call).Expect(0, "TASK_STATE_COMPLETED", "I am here")
	})

	t.Run("OpenClaw's own A2A channel is a worker", func(t *testing.T) {
		shell := gateway.For(t).With("FACTBUS_A2A_KEY=token-of-the-bus")
		shell.Worker("--a2a", gateway.URL)
		shell.Run("", "factbus", "ask", "researcher", "Hello?").Expect(0, "I am here\n")
	})
}
