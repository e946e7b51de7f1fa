package a2aagent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"factbus/shared/agents/blame"
	"factbus/shared/protocol"
)

// envelope is a JSON-RPC response. A REST answer has no result around it, but its errors look the same.
type envelope struct{ Result, Error protocol.JSON }

func (e envelope) failed() bool { return e.Error != nil && e.Error.Kind() != 'n' }

// event is a task, a message, or an update of a task's status or artifact, in either version and binding.
// The fields that it has tell which.
type event struct {
	message
	ID, TaskID, ContextID string
	Status                *status
	Artifacts             []artifact
	History               []message
	Artifact              *artifact
	Append, LastChunk     bool

	Task, Message, StatusUpdate, ArtifactUpdate *event // 1.0 and REST wrap it in one of these
}

type status struct {
	State     string
	Timestamp any
	Message   message
}

type message struct {
	MessageID any
	Role      string
	Parts     []json.RawMessage
	Content   []json.RawMessage // the parts, in 0.3's REST
	Metadata  map[string]any
}

type artifact struct {
	ArtifactID string
	message
}

func readEvent(text []byte) (*event, error) {
	var answer envelope
	if err := decode(text, &answer); err != nil {
		return nil, err
	}
	if answer.failed() {
		return nil, blame.Reported(errorOf(answer.Error), answer.Error)
	}
	if answer.Result != nil {
		text = answer.Result
	}
	e := new(event)
	if err := decode(text, e); err != nil {
		return nil, err
	}
	if e = cmp.Or(e.Task, e.Message, e.StatusUpdate, e.ArtifactUpdate, e); e.Status == nil && e.Artifact == nil && !e.isMessage() {
		return nil, fmt.Errorf("it answered with neither a task nor a message: %.200s", text)
	}
	return e, nil
}

func (m message) isMessage() bool { return m.Parts != nil || m.Content != nil }

func (m message) isUsers() bool { return plainName(m.Role, "role_") == "user" }

// plainName gives one spelling to both versions' names: input_required for input-required and TASK_STATE_INPUT_REQUIRED.
func plainName(name, prefix string) string {
	return strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(name), "-", "_"), prefix)
}
