package plan

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// readFields decodes a mapping, and returns the line of each field.
// It refuses a field that it does not know, which is likely misspelt, and one that has two values.
func readFields(mapping *yaml.Node, what string, fields map[string]any) (lines map[string]int, _ error) {
	names := strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
	if mapping.Kind != yaml.MappingNode {
		return nil, atLine(mapping.Line, fmt.Errorf("%s must be a mapping, with the fields %s", what, names))
	}
	lines = map[string]int{"": mapping.Line}
	given := map[string]*yaml.Node{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		name, value := pair[0], pair[1]
		field, known := fields[name.Value]
		if _, isList := field.(*[]string); isList && value.Kind == yaml.ScalarNode && value.Tag != "!!null" {
			value = &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{value}}
		}
		switch earlier := given[name.Value]; {
		case !known:
			return nil, atLine(name.Line, fmt.Errorf("%s has no field %.50q; its fields are %s", what, name.Value, names))
		case earlier != nil && !sameValue(earlier, value):
			return nil, atLine(name.Line, fmt.Errorf("%s was already given, with another value", name.Value))
		case value.Decode(field) != nil || losesFraction(value, field):
			return nil, atLine(value.Line, fmt.Errorf("%s must be %s", name.Value, describe(field)))
		}
		given[name.Value], lines[name.Value] = value, name.Line
	}
	return lines, nil
}

func sameValue(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, sameValue)
}

// losesFraction catches 1.5 for a whole number, which the YAML library rounds down.
func losesFraction(value *yaml.Node, field any) bool {
	switch field.(type) {
	case *int, **int:
		var n float64
		return value.Decode(&n) == nil && n != math.Trunc(n)
	}
	return false
}

func describe(field any) string {
	switch field.(type) {
	case *string:
		return "text; put it in quotes"
	case *bool, **bool:
		return "true or false"
	case *int, **int:
		return "a whole number"
	}
	return "a list"
}
