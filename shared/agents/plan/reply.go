package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"factbus/shared/support/jsonio"
)

// This file reads what planners and reviewers give. A reply that is not clear is an error, and never a guess.

// WithSteps returns the plan with the steps in a planner's reply, which may use only the live capabilities.
func (p Plan) WithSteps(reply string, live []string) (Plan, error) {
	objects, err := objectsWith("steps", reply)
	if err != nil {
		return p, err
	}
	for i, object := range objects {
		steps, err := plannedSteps(object)
		if err != nil {
			return p, err
		}
		if i > 0 && !bytes.Equal(jsonio.Encode(steps), jsonio.Encode(p.Steps)) {
			return p, errors.New("it holds two plans that differ")
		}
		p.Steps = steps
	}
	if count := len(p.Steps); count == 0 || count > p.Limit {
		return p, fmt.Errorf(`"steps" must list from 1 to %d steps, not %d`, p.Limit, count)
	}
	if err := p.Check(); err != nil {
		return p, err
	}
	return p, Plan{Steps: p.Steps, Reviewer: Nobody, Writer: Nobody}.CheckOffered(live)
}

func plannedSteps(object json.RawMessage) ([]Step, error) {
	var nodes []yaml.Node
	// A planner may repeat the goal, which changes nothing.
	if _, err := readFields(jsonNode(object, 0), "the plan", map[string]any{"goal": new(string), "steps": &nodes}); err != nil {
		return nil, err
	}
	steps, err := readSteps(nodes)
	for i := range steps {
		steps[i].Review = nil // that is not the planner's to waive
	}
	return steps, err
}

// Verdict is a reviewer's word on a result.
type Verdict struct {
	Approved bool
	Reasons  string
}

// ReadVerdict reads a reviewer's reply.
func ReadVerdict(reply string) (Verdict, error) {
	objects, err := objectsWith("approved", reply)
	if err != nil {
		return Verdict{}, err
	}
	var verdict Verdict
	var said []bool
	for _, object := range objects {
		for _, value := range valuesOf("approved", object) {
			if value.ShortTag() != "!!bool" {
				return Verdict{}, errors.New(`"approved" must be true or false`)
			}
			said = append(said, value.Value == "true")
		}
		var members struct{ Reasons json.RawMessage } // text, or often a list
		if json.Unmarshal(object, &members) == nil && members.Reasons != nil {
			verdict.Reasons = string(members.Reasons)
			_ = json.Unmarshal(members.Reasons, &verdict.Reasons) // what is not text stays as its JSON
		}
	}
	if verdict.Approved = said[0]; slices.Contains(said, !verdict.Approved) {
		return Verdict{}, errors.New(`it gives "approved" as both true and false`)
	}
	return verdict, nil
}

// valuesOf returns each value that an object gives a field, in any letter case.
func valuesOf(field string, object json.RawMessage) (values []*yaml.Node) {
	for pair := range slices.Chunk(jsonNode(object, 0).Content, 2) {
		if strings.EqualFold(pair[0].Value, field) {
			values = append(values, pair[1])
		}
	}
	return values
}
