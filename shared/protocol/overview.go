package protocol

// Overview answers GET /overview: the work in hand, and what needs attention.
type Overview struct {
	Timestamp   float64 `json:"timestamp"`
	Waiting     int     `json:"waiting"` // published tasks
	Running     int     `json:"running"`
	DeadLetters int     `json:"dead_letters"`
	LiveClaws   int     `json:"live_claws"`

	Queues   []Queue   `json:"queues"` // stranded ones first, then by their wait
	Lapsing  []Lapsing `json:"lapsing"`
	Isolated []Claw    `json:"isolated"`
	// Partial says that a bound on the cost was reached, so that counts are too low or lists cut short.
	Partial bool `json:"partial"`
}

// Queue is the waiting tasks that share a type, kind, capabilities and tags.
type Queue struct {
	Type             string   `json:"fact_type"`
	NeedCapabilities []string `json:"need_capabilities"`
	DomainTags       []string `json:"domain_tags"`
	Group            string   `json:"group,omitzero"`
	Depth            int      `json:"depth"`
	// The rest is about the task that is first in line.
	FactID      string  `json:"fact_id"`
	WaitSeconds float64 `json:"wait_seconds"`
	Cause       Cause   `json:"cause"`
}

// Lapsing is a claim that will soon lapse unless its holder is heard from.
type Lapsing struct {
	FactID   string  `json:"fact_id"`
	Type     string  `json:"fact_type"`
	ClawID   string  `json:"claw_id"`
	LapsesAt float64 `json:"lapses_at"`
}

// History answers GET /history. It is worked out from the facts that are still kept.
type History struct {
	StepSeconds int `json:"step_seconds"`
	// Points come oldest first. Steps from before the bound on the cost was reached are left out.
	Points []Point `json:"points"`
	// Sampled says that the points are estimated from a sample.
	Sampled bool `json:"sampled"`
}

// Point is one step of a History. It counts tasks. The waits are of those that ended in it, for their last claim.
type Point struct {
	Start       float64  `json:"start"`
	Published   int      `json:"published"`
	Resolved    int      `json:"resolved"`
	DeadLetters int      `json:"dead_letters"`
	MedianWait  *float64 `json:"median_wait_seconds"`
	LongestWait *float64 `json:"longest_wait_seconds"`
}

// ClawDetail answers GET /claws/{id}.
type ClawDetail struct {
	Claw
	HeldIDs []string `json:"held_fact_ids"`
}

// Identity answers GET /whoami. On a bus without keys everyone is an admin, and the rest is empty.
type Identity struct {
	KeyID        string   `json:"key_id"`
	Name         string   `json:"name"`
	Role         Role     `json:"role"`
	Space        string   `json:"space,omitzero"`
	Capabilities []string `json:"capabilities,omitempty"`
	MayAsk       []string `json:"may_ask,omitempty"`
	ExpiresAt    float64  `json:"expires_at,omitzero"`
}
