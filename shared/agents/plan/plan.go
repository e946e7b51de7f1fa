// Package plan is what a run is to do: its steps, how they are read from a file or from a model, and what makes them sound.
// It knows nothing of the bus.
package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The bounds of a plan.
const (
	MaxSteps   = 500
	MaxRetries = 10
)

// Nobody in place of the reviewer's or the writer's capability leaves that part out.
const Nobody = "none"

// Plan is a goal, the steps that reach it, and who plans, reviews and writes. One without steps has yet to be planned.
type Plan struct {
	Goal     string `json:"goal,omitzero"      yaml:"goal,omitempty"`
	Planner  string `json:"planner,omitzero"   yaml:"planner,omitempty"`
	Reviewer string `json:"reviewer,omitzero"  yaml:"reviewer,omitempty"`
	Writer   string `json:"writer,omitzero"    yaml:"writer,omitempty"`
	Retries  *int   `json:"retries,omitzero"   yaml:"retries,omitempty"`   // of a step whose result is rejected
	Limit    int    `json:"max_steps,omitzero" yaml:"max_steps,omitempty"` // on the steps that a planner may give
	Steps    []Step `json:"steps,omitempty"    yaml:"steps,omitempty"`
}

// Step is one task, and the steps whose results it is handed.
type Step struct {
	ID         string   `json:"id"              yaml:"id"`
	Capability string   `json:"capability"      yaml:"capability"`
	Task       string   `json:"task"            yaml:"task"`
	Needs      []string `json:"needs,omitempty" yaml:"needs,omitempty,flow"`
	Review     *bool    `json:"review,omitzero" yaml:"review,omitempty"` // true if unset
	// Approve has a person say yes before the step starts.
	Approve bool `json:"approve,omitzero" yaml:"approve,omitempty"`

	lines map[string]int // of each field in a file, and of the step itself under ""
}

// Defaults are the settings of a plan that names none.
func Defaults() Plan {
	return Plan{Planner: "plan", Reviewer: "review", Writer: "write", Retries: new(2), Limit: 20}
}

// Or fills the plan's unset fields from another's.
func (p Plan) Or(other Plan) Plan {
	p.Goal, p.Planner = cmp.Or(p.Goal, other.Goal), cmp.Or(p.Planner, other.Planner)
	p.Reviewer, p.Writer = cmp.Or(p.Reviewer, other.Reviewer), cmp.Or(p.Writer, other.Writer)
	p.Retries, p.Limit = cmp.Or(p.Retries, other.Retries), cmp.Or(p.Limit, other.Limit)
	if len(p.Steps) == 0 {
		p.Steps = other.Steps
	}
	return p
}

// Reviews reports whether the step's result goes to the reviewer.
func (p Plan) Reviews(s Step) bool { return p.Reviewer != Nobody && (s.Review == nil || *s.Review) }

// IsLast reports whether no step needs this one.
func (p Plan) IsLast(s Step) bool {
	return !slices.ContainsFunc(p.Steps, func(other Step) bool { return slices.Contains(other.Needs, s.ID) })
}

// CheckOffered finds a step or a role that none of the live capabilities would take.
func (p Plan) CheckOffered(live []string) error {
	onOffer := cmp.Or(strings.Join(live, ", "), "nothing")
	for _, s := range p.Steps {
		if !slices.Contains(live, s.Capability) {
			return s.mistake("capability", "no live worker offers the capability %q (on offer: %s)", s.Capability, onOffer)
		}
	}
	unplanned := len(p.Steps) == 0
	roles := []struct {
		name, capability, orElse string
		needed                   bool
	}{
		{"planner", p.Planner, "", unplanned},
		{"reviewer", p.Reviewer, ", or to none", unplanned && p.Reviewer != Nobody || slices.ContainsFunc(p.Steps, p.Reviews)},
		{"writer", p.Writer, ", or to none", p.Writer != Nobody},
	}
	for _, role := range roles {
		if role.needed && !slices.Contains(live, role.capability) {
			return fmt.Errorf("no live worker offers %q, which the %s needs (on offer: %s)\n"+
				"Start one with `factbus work --capability plan,review,write --chat URL --model NAME`, or set the %[2]s to another capability%[4]s",
				role.capability, role.name, onOffer, role.orElse)
		}
	}
	return nil
}
