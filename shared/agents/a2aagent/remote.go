package a2aagent

import (
	"cmp"
	"io"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

// remoteTask is what the worker knows of the agent's task. Each event costs only its own size, however many came before.
type remoteTask struct {
	endpoint
	id, contextID string // an answer that is only a message has no id
	state         string
	note          a2a.ContentParts // the latest status message

	stamp, answeredStamp string // they tell one status from another

	artifacts []*keptArtifact
	byID      map[string]*keptArtifact
	said      []a2a.ContentParts // the messages that the stream brought before the end
	history   []a2a.ContentParts // the agent's messages in the task's own record
	bytes     int                // of the artifacts and of said
	answered  bool               // there was an event
	thought   bool               // some parts were left out as reasoning
	missed    bool               // the stream ended before the task did

	stream   io.Writer     // for the answer as it comes
	streamed *keptArtifact // the last that went there
	reported string        // the last note that went out as progress
}

type keptArtifact struct {
	content
	whole bool // it came in a completed task, or its last chunk did
}

const completed = "completed"

var (
	goingStates  = []string{"submitted", "working"}
	endStates    = []string{completed, "failed", "rejected", "canceled", "cancelled"}
	askingStates = []string{inputRequired, "auth_required"}
)

func (t *remoteTask) hasEnded() bool { return slices.Contains(endStates, t.state) }

// rests reports whether the task will go no further by itself.
func (t *remoteTask) rests() bool { return t.hasEnded() || slices.Contains(askingStates, t.state) }

func (t *remoteTask) isUnknown() bool { return !t.rests() && !slices.Contains(goingStates, t.state) }

// apply takes in an event. One that was streamed adds to what the agent has said, and one that was polled may only repeat it.
func (t *remoteTask) apply(e *event, streamed bool) (err error) {
	t.answered, t.contextID = true, cmp.Or(t.contextID, e.ContextID)
	if !e.isMessage() {
		t.id, t.state = cmp.Or(t.id, e.TaskID, e.ID), cmp.Or(t.state, "working")
	}
	spoken := e.message
	if e.Status != nil && !t.isStale(e.Status) {
		t.state, spoken = cmp.Or(plainName(e.Status.State, "task_state_"), "unknown"), e.Status.Message
	}
	if e.Artifact != nil {
		err = t.keep(*e.Artifact, e.Append, e.LastChunk)
	} else {
		err = t.hear(spoken, streamed && !t.rests())
	}
	if err == nil {
		err = t.applyRecord(e)
	}
	if t.bytes > mostBytes {
		return errTooLarge
	}
	return err
}

func (t *remoteTask) hear(m message, onTheWay bool) error {
	c, err := t.read(m)
	if t.note = c.parts; onTheWay && len(c.parts) > 0 {
		if last := len(t.said) - 1; last >= 0 && extends(c.parts, t.said[last]) {
			t.said, t.bytes = t.said[:last], t.bytes-len(textOf(t.said[last]))
		}
		t.said, t.bytes = append(t.said, c.parts), t.bytes+c.bytes
	}
	return err
}

// applyRecord takes in what only a whole task has. Its artifacts replace the streamed ones.
func (t *remoteTask) applyRecord(e *event) error {
	if len(e.Artifacts) > 0 {
		for _, old := range t.artifacts {
			t.bytes -= old.bytes
		}
		if t.artifacts, t.byID = nil, nil; t.streamed != nil {
			t.stream = nil
		}
	}
	for _, a := range e.Artifacts {
		delete(t.byID, a.ArtifactID) // two of one id, or of none, are both kept
		if err := t.keep(a, false, t.state == completed); err != nil {
			return err
		}
	}
	if t.state != completed {
		return nil
	}
	for _, m := range e.History {
		switch c, err := t.read(m); {
		case m.isUsers():
			t.history = nil
		case err != nil && len(t.artifacts) == 0:
			return err
		case len(c.parts) > 0:
			t.history = append(t.history, c.parts)
		}
	}
	return nil
}

func (t *remoteTask) keep(a artifact, appends, whole bool) error {
	c, err := t.read(a.message)
	kept := t.byID[a.ArtifactID]
	if kept == nil {
		if kept = new(keptArtifact); t.byID == nil {
			t.byID = map[string]*keptArtifact{}
		}
		t.byID[a.ArtifactID], t.artifacts = kept, append(t.artifacts, kept)
		t.bytes += len(a.ArtifactID) + 1 // so that empty ones count too
	}
	replaces := !appends && a.ArtifactID != "" && len(c.parts) > 0 // an empty chunk only marks the end
	if t.passOn(kept, c, replaces); replaces {
		t.bytes, kept.content = t.bytes-kept.bytes, content{}
	}
	kept.parts, kept.bytes, kept.whole = append(kept.parts, c.parts...), kept.bytes+c.bytes, whole
	t.bytes += c.bytes
	return err
}

func (t *remoteTask) read(m message) (content, error) {
	if m.isUsers() {
		return content{}, nil
	}
	c, err := t.contentOf(m)
	t.thought = t.thought || c.thought
	return c, err
}
