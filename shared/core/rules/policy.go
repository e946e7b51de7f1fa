package rules

import "time"

// SchemaMode says what happens to a fact whose type has no schema.
type SchemaMode string

// The schema modes.
const (
	SchemasOpen   SchemaMode = "open"
	SchemasWarn   SchemaMode = "warn"
	SchemasStrict SchemaMode = "strict"
)

// Policy holds what an operator may set.
type Policy struct {
	Lease            time.Duration // of a claim that asks for none
	KeepFacts        time.Duration // after a fact has ended
	KeepClaws        time.Duration // after a claw was last heard
	ConsensusQuorum  int
	RefutationQuorum int
	PublishRate      int // a second for each claw, 0 for no limit
	Schemas          SchemaMode
	Paced            bool
}

// DefaultPolicy returns the protocol's defaults.
func DefaultPolicy() Policy {
	return Policy{
		Lease:            15 * time.Minute,
		KeepFacts:        7 * 24 * time.Hour,
		KeepClaws:        30 * 24 * time.Hour,
		ConsensusQuorum:  2,
		RefutationQuorum: 2,
		PublishRate:      50,
		Schemas:          SchemasOpen,
	}
}

// PublishBurst is how many facts a rested claw may publish at once.
func (p Policy) PublishBurst() int { return 4 * p.PublishRate }
