package rules

import (
	"factbus/shared/protocol"
)

// Fact is a fact whole. It is stored in three parts, so that a claim moves only the small one.
type Fact struct {
	*Head
	*Body
	Votes
}

// Body is the bulk of a fact. It is written once.
type Body struct {
	Payload        protocol.JSON      `cbor:"1,keyasint"            json:"payload"`
	Tags           []string           `cbor:"2,keyasint,omitempty"  json:"domain_tags,omitempty"`
	Capabilities   []string           `cbor:"3,keyasint,omitempty"  json:"need_capabilities,omitempty"`
	Confidence     *float64           `cbor:"4,keyasint,omitempty"  json:"confidence,omitzero"`
	Doubted        bool               `cbor:"5,keyasint,omitempty"  json:"doubted,omitzero"` // its publisher was degraded
	Chain          []string           `cbor:"6,keyasint,omitempty"  json:"causation_chain,omitempty"`
	SubjectKey     string             `cbor:"7,keyasint,omitempty"  json:"subject_key,omitzero"`
	Supersedes     string             `cbor:"8,keyasint,omitempty"  json:"supersedes,omitzero"`
	SchemaVersion  string             `cbor:"9,keyasint"            json:"schema_version"`
	CreatedAt      float64            `cbor:"10,keyasint"           json:"created_at"`
	Hash           []byte             `cbor:"11,keyasint"           json:"content_hash"`
	Signature      []byte             `cbor:"12,keyasint"           json:"signature"`
	IdempotencyKey string             `cbor:"13,keyasint,omitempty" json:"idempotency_key,omitzero"`
	Delay          float64            `cbor:"14,keyasint,omitempty" json:"delay_seconds,omitzero"`
	After          []string           `cbor:"15,keyasint,omitempty" json:"after,omitempty"`
	MaxDepth       int                `cbor:"16,keyasint"           json:"max_depth"`
	FirmTTL        bool               `cbor:"17,keyasint,omitempty" json:"firm_ttl,omitzero"`
	KeyName        string             `cbor:"30,keyasint,omitempty" json:"key_name,omitzero"` // of its publisher
	Step           string             `cbor:"32,keyasint,omitempty" json:"step,omitzero"`
	Question       *protocol.Question `cbor:"33,keyasint,omitempty" json:"question,omitzero"`
	// Narrow says that a narrow key chose its type and tags. Those then interest nobody, or it could give work to any claw.
	Narrow bool `cbor:"31,keyasint,omitempty" json:"narrow,omitzero"`

	Files       []protocol.File `cbor:"40,keyasint,omitempty" json:"files,omitempty"`
	PayloadFile *protocol.File  `cbor:"41,keyasint,omitempty" json:"payload_file,omitzero"`
}

// Head is all of a fact that changes, and all that the rules of work need.
type Head struct {
	ID          string        `cbor:"1,keyasint"            json:"fact_id"`
	Type        string        `cbor:"2,keyasint"            json:"fact_type"`
	Kind        protocol.Kind `cbor:"3,keyasint"            json:"semantic_kind"`
	Mode        protocol.Mode `cbor:"4,keyasint"            json:"mode"`
	Source      string        `cbor:"5,keyasint"            json:"source_claw_id"`
	Sequence    int64         `cbor:"6,keyasint"            json:"sequence_number"`
	Priority    int           `cbor:"7,keyasint"            json:"priority"`
	TTL         float64       `cbor:"8,keyasint"            json:"ttl_seconds"`
	MaxAttempts int           `cbor:"9,keyasint"            json:"max_attempts"`
	QueueID     string        `cbor:"10,keyasint"           json:"lane"`
	Parent      string        `cbor:"11,keyasint,omitempty" json:"parent_fact_id,omitzero"`
	Root        string        `cbor:"12,keyasint,omitempty" json:"root_fact_id,omitzero"`
	Subject     string        `cbor:"13,keyasint,omitempty" json:"subject,omitzero"`       // stands for its type and subject_key
	Asker       string        `cbor:"14,keyasint,omitempty" json:"asker,omitzero"`         // of a result: its parent's publisher
	KeyID       string        `cbor:"56,keyasint,omitempty" json:"key_id,omitzero"`        // of its publisher
	Caller      string        `cbor:"70,keyasint,omitempty" json:"caller_key_id,omitzero"` // the narrow key that asked for this task, or for the one that it answers
	Group       string        `cbor:"42,keyasint,omitempty" json:"group,omitzero"`

	// These follow from the body: see Derive. The first three are set only for a fact that can be claimed.
	Needs     []string `cbor:"43,keyasint,omitempty" json:"-"` // its capabilities
	Depth     int      `cbor:"44,keyasint,omitempty" json:"-"`
	About     string   `cbor:"45,keyasint,omitempty" json:"-"` // its subject_key
	OpenEnded bool     `cbor:"40,keyasint,omitempty" json:"-"` // it waits for a week, whatever TTL says
	HasFiles  bool     `cbor:"130,keyasint,omitempty" json:"-"`

	State   protocol.State `cbor:"15,keyasint" json:"state"`
	Since   Time           `cbor:"16,keyasint" json:"since_us"` // when it entered that state
	Version int            `cbor:"17,keyasint" json:"version"`
	// Until is when a claim lapses, a delay ends or a paced offer is withdrawn.
	Until Time `cbor:"18,keyasint,omitempty" json:"until_us,omitzero"`
	// NextCheckAt is when the sweeper next looks, never later than the next deadline.
	NextCheckAt Time `cbor:"19,keyasint,omitempty" json:"-"`

	// Holder has the claim, had the last one, or resolved the fact.
	Holder    string           `cbor:"20,keyasint,omitempty" json:"holder,omitzero"`
	HolderKey protocol.KeyName `cbor:"71,keyasint,omitzero" json:"holder_key,omitzero"`
	Attempt   int              `cbor:"21,keyasint,omitempty" json:"attempt,omitzero"`
	Claims    int              `cbor:"22,keyasint,omitempty" json:"claims,omitzero"` // since it was last dispatched
	Failures  int              `cbor:"23,keyasint,omitempty" json:"failures,omitzero"`
	Lease     float64          `cbor:"24,keyasint,omitempty" json:"lease_seconds,omitzero"`
	Lapsed    bool             `cbor:"25,keyasint,omitempty" json:"lapsed,omitzero"` // so Holder may still resolve it
	Progress  string           `cbor:"26,keyasint,omitempty" json:"progress,omitzero"`
	LastError string           `cbor:"27,keyasint,omitempty" json:"last_error,omitzero"`
	Results   int              `cbor:"28,keyasint,omitempty" json:"results,omitzero"`
	Reason    protocol.Reason  `cbor:"29,keyasint,omitempty" json:"dead_reason,omitzero"`
	OfferedTo string           `cbor:"30,keyasint,omitempty" json:"-"`

	// AssignedTo is the socket that the task was sent to, until a renewal shows that it has arrived.
	AssignedTo string `cbor:"46,keyasint,omitempty" json:"-"`
	// AssignedAfter is the task whose resolve was answered with this one.
	AssignedAfter string `cbor:"47,keyasint,omitempty" json:"-"`
	// AskedForNext says that the resolve has itself looked for its holder's next task.
	AskedForNext bool `cbor:"48,keyasint,omitempty" json:"-"`
	// FailedBy lists the last few claws that failed it, the latest last.
	FailedBy IDs `cbor:"49,keyasint,omitempty" json:"failed_by,omitzero"`
	// Postponements counts the outcomes "later". BrokeAt is when a back end last broke on it, and Suspicions how often it was to blame.
	Postponements   int  `cbor:"50,keyasint,omitempty" json:"postponements,omitzero"`
	BrokeAt         Time `cbor:"51,keyasint,omitempty" json:"broke_at_us,omitzero"`
	Suspicions      int  `cbor:"52,keyasint,omitempty" json:"suspicions,omitzero"`
	HasPastAttempts bool `cbor:"53,keyasint,omitempty" json:"-"`
	// Ending is how the claim ended, from that moment until the head is saved.
	Ending protocol.Outcome `cbor:"-" json:"-"`
	// Counted says that a limit counts the claim.
	Counted bool `cbor:"54,keyasint,omitempty" json:"-"`
	// HasSubtasks stays set once a task was published below this one.
	HasSubtasks bool `cbor:"55,keyasint,omitempty" json:"-"`

	// Usage sums all its attempts, and LastUsage is that of the latest.
	Usage     protocol.Usage `cbor:"90,keyasint,omitzero" json:"usage,omitzero"`
	LastUsage protocol.Usage `cbor:"91,keyasint,omitzero" json:"last_usage,omitzero"`
	// Budget is its own, and BudgetsAbove lists the ancestors that have one.
	Budget       protocol.Budget `cbor:"92,keyasint,omitzero" json:"budget,omitzero"`
	BudgetsAbove IDs             `cbor:"93,keyasint,omitempty" json:"budgets_above,omitzero"`
	// StoppingSince is set from when its budget is spent until the tasks that wait below it have died.
	StoppingSince Time `cbor:"94,keyasint,omitempty" json:"stopping_since_us,omitzero"`

	Stream Stream `cbor:"95,keyasint,omitzero" json:"stream,omitzero"`
	// Appended is the sequence number of the attempt's last chunks, and ProgressLines counts the lines in all chunks.
	Appended      int `cbor:"96,keyasint,omitempty" json:"appended,omitzero"`
	ProgressLines int `cbor:"97,keyasint,omitempty" json:"progress_lines,omitzero"`

	// Wait is set once the holder of this attempt has said that it waits. It is replaced, and never changed.
	Wait *Wait `cbor:"72,keyasint,omitempty" json:"wait,omitzero"`
	// Replay is set for a fact that its parent's holder published. It too is only replaced.
	Replay         *Replay            `cbor:"73,keyasint,omitempty" json:"replay,omitzero"`
	AnsweredBy     *protocol.Answerer `cbor:"74,keyasint,omitempty" json:"answered_by,omitzero"`
	RedispatchedAt Time               `cbor:"75,keyasint,omitempty" json:"redispatched_at_us,omitzero"`
	// Borrowed says that it was assigned in the slot of a task that waits.
	Borrowed bool `cbor:"76,keyasint,omitempty" json:"-"`

	// Awaits lists the inputs that are not yet resolved.
	Awaits []string `cbor:"31,keyasint,omitempty" json:"awaits,omitempty"`
	// Joins counts the facts that name this one as an input. The first JoinsWoken of them know that it has ended.
	Joins      int `cbor:"32,keyasint,omitempty" json:"-"`
	JoinsWoken int `cbor:"41,keyasint,omitempty" json:"-"`
	// CancellingSince is set from a cancel until all the fact's descendants have been cancelled too.
	CancellingSince Time `cbor:"33,keyasint,omitempty" json:"cancels_up_to,omitzero"`

	Trust        protocol.Trust `cbor:"34,keyasint"           json:"epistemic_state"`
	SupersededBy string         `cbor:"35,keyasint,omitempty" json:"superseded_by,omitzero"`
	Voted        bool           `cbor:"36,keyasint,omitempty" json:"voted,omitzero"`
	WasRefuted   bool           `cbor:"37,keyasint,omitempty" json:"was_refuted,omitzero"`

	// ClaimedAt is when the latest attempt began, and Waited how long the fact had then been published.
	ClaimedAt Time `cbor:"38,keyasint,omitempty" json:"claimed_at_us,omitzero"`
	Waited    Time `cbor:"39,keyasint,omitempty" json:"waited_us,omitzero"`
}

// IsTask reports whether somebody is expected to do the fact.
func (h *Head) IsTask() bool { return protocol.IsTask(h.Kind, h.Mode) }

// HeldBy is the claw that holds the claim now, or "".
func (h *Head) HeldBy() string {
	if h.State != protocol.Claimed {
		return ""
	}
	return h.Holder
}

// ClaimedBy is the claw that holds the claim or finished under it, or "".
func (h *Head) ClaimedBy() string {
	if h.State == protocol.Resolved && h.Mode == protocol.Exclusive {
		return h.Holder
	}
	return h.HeldBy()
}

// enter is the one place where the work state changes.
func (h *Head) enter(state protocol.State, now Time) {
	h.State, h.Since = state, now
	h.Until, h.OfferedTo, h.Lapsed, h.Awaits = 0, "", false, nil
	h.AssignedTo, h.AssignedAfter, h.Wait, h.Borrowed = "", "", nil, false
	h.Version++
}

// Deadline is when the work state next changes by itself, or zero.
func (h *Head) Deadline(clock Clock) Time {
	switch h.State {
	case protocol.Published:
		return Earliest(h.Until, h.Expiry(clock))
	case protocol.Claimed:
		return Earliest(h.LeaseEnd(clock), h.wait().ReviewAt)
	default:
		return h.Until
	}
}

// NeedsPropagation reports whether the fact has ended, but its joins are not yet woken or its descendants not yet cancelled.
func (h *Head) NeedsPropagation() bool {
	return h.State.Ended() && (h.JoinsWoken < h.Joins || h.CancellingSince != 0)
}

// IsUnfinishedWork reports whether somebody is at work on the fact, or is expected to be.
func (h *Head) IsUnfinishedWork() bool {
	return !h.State.Ended() && (h.IsTask() || h.IsQuestion() || h.State != protocol.Published)
}

// Follows reports whether the fact was accepted after another. A removed fact's id may be used again,
// so this is what tells a fact's own descendants from those of an earlier fact with its id.
func (h *Head) Follows(other *Head) bool { return h.Sequence > other.Sequence }

// Derive works out the parts of the head that follow from the rest of the fact.
func (f Fact) Derive() {
	f.HasFiles = len(f.Files) > 0 || f.PayloadFile != nil
	f.QueueID, f.Subject, f.OpenEnded = f.Queue().Shared().ID(), subjectOf(f.Type, f.SubjectKey), f.isOpenEnded()
	if f.Mode == protocol.Exclusive {
		f.Needs, f.Depth, f.About = f.Capabilities, len(f.Chain), f.SubjectKey
	}
}
