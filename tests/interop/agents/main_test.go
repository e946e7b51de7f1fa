//go:build interop

// Package agents_test runs the examples, and other people's clients, against the built binary.
package agents_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"factbus/infra/checkout"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

type object = map[string]any

func example(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(checkout.Path("examples", path))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func read[T any](t *testing.T, shell drive.Shell, args ...string) (value T) {
	t.Helper()
	if err := jsonio.Decode([]byte(shell.Output(slices.Concat([]string{"factbus"}, args, []string{"--json"})...)), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func clawNames(t *testing.T, shell drive.Shell) map[string]string {
	names := map[string]string{}
	for _, claw := range read[[]protocol.Claw](t, shell, "claws") {
		names[claw.ID] = claw.Name
	}
	return names
}

// turn is a scripted model's view of one agent's turn.
type turn struct {
	outside.Conversation
	agent string // known by whose tools it was offered; "" unless they are exactly one agent's nine
}

func scripted(t *testing.T, script func(turn) outside.Reply) string {
	return outside.Model(t, func(c outside.Conversation) outside.Reply {
		var owners []string
		for _, tool := range c.Tools {
			if server, _, ok := strings.Cut(tool, "__fact_bus_"); ok {
				owners = append(owners, strings.TrimPrefix(server, "bus-"))
			}
		}
		if len(owners) != 9 || len(slices.Compact(owners)) != 1 {
			return say("wrong tools: " + strings.Join(c.Tools, " "))
		}
		return script(turn{c, owners[0]})
	})
}

func say(text string) outside.Reply { return outside.Reply{Text: text} }

func (t turn) call(tool string, arguments object) outside.Reply {
	return outside.Reply{Tool: "bus-" + t.agent + "__fact_bus_" + tool, Arguments: arguments}
}

// task is the id that the worker's briefing names.
func (t turn) task() string { return strings.Join(found(`This is task (\w+)`, t.System+t.User), "") }

// answers are the texts of the results that the agent has read.
func (t turn) answers() []string {
	return found(`\.result","payload":\{"text":"([^"]*)"`, strings.Join(t.Results, "\n"))
}

func found(pattern, text string) (matches []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		matches = append(matches, match[1])
	}
	slices.Sort(matches)
	return slices.Compact(matches)
}

// delegate publishes a subtask for each capability, waits for them all, and then has the last word.
func (t turn) delegate(text string, capabilities ...string) outside.Reply {
	const mostWaits = 8
	switch step := len(t.Results); {
	case step < len(capabilities):
		return t.call("publish", object{
			"fact_type": capabilities[step] + ".needed", "semantic_kind": "request", "need_capabilities": capabilities[step : step+1],
			"payload": object{"text": text}, "parent_fact_id": t.task(),
		})
	case len(t.answers()) == len(capabilities):
		return say(t.agent + "(" + strings.Join(t.answers(), " ") + ")")
	case step > mostWaits:
		return say("gave up after " + strings.Join(t.Results, "\n"))
	case t.task() == "": // a chat, and so the agent's only session
		return t.call("sense", object{"wait_seconds": 20})
	}
	// The oldest receipt whose answer has not come names the subtask to wait for.
	subtask := found(`"fact_id":"(\w+)"`, t.Results[len(t.answers())])
	return t.call("query", object{"fact_id": strings.Join(subtask, ""), "wait_seconds": 20})
}
