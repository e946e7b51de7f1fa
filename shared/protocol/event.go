package protocol

// EventType names what happened.
type EventType string

// The event types.
const (
	FactAvailable    EventType = "fact_available"
	FactAssigned     EventType = "fact_assigned" // only the worker that it is assigned to hears it
	FactClaimed      EventType = "fact_claimed"
	FactParked       EventType = "fact_parked" // its holder must stop, and the task runs again when its wait is over
	FactProgress     EventType = "fact_progress"
	FactResolved     EventType = "fact_resolved"
	FactDead         EventType = "fact_dead"
	FactTrustChanged EventType = "fact_trust_changed"
	FactSuperseded   EventType = "fact_superseded"
	ClawStateChanged EventType = "claw_state_changed"
	FactChanged      EventType = "fact_changed" // any other change; only watchers hear it
)

// Event is a frame that the bus sends unasked. It comes at least once; the fact's Version tells a repeat.
type Event struct {
	Type              EventType `json:"event_type"`
	Timestamp         float64   `json:"timestamp"`
	Fact              *Fact     `json:"fact,omitzero"`
	ClawID            string    `json:"claw_id,omitzero"`
	Detail            any       `json:"detail,omitzero"`              // a Reason, a line of progress or a Transition
	StartAfterSeconds float64   `json:"start_after_seconds,omitzero"` // as in an Assignment
	Borrowed          bool      `json:"borrowed,omitzero"`            // likewise
}

// Transition is the detail of a change of trust or of a claw's state.
type Transition struct {
	Old string `json:"old_state"`
	New string `json:"new_state"`
}

// Watcher stands in a socket's path in place of a claw's id, for a reader that is no claw.
const Watcher = "watch"

// The actions of a Command.
const (
	Subscribe    = "subscribe"
	Heartbeat    = "heartbeat"
	UpdateFilter = "update_filter"
	Work         = "work"      // in place of Subscribe: the bus assigns tasks to this socket
	Ready        = "ready"     // a worker's rest is over
	StopWork     = "stop_work" // a worker takes no more
	Call         = "call"      // a write on a fact
)

// Actions lists them.
var Actions = []string{Subscribe, Heartbeat, UpdateFilter, Work, Ready, StopWork, Call}

// Command is a frame that a claw sends. Without a Filter, the one that it connected with applies.
type Command struct {
	Action string  `json:"action"`
	Filter *Filter `json:"filter,omitzero"`

	// OmitZero lets the bus leave out a field that is 0, "", null or an empty list, in the events of a Subscribe or the answer to a Call.
	OmitZero bool `json:"omit_zero,omitzero"`

	// These go with Work, Ready and StopWork.
	Token        string   `json:"token,omitzero"`
	LeaseSeconds *float64 `json:"lease_seconds,omitzero"`

	// These go with Call. Its CallAnswer has the same ID.
	ID   int    `json:"id,omitzero"`
	Path string `json:"path,omitzero"`
	Body JSON   `json:"body,omitzero"`
}

// CallAnswer is what a Call would have been answered over HTTP.
type CallAnswer struct {
	ID                int     `json:"answer_to"`
	Status            int     `json:"status_code"`
	RetryAfterSeconds float64 `json:"retry_after_seconds,omitzero"`
	Body              any     `json:"body"`
}

// Reply answers a Command.
type Reply struct {
	Status     string `json:"status,omitzero"` // "subscribed", "filter_updated" or "working"
	TakesCalls bool   `json:"takes_calls,omitzero"`
	ClawID     string `json:"claw_id,omitzero"`
	Type       string `json:"type,omitzero"` // "pong"
}
