//go:build interop

package agents_test

import (
	"path/filepath"
	"strings"
	"testing"

	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

func TestLangGraphAgentAsWorker(t *testing.T) {
	python := filepath.Join(outside.Tool(t, "langgraph"), "bin", "python")
	model := outside.Model(t, func(c outside.Conversation) outside.Reply {
		if len(c.Results) == 0 {
			return outside.Reply{Tool: "ask", Arguments: object{"capability": "shout", "task": strings.TrimSpace(c.User)}}
		}
		return say("They say " + strings.TrimSpace(c.Results[0]))
	})
	shell := drive.On(t, harness.Serve(t).URL).With("OPENAI_BASE_URL="+model, "OPENAI_API_KEY=none", "MODEL=scripted", "LANGSMITH_TRACING=false")
	shell.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	shell.Worker("--capability", "answer", "--", python, "examples/langgraph/agent.py")

	task := shell.Output("factbus", "ask", "--detach", "--attempts", "1", "answer", "hello")
	shell.Run("", "factbus", "get", "--wait", task).Expect(0, "They say HELLO\n")
	shell.Run("", "factbus", "tree", task).Expect(0, "shout.request  [resolved by shout]")
}
