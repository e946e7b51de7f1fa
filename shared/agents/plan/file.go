package plan

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse reads and checks a plan in YAML or JSON. A mistake is named with its line.
func Parse(text []byte) (Plan, error) {
	if json.Valid(text) {
		return readPlan(jsonNode(text, 1))
	}
	top, err := onlyDocument(text)
	if err != nil {
		return Plan{}, err
	}
	return readPlan(top)
}

// ParseJSON reads and checks a plan in a payload, which has no lines.
func ParseJSON(text []byte) (Plan, error) {
	if !json.Valid(text) {
		return Plan{}, errors.New("it is not JSON")
	}
	return readPlan(jsonNode(text, 0))
}

func readPlan(top *yaml.Node) (p Plan, _ error) {
	var steps []yaml.Node
	lines, err := readFields(top, "a plan", map[string]any{
		"goal": &p.Goal, "planner": &p.Planner, "reviewer": &p.Reviewer, "writer": &p.Writer, "retries": &p.Retries, "max_steps": &p.Limit, "steps": &steps,
	})
	if err != nil {
		return p, err
	}
	if p.Steps, err = readSteps(steps); err != nil {
		return p, err
	}
	return p, cmp.Or(
		atLine(lines["retries"], Plan{Retries: p.Retries}.checkSettings()),
		atLine(lines["max_steps"], Plan{Limit: p.Limit}.checkSettings()),
		p.Check(),
	)
}

func readSteps(nodes []yaml.Node) (steps []Step, err error) {
	for _, node := range nodes {
		var s Step
		s.lines, err = readFields(&node, "a step", map[string]any{
			"id": &s.ID, "capability": &s.Capability, "task": &s.Task, "needs": &s.Needs, "review": &s.Review, "approve": &s.Approve,
		})
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return steps, nil
}

// YAML is the plan as a file that Parse reads.
func (p Plan) YAML() []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(p) // it holds only text and numbers
	return text.Bytes()
}

func onlyDocument(text []byte) (top *yaml.Node, _ error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && top == nil:
			return nil, errors.New("it is empty; a plan needs a goal or steps")
		case errors.Is(err, io.EOF):
			return top, nil
		case err != nil:
			why := strings.TrimPrefix(err.Error(), "yaml: ")
			if !strings.HasPrefix(why, "line ") && !strings.Contains(why, "anchor") && !strings.Contains(why, "control") { // the library leaves out the first line's number
				why = "line 1: " + why
			}
			return nil, fmt.Errorf("%s (indent with spaces, and put text that holds a colon in quotes)", why)
		case document.Content[0].Tag == "!!null":
		case top != nil:
			return nil, atLine(document.Line, errors.New("a second document starts here; a file holds one plan"))
		default:
			top = document.Content[0]
		}
	}
}
