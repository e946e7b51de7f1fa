package handlers

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"time"

	"factbus/shared/jsonio"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// OpenClaw runs one turn of an agent for each task, through the openclaw command and its gateway.
type OpenClaw struct {
	Agent    string
	Thinking string // the agent's own level if ""
}

// Handle implements worker.Handler. Each attempt has a session of its own, so that parallel tasks neither queue nor mix.
func (o OpenClaw) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	message, err := tempFile([]byte(briefing(task) + "\n\n" + transcript(task) + task.Prompt()))
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(message)
	seconds := 0 // OpenClaw's word for no limit
	if deadline, ok := ctx.Deadline(); ok {
		seconds = int(math.Ceil(max(time.Until(deadline).Seconds(), 1)))
	}
	argv := []string{
		"openclaw", "agent", "--agent", o.Agent, "--session-key", fmt.Sprintf("factbus-%s-%d", task.ID, task.Attempt),
		"--message-file", message, "--json", "--timeout", strconv.Itoa(seconds),
	}
	if o.Thinking != "" {
		argv = append(argv, "--thinking", o.Thinking)
	}
	output, err := process{argv: argv, env: environment(task), progress: func(string) {}}.run(ctx)
	if err != nil {
		return nil, explained(err, output)
	}
	return openClawReply(output)
}

func openClawReply(output []byte) (protocol.JSON, error) {
	var turn struct {
		Status string `json:"status"`
		Result struct {
			Payloads []struct {
				Text string `json:"text"`
			} `json:"payloads"`
		} `json:"result"`
	}
	if jsonio.Decode(output, &turn) != nil || turn.Status != "ok" || len(turn.Result.Payloads) == 0 {
		return nil, explained(fmt.Errorf("openclaw gave no reply (status %q)", turn.Status), output)
	}
	var texts [][]byte
	for _, part := range turn.Result.Payloads {
		texts = append(texts, []byte(part.Text))
	}
	return payload.OfOutput(bytes.Join(texts, []byte("\n\n"))), nil
}

// briefing keeps an agent that has the bus's tools from fighting its own worker for the task.
func briefing(task *worker.Task) string {
	return fmt.Sprintf("This is task %[1]s from the fact bus. It is already claimed for you, and your reply becomes its result: "+
		"do not claim or resolve it. If you publish subtasks, give them parent_fact_id %[1]s.", task.ID)
}

func transcript(task *worker.Task) string {
	var text strings.Builder
	for _, turn := range task.History {
		fmt.Fprintf(&text, "<earlier_turn to=%q>\n%s\n<answer>\n%s\n</answer>\n</earlier_turn>\n\n", turn.Capability, payload.Text(turn.Asked), payload.Text(turn.Answered))
	}
	return text.String()
}
