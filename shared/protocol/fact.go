package protocol

import "github.com/go-json-experiment/json/jsontext"

// JSON is a value kept as the text that was sent.
type JSON = jsontext.Value

// Kind says what sort of statement a fact is.
type Kind string

// The semantic kinds.
const (
	Observation Kind = "observation"
	Assertion   Kind = "assertion"
	Request     Kind = "request"
	Resolution  Kind = "resolution"
	Correction  Kind = "correction"
	Signal      Kind = "signal"
)

// Kinds lists every Kind.
var Kinds = []Kind{Observation, Assertion, Request, Resolution, Correction, Signal}

// Mode says whether a fact is for one claw or for all.
type Mode string

// The modes.
const (
	Exclusive Mode = "exclusive"
	Broadcast Mode = "broadcast"
)

// Modes lists every Mode.
var Modes = []Mode{Exclusive, Broadcast}

// IsTask reports whether somebody is expected to do a fact of this kind and mode.
func IsTask(kind Kind, mode Mode) bool {
	return mode == Exclusive && (kind == Request || kind == Observation)
}

// State is a fact's work state.
type State string

// The work states.
const (
	Created   State = "created"
	Published State = "published"
	Claimed   State = "claimed"
	Resolved  State = "resolved"
	Dead      State = "dead"
)

// States lists every State.
var States = []State{Created, Published, Claimed, Resolved, Dead}

// Expired is a state only in queries and counts. It sets apart from the dead the facts that are no tasks, and merely grew old.
const Expired State = "expired"

// ListedStates lists every State that a query may name.
var ListedStates = []State{Created, Published, Claimed, Resolved, Dead, Expired}

// Ended reports whether no more work will be done on the fact.
func (s State) Ended() bool { return s == Resolved || s == Dead || s == Expired }

// Reason says why a fact is dead.
type Reason string

// The reasons.
const (
	TTLExpired        Reason = "ttl_expired"
	AttemptsExhausted Reason = "attempts_exhausted"
	Cancelled         Reason = "cancelled"
	InputDead         Reason = "input_dead"
	Rejected          Reason = "rejected" // its worker said that no retry can help
	Declined          Reason = "declined" // a person said no
	BudgetSpent       Reason = "budget_spent"
)

// Reasons lists them all.
var Reasons = []Reason{TTLExpired, AttemptsExhausted, Cancelled, InputDead, Rejected, Declined, BudgetSpent}

// Trust is a fact's epistemic state.
type Trust string

// The epistemic states.
const (
	Superseded   Trust = "superseded"
	Refuted      Trust = "refuted"
	Contested    Trust = "contested"
	Asserted     Trust = "asserted"
	Corroborated Trust = "corroborated"
	Consensus    Trust = "consensus"
)

// Trusts lists every Trust, from rank -3 to rank 2.
var Trusts = []Trust{Superseded, Refuted, Contested, Asserted, Corroborated, Consensus}

// Draft is a fact as its publisher gives it. Only Type is required.
type Draft struct {
	Type             string   `json:"fact_type"`
	Payload          JSON     `json:"payload,omitzero"`
	Kind             Kind     `json:"semantic_kind,omitzero"`
	Mode             Mode     `json:"mode,omitzero"`
	Priority         *int     `json:"priority,omitzero"`
	TTLSeconds       *float64 `json:"ttl_seconds,omitzero"`
	FirmTTL          bool     `json:"firm_ttl,omitzero"` // a TTLSeconds of 300 was chosen, and is not the plugin's default
	Confidence       *float64 `json:"confidence,omitzero"`
	DomainTags       []string `json:"domain_tags,omitzero"`
	NeedCapabilities []string `json:"need_capabilities,omitzero"`
	ParentID         string   `json:"parent_fact_id,omitzero"`
	CausationChain   []string `json:"causation_chain,omitzero"`
	SubjectKey       string   `json:"subject_key,omitzero"`
	Supersedes       string   `json:"supersedes,omitzero"`
	SchemaVersion    string   `json:"schema_version,omitzero"`
	CreatedAt        *float64 `json:"created_at,omitzero"`
	ContentHash      string   `json:"content_hash,omitzero"`
	MaxAttempts      *int     `json:"max_attempts,omitzero"`
	IdempotencyKey   string   `json:"idempotency_key,omitzero"`
	DelaySeconds     float64  `json:"delay_seconds,omitzero"`
	After            []string `json:"after,omitzero"`
	MaxDepth         *int     `json:"max_depth,omitzero"`
	Group            string   `json:"group,omitzero"` // groups take turns; a child has its parent's unless it names one

	// ParentAttempt says that the parent's holder publishes this, in that attempt. A task or a question is then replayed:
	// if an earlier attempt published the same, and that has not died, the answer is that fact.
	ParentAttempt *int `json:"parent_attempt,omitzero"`
	// OnlyRepeat asks for the fact only if it exists, by a replay or an idempotency key, and for not_found otherwise.
	OnlyRepeat bool `json:"only_repeat,omitzero"`
	// Step names a step of the parent's own, whose result this is. The first to be recorded stands.
	Step         string    `json:"step,omitzero"`
	Question     *Question `json:"question,omitzero"`
	BudgetTokens int       `json:"budget_tokens,omitzero"` // for it and all below it
	Stream       bool      `json:"stream,omitzero"`        // its holder is to send the answer as it is made

	Files []File `json:"files,omitzero"`
	// PayloadFile holds a payload that is too large for a fact, or is binary. Payload is then its start, and its input_fact_ids.
	PayloadFile *File `json:"payload_file,omitzero"`
}

// WithChosenTTL marks a time to live that is set as chosen, even if it equals the default.
func (d Draft) WithChosenTTL() Draft {
	d.FirmTTL = d.TTLSeconds != nil
	return d
}

// RunTagPrefix is how the tag starts that every run has.
const RunTagPrefix = "run:"

// PublishRequest is the body of POST /facts.
type PublishRequest struct {
	Draft
	SourceClawID string `json:"source_claw_id"`
	Token        string `json:"token"`
	// Sent is the request's own text, if it came as JSON. A client's content_hash depends on how it spelled its numbers.
	Sent []byte `json:"-"`
}

// Fact is a fact as the bus shows it.
type Fact struct {
	ID               string    `json:"fact_id"`
	Type             string    `json:"fact_type"`
	Kind             Kind      `json:"semantic_kind"`
	Mode             Mode      `json:"mode"`
	Payload          JSON      `json:"payload"`
	SourceClawID     string    `json:"source_claw_id"`
	Priority         int       `json:"priority"`
	TTLSeconds       float64   `json:"ttl_seconds"`
	Confidence       *float64  `json:"confidence"`
	DomainTags       []string  `json:"domain_tags"`
	NeedCapabilities []string  `json:"need_capabilities"`
	ParentID         string    `json:"parent_fact_id"`
	CausationChain   []string  `json:"causation_chain"`
	CausationDepth   int       `json:"causation_depth"`
	SubjectKey       string    `json:"subject_key"`
	Supersedes       string    `json:"supersedes"`
	SchemaVersion    string    `json:"schema_version"`
	CreatedAt        float64   `json:"created_at"`
	ContentHash      string    `json:"content_hash"`
	Signature        string    `json:"signature"`
	ProtocolVersion  string    `json:"protocol_version"`
	Sequence         int64     `json:"sequence_number"`
	MaxAttempts      int       `json:"max_attempts"`
	IdempotencyKey   string    `json:"idempotency_key"`
	DelaySeconds     float64   `json:"delay_seconds"`
	After            []string  `json:"after"`
	MaxDepth         int       `json:"max_depth"`
	SourceKey        KeyName   `json:"source_key,omitzero"`
	Step             string    `json:"step,omitzero"`
	Question         *Question `json:"question,omitzero"`
	Group            string    `json:"group,omitzero"`
	Stream           bool      `json:"stream,omitzero"`

	Files       []File `json:"files,omitzero"`
	PayloadFile *File  `json:"payload_file,omitzero"` // if it is set, Payload is only the start

	State               State    `json:"state"`
	StateSince          float64  `json:"state_since"`
	ClaimedBy           *string  `json:"claimed_by"`
	HolderKey           KeyName  `json:"holder_key,omitzero"` // of the latest attempt, or of whoever resolved a broadcast
	ClaimedAt           *float64 `json:"claimed_at"`          // of the latest attempt
	LeaseExpiresAt      *float64 `json:"lease_expires_at"`
	ExpiresAt           *float64 `json:"expires_at"` // while it is published
	ResolvedAt          *float64 `json:"resolved_at"`
	ResultIDs           []string `json:"result_fact_ids"`
	DeadReason          Reason   `json:"dead_reason"`
	Attempt             int      `json:"attempt"`
	LastError           string   `json:"last_error"`
	Progress            string   `json:"progress"`
	EffectivePriority   int      `json:"effective_priority"`
	EffectiveConfidence *float64 `json:"effective_confidence"`
	Trust               Trust    `json:"epistemic_state"`
	SupersededBy        string   `json:"superseded_by"`
	Corroborations      []string `json:"corroborations"`
	Contradictions      []string `json:"contradictions"`
	Version             int      `json:"version"`
	Usage               Usage    `json:"usage,omitzero"` // of all its own attempts
	Budget              Budget   `json:"budget,omitzero"`

	// WaitsFor lists the facts that its holder waits for, or that it was parked to wait for.
	WaitsFor   []string  `json:"waits_for,omitempty"`
	AnsweredBy *Answerer `json:"answered_by,omitzero"`
	// ReplayedBy is the claw of a later attempt of its parent, which now hears of it as its publisher does.
	ReplayedBy     string  `json:"replayed_by,omitzero"`
	RedispatchedAt float64 `json:"redispatched_at,omitzero"`

	// Attempts has the last ten, oldest first. Only a read by id shows them, and only once one has ended without resolving the task.
	Attempts []Attempt `json:"attempts,omitzero"`
	// VoteKeys has the key of each claw that has voted. Only a read by id shows them.
	VoteKeys map[string]KeyName `json:"vote_keys,omitzero"`
	// Results has the result facts that came with the fact, so that a client need not read them. It never travels.
	Results []*Fact `json:"-"`
}

// IsTask reports whether somebody is expected to do the fact.
func (f *Fact) IsTask() bool { return IsTask(f.Kind, f.Mode) }

// Query holds the parameters of GET /facts. The zero value lists the 100 newest facts.
type Query struct {
	Type              string  `json:"fact_type,omitzero"` // a glob
	State             State   `json:"state,omitzero"`
	SourceClawID      string  `json:"source_claw_id,omitzero"`
	ClaimedBy         string  `json:"claimed_by,omitzero"`
	ParentID          string  `json:"parent_fact_id,omitzero"`
	MinConfidence     float64 `json:"min_confidence,omitzero"`
	ExcludeSuperseded bool    `json:"exclude_superseded,omitzero"`
	OnlyTasks         bool    `json:"only_tasks,omitzero"`
	Capability        string  `json:"capability,omitzero"` // that it needs
	Group             string  `json:"group,omitzero"`
	Limit             *int    `json:"limit,omitzero"`
	Cursor            string  `json:"cursor,omitzero"` // from the Link header of the page before
}
