package protocol

// EventType names what happened.
type EventType string

// The event types.
const (
	FactAvailable    EventType = "fact_available"
	FactClaimed      EventType = "fact_claimed"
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
	Type      EventType `json:"event_type"`
	Timestamp float64   `json:"timestamp"`
	Fact      *Fact     `json:"fact,omitzero"`
	ClawID    string    `json:"claw_id,omitzero"`
	Detail    any       `json:"detail,omitzero"` // a Reason, a line of progress or a Transition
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
)

// Command is a frame that a claw sends. Without a Filter, the one that it connected with applies.
type Command struct {
	Action string  `json:"action"`
	Filter *Filter `json:"filter,omitzero"`
}

// Reply answers a Command.
type Reply struct {
	Status string `json:"status,omitzero"` // "subscribed" or "filter_updated"
	ClawID string `json:"claw_id,omitzero"`
	Type   string `json:"type,omitzero"` // "pong"
}
