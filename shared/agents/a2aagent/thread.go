package a2aagent

import (
	"fmt"
	"strings"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/worker"
)

// Only an agent may name a context, so the worker remembers the one that it gave for each thread.
// A worker that has restarted, or has missed a turn, starts a new context and retells the thread.

// A turn is a place in a thread: after so many earlier turns.
type turn struct {
	thread  string
	earlier int
}

func turnOf(task *worker.Task, earlier int) turn {
	thread, inThread := strings.CutPrefix(task.Type, client.ThreadPrefix)
	if !inThread {
		thread = task.ID // a thread that goes on from this task will have this name
	}
	return turn{thread, min(earlier, client.MaxTurns)}
}

func (a *Agent) rememberContext(task *worker.Task, contextID string) {
	if contextID != "" && len(contextID) <= longestContextID {
		a.contexts.Add(turnOf(task, len(task.History)+1), contextID)
	}
}

// takeContext forgets what it returns. So if the agent has dropped that context, the next attempt does without.
func (a *Agent) takeContext(task *worker.Task) string {
	at := turnOf(task, len(task.History))
	contextID, _ := a.contexts.Peek(at)
	a.contexts.Remove(at)
	return contextID
}

func retell(history []client.Turn) string {
	var told strings.Builder
	for _, earlier := range history {
		fmt.Fprintf(&told, "<earlier_turn>\n<asked>%s</asked>\n<answered>%s</answered>\n</earlier_turn>\n\n", payload.Text(earlier.Asked), payload.Text(earlier.Answered))
	}
	return told.String()
}
