package a2abus

import (
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// A draftArtifact is a task's first artifact while it is streamed. It has the id that the result will have,
// so a chunk that does not append replaces it: as a retry's first does, and a result that differs from the stream.
type draftArtifact struct {
	attempt int
	sent    strings.Builder
	lineEnd string // held back, since a result leaves out its last
}

// event returns nil for a chunk that A2A has no use for.
func (d *draftArtifact) event(f *protocol.Fact, chunk protocol.Chunk) a2a.Event {
	id, context := a2a.TaskID(f.ID), contextOf(f)
	if chunk.Progress != "" {
		working := *f
		working.State, working.Progress = protocol.Claimed, chunk.Progress
		return &a2a.TaskStatusUpdateEvent{TaskID: id, ContextID: context, Status: statusOf(&working)}
	}
	if chunk.Text == "" {
		return nil
	}
	appends := chunk.Attempt == d.attempt
	if d.attempt = chunk.Attempt; !appends {
		d.sent, d.lineEnd = strings.Builder{}, ""
	}
	all := d.lineEnd + chunk.Text
	text := strings.TrimSuffix(all, "\n")
	d.lineEnd = all[len(text):]
	d.sent.WriteString(text)
	result := (&rules.Head{ID: f.ID, Sequence: f.Sequence, Results: 1}).ResultIDs()[0]
	artifact := &a2a.Artifact{ID: a2a.ArtifactID(result), Parts: a2a.ContentParts{a2a.NewTextPart(text)}}
	return &a2a.TaskArtifactUpdateEvent{TaskID: id, ContextID: context, Artifact: artifact, Append: appends}
}

// finish cuts the result's event down to what has not been sent, if the stream was its start.
func (d *draftArtifact) finish(last *a2a.TaskArtifactUpdateEvent) {
	parts := last.Artifact.Parts
	if d.attempt == 0 || len(parts) != 1 {
		return
	}
	text, isText := parts[0].Content.(a2a.Text)
	if rest, goesOn := strings.CutPrefix(string(text), d.sent.String()); isText && goesOn {
		last.Append, last.Artifact.Parts = true, a2a.ContentParts{a2a.NewTextPart(rest)}
	}
}
