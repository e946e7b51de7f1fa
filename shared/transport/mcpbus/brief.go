package mcpbus

import (
	"math"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// How many bytes of a payload are shown.
const (
	glance  = 200
	preview = 2000
	whole   = math.MaxInt
)

// brief is a fact without what is usual, since a model pays for each word.
type brief struct {
	ID         string             `json:"fact_id"`
	Type       string             `json:"fact_type"`
	Kind       protocol.Kind      `json:"semantic_kind,omitzero"`
	State      protocol.State     `json:"state,omitzero"`
	Payload    protocol.JSON      `json:"payload,omitzero"`
	Cut        string             `json:"payload_start,omitzero"`
	Files      []fileBrief        `json:"files,omitzero"`
	Needs      []string           `json:"need_capabilities,omitempty"`
	ParentID   string             `json:"parent_fact_id,omitzero"`
	SubjectKey string             `json:"subject_key,omitzero"`
	Confidence *float64           `json:"confidence,omitzero"`
	Trust      protocol.Trust     `json:"epistemic_state,omitzero"`
	DeadReason protocol.Reason    `json:"dead_reason,omitzero"`
	LastError  string             `json:"last_error,omitzero"`
	AnsweredBy *protocol.Answerer `json:"answered_by,omitzero"`
	Hint       string             `json:"hint,omitzero"`
	Results    []brief            `json:"results,omitzero"`
}

func briefOf(f *protocol.Fact, payloadBytes int) brief {
	b := brief{
		ID: f.ID, Type: f.Type, Kind: f.Kind, State: f.State, Payload: f.Payload, Files: filesOf(f), Needs: f.NeedCapabilities,
		ParentID: f.ParentID, SubjectKey: f.SubjectKey, Confidence: f.EffectiveConfidence, DeadReason: f.DeadReason,
	}
	if len(f.Payload) > payloadBytes {
		b.Payload, b.Cut = nil, payload.Shorten(payloadBytes, string(f.Payload[:payloadBytes+1])) // the rest need not be copied
	}
	if b.AnsweredBy = f.AnsweredBy; f.Question != nil && !f.State.Ended() {
		b.Hint = "Not answered yet, so not approved. Wait on with fact_bus_query, this fact_id and wait_seconds."
	}
	if !f.IsTask() && f.Question == nil && f.DeadReason == protocol.TTLExpired { // it only grew old, and "dead" would read as a failure
		b.State, b.DeadReason = "", ""
	}
	if f.Trust != protocol.Asserted {
		b.Trust = f.Trust
	}
	if f.State != protocol.Resolved {
		b.LastError = f.LastError
	}
	return b
}

// resultOf leaves out a result's state: that it has expired would read as a failure.
func resultOf(f *protocol.Fact) brief {
	return brief{ID: f.ID, Type: f.Type, Payload: f.Payload, Files: filesOf(f)}
}
