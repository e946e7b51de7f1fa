package protocol

// Outcome says how an attempt ended.
type Outcome string

// The outcomes that a holder may report in a FailRequest.
const (
	Failed      Outcome = "failed"      // it costs an attempt
	Never       Outcome = "never"       // no retry can help, so the task dies now
	Later       Outcome = "later"       // the task waits, at no cost
	Throttled   Outcome = "throttled"   // the worker rests, at no cost to the task
	Unavailable Outcome = "unavailable" // the worker's back end is down or refuses it, so the worker rests and probes
)

// Failures lists the outcomes above.
var Failures = []Outcome{Failed, Never, Later, Throttled, Unavailable}

// The other outcomes.
const (
	Succeeded   Outcome = "resolved"
	Released    Outcome = "released"
	Lapsed      Outcome = "lapsed"
	Parked      Outcome = "parked" // it ended while it waited, at no cost
	Interrupted Outcome = "cancelled"
)

// Attempt is one claim on a task. One that still runs has no outcome and no end.
type Attempt struct {
	Number    int     `json:"attempt"             cbor:"1,keyasint"`
	ClawID    string  `json:"claw_id"             cbor:"2,keyasint"`
	Worker    string  `json:"worker"              cbor:"3,keyasint"` // the claw's name
	StartedAt float64 `json:"started_at"          cbor:"4,keyasint"`
	EndedAt   float64 `json:"ended_at,omitzero"   cbor:"5,keyasint"`
	Outcome   Outcome `json:"outcome,omitzero"    cbor:"6,keyasint"`
	Error     string  `json:"error,omitzero"      cbor:"7,keyasint,omitempty"`
	Key       KeyName `json:"key,omitzero" cbor:"20,keyasint,omitzero"`
	Usage     Usage   `json:"usage,omitzero"      cbor:"8,keyasint,omitzero"`
}

// Rest says why a claw is given no work, or only a little. It lasts until the claw next resolves a task.
type Rest struct {
	Outcome Outcome `json:"outcome"`
	Error   string  `json:"error"`
	Until   float64 `json:"until"` // after which it is tried with one task
}
