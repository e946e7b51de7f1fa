package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"factbus/shared/agents/reasoning"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

// OpenClaw runs one turn of an agent for each task, through the openclaw command and its gateway.
type OpenClaw struct {
	Agent    string
	Thinking string        // the agent's own level if ""
	Timeout  time.Duration // after which the gateway ends the turn, even if the worker has gone; zero for never
}

// Handle implements worker.Handler. Each attempt has a session of its own, so that parallel tasks neither queue nor mix.
func (o OpenClaw) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	space, err := newWorkspace(ctx, task, false)
	if err != nil {
		return nil, err
	}
	defer space.remove()
	message := filepath.Join(space.dir, "message")
	if err := os.WriteFile(message, []byte(briefing(task)+space.describe(task)+"\n\n"+transcript(task)+task.Prompt()), 0o600); err != nil {
		return nil, err
	}
	seconds := int(math.Ceil(o.Timeout.Seconds()))
	argv := []string{
		"openclaw", "agent", "--agent", o.Agent, "--session-key", fmt.Sprintf("factbus-%s-%d", task.ID, task.Attempt),
		"--message-file", message, "--json", "--timeout", strconv.Itoa(seconds),
	}
	if o.Thinking != "" {
		argv = append(argv, "--thinking", o.Thinking)
	}
	output, err := process{argv: argv, env: environment(task), progress: func(string) {}, stream: io.Discard}.output(ctx)
	task.Spend(openClawUsage(output))
	if err != nil {
		return nil, blameOpenClaw(explained(err, output))
	}
	answer, err := openClawReply(output)
	if err != nil {
		return nil, fmt.Errorf("openclaw: %w", err)
	}
	return payload.OfOutput([]byte(answer)), space.attachOutput(ctx, task)
}

// openClawReply looks past the status, since OpenClaw may report "ok" for a turn that timed out or broke.
func openClawReply(output []byte) (string, error) {
	var turn struct {
		Status string `json:"status"`
		Result struct {
			Payloads []struct {
				Text        string `json:"text"`
				IsError     bool   `json:"isError"`
				IsReasoning bool   `json:"isReasoning"`
			} `json:"payloads"`
			Meta struct {
				Aborted    bool          `json:"aborted"`
				StopReason string        `json:"stopReason"`
				Error      protocol.JSON `json:"error"`
			} `json:"meta"`
		} `json:"result"`
	}
	err := jsonio.Decode(output, &turn)
	switch meta := turn.Result.Meta; {
	case turn.Status == "error":
		return "", blameOpenClaw(explained(errors.New("the turn failed"), output))
	case err != nil || turn.Status != "ok":
		return "", explained(fmt.Errorf("there is no reply (status %.50q)", turn.Status), output)
	case isSet(meta.Error):
		return "", blameOpenClaw(explained(errors.New("the turn failed"), meta.Error))
	case meta.Aborted:
		return "", explained(errors.New("the turn was aborted"), output)
	}
	var texts []string
	for _, part := range turn.Result.Payloads {
		if part.IsError {
			return "", blameOpenClaw(explained(errors.New("the turn failed"), []byte(part.Text)))
		}
		if !part.IsReasoning && part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	if err := checkStop(turn.Result.Meta.StopReason); err != nil {
		return "", err
	}
	return answerIn(strings.Join(texts, "\n\n"), reasoning.Strip)
}

// openClawUsage sums all the model's calls in the turn. OpenClaw counts cached input apart.
func openClawUsage(output []byte) protocol.Usage {
	var turn struct {
		Result struct {
			Meta struct {
				AgentMeta struct {
					Model string
					Usage struct {
						Input, Output, CacheRead, CacheWrite int
						Cost                                 struct{ Total float64 } // at the prices in its config
					}
				}
			}
		}
	}
	_ = json.Unmarshal(output, &turn) // a turn that never began has none
	meta := turn.Result.Meta.AgentMeta
	return protocol.Usage{
		Model: meta.Model, Cost: meta.Usage.Cost.Total,
		InputTokens: meta.Usage.Input + meta.Usage.CacheRead + meta.Usage.CacheWrite, OutputTokens: meta.Usage.Output,
	}
}

// briefing keeps an agent that has the bus's tools from fighting its own worker for the task.
func briefing(task *worker.Task) string {
	return fmt.Sprintf("This is task %[1]s from the fact bus. It is already claimed for you, and your reply becomes its result: "+
		"do not claim or resolve it. If you publish subtasks or ask a person, give parent_fact_id %[1]s.", task.ID)
}

func transcript(task *worker.Task) string {
	var text strings.Builder
	for _, turn := range task.History {
		fmt.Fprintf(&text, "<earlier_turn to=%q>\n%s\n<answer>\n%s\n</answer>\n</earlier_turn>\n\n", turn.Capability, payload.Text(turn.Asked), payload.Text(turn.Answered))
	}
	return text.String()
}
