package plan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse reads and checks a plan in YAML or JSON. A mistake is named with its line.
func Parse(text []byte) (p Plan, err error) {
	top, err := onlyDocument(text)
	if err != nil {
		return p, err
	}
	var steps []yaml.Node
	lines, err := readFields(top, "a plan", map[string]any{
		"goal": &p.Goal, "planner": &p.Planner, "reviewer": &p.Reviewer, "writer": &p.Writer, "retries": &p.Retries, "max_steps": &p.Limit, "steps": &steps,
	})
	if err != nil {
		return p, err
	}
	for _, node := range steps {
		var s Step
		s.lines, err = readFields(&node, "a step", map[string]any{"id": &s.ID, "capability": &s.Capability, "task": &s.Task, "needs": &s.Needs, "review": &s.Review})
		if err != nil {
			return p, err
		}
		p.Steps = append(p.Steps, s)
	}
	return p, cmp.Or(
		atLine(lines["retries"], Plan{Retries: p.Retries}.checkSettings()),
		atLine(lines["max_steps"], Plan{Limit: p.Limit}.checkSettings()),
		p.Check(),
	)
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

// readFields decodes a mapping, and returns the line of each field. It refuses one that it does not know, which is likely misspelt.
func readFields(mapping *yaml.Node, what string, fields map[string]any) (lines map[string]int, _ error) {
	names := strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
	if mapping.Kind != yaml.MappingNode {
		return nil, atLine(mapping.Line, fmt.Errorf("%s must be a mapping, with the fields %s", what, names))
	}
	lines = map[string]int{"": mapping.Line}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name, value := pair[0], pair[1]
		field, known := fields[name.Value]
		if _, isList := field.(*[]string); isList && value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
			value = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
		}
		switch {
		case !known:
			return nil, atLine(name.Line, fmt.Errorf("%s has no field %.50q; its fields are %s", what, name.Value, names))
		case lines[name.Value] != 0:
			return nil, atLine(name.Line, fmt.Errorf("%s was already given on line %d", name.Value, lines[name.Value]))
		case value.Decode(field) != nil:
			return nil, atLine(value.Line, fmt.Errorf("%s must be %s", name.Value, describe(field)))
		}
		lines[name.Value] = name.Line
	}
	return lines, nil
}

func describe(field any) string {
	switch field.(type) {
	case *string:
		return "text; put it in quotes"
	case **bool:
		return "true or false"
	case *int, **int:
		return "a whole number"
	}
	return "a list"
}
