package protocol

// Filter says which facts a claw cares about. The zero value passes all but superseded ones.
type Filter struct {
	CapabilityOffer    []string `json:"capability_offer"     cbor:"1,keyasint,omitempty"`
	DomainInterests    []string `json:"domain_interests"     cbor:"2,keyasint,omitempty"`
	TypePatterns       []string `json:"fact_type_patterns"   cbor:"3,keyasint,omitempty"`
	PriorityRange      []int    `json:"priority_range"       cbor:"4,keyasint,omitempty"`
	Modes              []Mode   `json:"modes"                cbor:"5,keyasint,omitempty"`
	Kinds              []Kind   `json:"semantic_kinds"       cbor:"6,keyasint,omitempty"`
	MinRank            *int     `json:"min_epistemic_rank"   cbor:"7,keyasint,omitempty"`
	MinConfidence      float64  `json:"min_confidence"       cbor:"8,keyasint,omitempty"`
	ExcludeSuperseded  *bool    `json:"exclude_superseded"   cbor:"9,keyasint,omitempty"`
	SubjectKeyPatterns []string `json:"subject_key_patterns" cbor:"10,keyasint,omitempty"`
	// Narrow passes only the tasks that need a capability on offer, each when it is offered to this claw. The bus sets it for a narrow key.
	Narrow bool `json:"narrow,omitzero" cbor:"11,keyasint,omitempty"`
}

// HasInterest reports whether a capability, a domain or a type pattern is set. With none, all facts are of interest.
func (f *Filter) HasInterest() bool {
	return f.Narrow || len(f.CapabilityOffer)+len(f.DomainInterests)+len(f.TypePatterns) > 0
}

// OwnFactsOnly is the filter of a claw that only publishes. Any claw hears of its own facts and their results.
func OwnFactsOnly() Filter {
	return Filter{TypePatterns: []string{"factbus.nothing"}, Kinds: []Kind{Signal}}
}

// ClawState says how far the bus relies on a claw.
type ClawState string

// The claw states.
const (
	Active   ClawState = "active"
	Degraded ClawState = "degraded"
	Isolated ClawState = "isolated"
	Offline  ClawState = "offline"
)

// ClawStates lists every ClawState.
var ClawStates = []ClawState{Active, Degraded, Isolated, Offline}

// ConnectRequest is the body of POST /claws/connect.
type ConnectRequest struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	MaxClaims   *int   `json:"max_concurrent_claims,omitzero"`
	// Lasting asks for the same claw whenever the same key brings the same name, so a program that restarts need keep no token.
	Lasting bool `json:"lasting,omitzero"`
	// SelfPaced lifts the limit on a claw's publishes, which is there to stop a runaway loop. It is for a program that bounds its unfinished tasks itself.
	SelfPaced bool `json:"self_paced,omitzero"`
	Filter
}

// Connection answers a ConnectRequest. The token is shown only here.
type Connection struct {
	ClawID      string    `json:"claw_id"`
	Name        string    `json:"name"`
	State       ClawState `json:"state"`
	Reliability float64   `json:"reliability_score"`
	Token       string    `json:"token"`
}

// Credentials prove that a write comes from a claw.
type Credentials struct {
	ClawID string `json:"claw_id"`
	Token  string `json:"token"`
}

// DisconnectRequest is the body of POST /claws/{id}/disconnect.
type DisconnectRequest struct {
	Token string `json:"token"`
}

// Claw is a registered agent as the bus shows it.
type Claw struct {
	ID            string    `json:"claw_id"`
	Name          string    `json:"name"`
	Description   string    `json:"description"`
	State         ClawState `json:"state"`
	Reliability   float64   `json:"reliability_score"`
	Capabilities  []string  `json:"capabilities"`
	Filter        Filter    `json:"acceptance_filter"`
	MaxClaims     int       `json:"max_concurrent_claims"`
	Errors        int       `json:"transmit_error_counter"`
	ConnectedAt   float64   `json:"connected_at"`
	LastHeartbeat float64   `json:"last_heartbeat"`
	Held          int       `json:"held_claims"`
	Sockets       int       `json:"sockets"` // that are subscribed
	Rest          *Rest     `json:"resting,omitzero"`
	KeyID         string    `json:"key_id,omitzero"` // that registered it
}

// ClawStatus answers a heartbeat, a disconnect and an admin's order.
type ClawStatus struct {
	Success   bool      `json:"success"`
	ClawID    string    `json:"claw_id"`
	State     ClawState `json:"state"`
	Timestamp float64   `json:"timestamp"`
}

// Activity is what a claw did lately, newest first.
type Activity struct {
	ClawID  string   `json:"claw_id"`
	Actions []Action `json:"activity"`
}

// Action is one entry of an Activity.
type Action struct {
	Timestamp float64 `json:"timestamp"`
	Action    string  `json:"action"`
	FactID    string  `json:"fact_id"`
	Detail    string  `json:"detail"`
}
