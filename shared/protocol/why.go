package protocol

// Cause says in a word why a fact waits.
type Cause string

// The causes.
const (
	NotWaiting       Cause = "not_waiting"
	AwaitsInputs     Cause = "inputs"   // facts in its after list are not resolved
	AwaitsAnswer     Cause = "question" // a person has yet to answer
	AwaitsSubtasks   Cause = "subtasks" // its holder waits for other tasks, or it was parked to
	AwaitsRetry      Cause = "retry"    // an attempt failed
	Delayed          Cause = "delay"    // its publisher asked for a delay
	NoTask           Cause = "no_task"  // nobody is expected to claim it
	Paused           Cause = "paused"   // an admin has paused a capability that it needs
	RateLimit        Cause = "rate_limit"
	ConcurrencyLimit Cause = "concurrency_limit"
	GroupLimit       Cause = "group_limit"
	MinuteTokenLimit Cause = "minute_token_limit"
	DayTokenLimit    Cause = "day_token_limit"
	AllResting       Cause = "all_resting" // each live claw that matches is throttled, or its back end is down
	Offered          Cause = "offered"     // paced dispatch has given one claw its turn
	Unclaimed        Cause = "unclaimed"   // a claw could claim it now
	AllBusy          Cause = "all_busy"    // each live claw that matches has no free slot
	Stranded         Cause = "stranded"    // no live claw matches
)

// Causes lists every Cause.
var Causes = []Cause{NotWaiting, AwaitsInputs, AwaitsAnswer, AwaitsSubtasks, AwaitsRetry, Delayed, NoTask, Paused, RateLimit, ConcurrencyLimit, GroupLimit, MinuteTokenLimit, DayTokenLimit, AllResting, Offered, Unclaimed, AllBusy, Stranded}

// Obstacle is what keeps a claw from a fact, or "" if nothing does. A gate has the name of its field in the filter.
type Obstacle string

// The obstacles.
const (
	NoFreeSlot     Obstacle = "no_slot"
	ClawResting    Obstacle = "resting"
	ClawIsolated   Obstacle = "isolated"
	ClawOffline    Obstacle = "offline"
	PriorityGate   Obstacle = "priority_range"
	SupersededGate Obstacle = "exclude_superseded"
	RankGate       Obstacle = "min_epistemic_rank"
	ConfidenceGate Obstacle = "min_confidence"
	SubjectGate    Obstacle = "subject_key_patterns"
	ModeGate       Obstacle = "modes"
	KindGate       Obstacle = "semantic_kinds"
	NotListening   Obstacle = "not_listening" // it has no interests and no socket, and has never claimed
	NoInterest     Obstacle = "no_interest"

	// These keep a task from waking the OpenClaw plugin's model.
	CoolingDown    Obstacle = "cooling_down"
	OwnTask        Obstacle = "own_task"
	DomainGate     Obstacle = "domain_interests"
	TypeGate       Obstacle = "fact_type_patterns"
	CapabilityGate Obstacle = "capability_offer"
)

// Obstacles lists every Obstacle, from the claw that is nearest to taking the fact to the farthest.
var Obstacles = []Obstacle{
	"", NoFreeSlot, ClawResting, ClawIsolated, ClawOffline,
	CoolingDown, OwnTask, DomainGate, TypeGate, CapabilityGate,
	PriorityGate, SupersededGate, RankGate, ConfidenceGate, SubjectGate, ModeGate, KindGate,
	NotListening, NoInterest,
}

// Why answers GET /facts/{id}/why.
type Why struct {
	FactID    string    `json:"fact_id"`
	Cause     Cause     `json:"cause"`
	Until     float64   `json:"until,omitzero"`      // when the delay, the offer, or the wait for a retry or for tokens ends
	Awaits    []string  `json:"awaits"`              // the inputs that are not resolved
	Questions []string  `json:"questions,omitempty"` // the open ones that it waits for, itself or through its subtasks
	OfferedTo string    `json:"offered_to,omitzero"` // a claw's id
	Limit     *Limit    `json:"limit,omitzero"`      // that holds it back
	Claws     []Verdict `json:"claws"`               // the nearest first
	MoreClaws int       `json:"more_claws"`          // how many were judged and left off
}

// Verdict says whether one claw could take a fact.
type Verdict struct {
	ClawID    string   `json:"claw_id"`
	Name      string   `json:"name"`
	Obstacle  Obstacle `json:"obstacle"`
	Filter    Filter   `json:"filter"` // the one that was judged
	Rest      *Rest    `json:"resting,omitzero"`
	Held      int      `json:"held_claims"`
	MaxClaims int      `json:"max_concurrent_claims"`
}
