//go:build interop

// Package python_test runs the Python client's examples, and installs it as a user would.
package python_test

import (
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"factbus/infra/checkout"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

func withModel(t *testing.T, script func(outside.Conversation) outside.Reply) drive.Shell {
	return drive.On(t, harness.Serve(t).URL).With(
		"PYTHONPATH="+checkout.Path("sdk/python/src"), "OPENAI_BASE_URL="+outside.Model(t, script), "OPENAI_API_KEY=none", "MODEL=scripted",
		"LANGSMITH_TRACING=false", "OPENAI_AGENTS_DISABLE_TRACING=1",
	)
}

func TestLangGraphInterruptIsAQuestionThatOutlivesTheWorker(t *testing.T) {
	worker := []string{filepath.Join(outside.Tool(t, "langgraph"), "bin", "python"), "examples/langgraph/worker.py"}
	var calls atomic.Int32
	shell := withModel(t, func(c outside.Conversation) outside.Reply {
		if calls.Add(1); strings.Contains(c.User, "shorter") {
			return outside.Reply{Text: "v2!"}
		}
		return outside.Reply{Text: "We proudly present version 2"}
	})
	first := shell.Start(worker...)
	task := shell.Output("factbus", "ask", "--detach", "--wait", "--attempts", "1", "announce", "Version 2 is out")
	shell.Output("factbus", "answer", shell.AwaitQuestion("We proudly"), "shorter")
	question := shell.AwaitQuestion("v2!")
	first.Signal(syscall.SIGTERM)
	first.Signal(syscall.SIGINT) // a second signal skips the grace
	first.Expect(0)

	shell.Start(worker...)
	shell.Output("factbus", "answer", question, "ok")
	shell.Run("", "factbus", "get", "--wait", task).Expect(0, "v2!\n")
	if calls.Load() != 2 {
		t.Errorf("the model was called %d times for two drafts", calls.Load())
	}
}

func TestOpenAIAgentDelegatesOverTheBus(t *testing.T) {
	python := filepath.Join(outside.Tool(t, "agents"), "bin", "python")
	shell := withModel(t, func(c outside.Conversation) outside.Reply {
		if len(c.Results) == 0 {
			return outside.Reply{Tool: "delegate", Arguments: map[string]string{"capability": "shout", "request": strings.TrimSpace(c.User)}}
		}
		return outside.Reply{Text: "They say " + c.Results[0]}
	})
	shell.Worker("--capability", "shout", "--", "tr", "a-z", "A-Z")
	shell.Start(python, "examples/openai-agents/agent.py")

	task := shell.Output("factbus", "ask", "--detach", "--wait", "--attempts", "1", "answer", "hello")
	shell.Run("", "factbus", "get", "--wait", task).Expect(0, "They say HELLO\n")
	shell.Run("", "factbus", "tree", task).Expect(0, "shout.request  [resolved by shout]", "200 tokens")
}
