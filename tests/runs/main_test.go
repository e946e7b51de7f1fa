// Package runs tests the supervisor through the built binary, with scripted workers.
package runs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
)

const approved = `{"approved": true}`

// team is a bus, and a record of what its workers were asked.
type team struct {
	drive.Shell
	t      testing.TB
	server *harness.Bus
	bus    *client.Client

	mu    sync.Mutex
	asked map[string][]string // by capability
}

func newTeam(t testing.TB, serveArgs ...string) *team {
	server := harness.Serve(t, serveArgs...)
	bus, _ := client.New(server.URL, "")
	return &team{Shell: drive.On(t, server.URL), t: t, server: server, bus: bus, asked: map[string][]string{}}
}

// hire starts a worker that answers prompts as a model would.
func (m *team) hire(capability string, slots int, answer func(ctx context.Context, prompt string) string) {
	drive.Work(m.t, m.bus, capability, slots, func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
		m.mu.Lock()
		m.asked[capability] = append(m.asked[capability], task.Prompt())
		m.mu.Unlock()
		return payload.OfOutput([]byte(answer(ctx, task.Prompt()))), ctx.Err()
	})
}

func (m *team) prompts(capability string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.asked[capability])
}

func (m *team) awaitPrompt(capability string) {
	drive.Eventually(m.t, capability+" is asked", func() bool { return len(m.prompts(capability)) > 0 })
}

func (m *team) expectCounts(want map[string]int) {
	m.t.Helper()
	for capability, count := range want {
		if got := m.prompts(capability); len(got) != count {
			m.t.Errorf("%s was asked %d times, not %d: %.2000q", capability, len(got), count, got)
		}
	}
}

func (m *team) file(plan string) string {
	path := filepath.Join(m.t.TempDir(), "plan.yaml")
	if err := os.WriteFile(path, []byte(plan), 0o600); err != nil {
		m.t.Fatal(err)
	}
	return path
}

// says gives its replies in turn, and then the last one for ever.
func says(replies ...string) func(context.Context, string) string {
	var mu sync.Mutex
	return func(context.Context, string) string {
		mu.Lock()
		defer mu.Unlock()
		reply := replies[0]
		replies = replies[min(1, len(replies)-1):]
		return reply
	}
}

// after holds an answer back until the gate is closed.
func after(gate <-chan struct{}, answer func(context.Context, string) string) func(context.Context, string) string {
	return func(ctx context.Context, prompt string) string {
		select {
		case <-gate:
		case <-ctx.Done():
		}
		return answer(ctx, prompt)
	}
}

// nest answers with its task's first line around its inputs, so that an answer shows the way that it came.
func nest(_ context.Context, prompt string) string {
	task, _, _ := strings.Cut(prompt, "\n")
	return task + "(" + strings.Join(inputsOf(prompt), " ") + ")"
}

func sumUp(_ context.Context, prompt string) string { return strings.Join(inputsOf(prompt), " + ") }

func inputsOf(prompt string) (inputs []string) {
	for _, section := range strings.Split(prompt, "<input ")[1:] {
		inputs = append(inputs, strings.Split(section, "\n")[1])
	}
	return inputs
}

func idOf(run *drive.Process) string {
	run.AwaitLog("\n", 1)
	return strings.Fields(run.Stderr.String())[1]
}

// steps is a plan of so many steps, each of which needs the one before if they are chained.
func steps(count int, chained bool) string {
	lines := []string{"steps:"}
	for i := range count {
		needs := ""
		if chained && i > 0 {
			needs = fmt.Sprint("s", i-1)
		}
		lines = append(lines, fmt.Sprintf("- {id: s%d, capability: do, task: t%[1]d, needs: [%s]}", i, needs))
	}
	return strings.Join(lines, "\n")
}

const diamond = `{"steps": [
  {"id": "a", "capability": "do", "task": "a"},
  {"id": "b", "capability": "do", "task": "b"},
  {"id": "c", "capability": "join", "task": "c", "needs": ["a", "b"]}]}`

const diamondAnswer = "a() + b() + c(a() b())\n"

// hireForDiamond fills every part. The one that is named waits for the gate.
func (m *team) hireForDiamond(held string, gate chan struct{}) {
	for capability, answer := range map[string]func(context.Context, string) string{
		"plan": says("```json\n" + diamond + "\n```"), "do": nest, "join": nest, "review": says(approved), "write": sumUp,
	} {
		if capability == held {
			answer = after(gate, answer)
		}
		m.hire(capability, 4, answer)
	}
}

var diamondCounts = map[string]int{"plan": 1, "do": 2, "join": 1, "review": 3, "write": 1}
