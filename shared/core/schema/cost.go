package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// The library tries every branch of a oneOf to its full depth, so a recursive schema takes time that
// doubles with each level of the payload. This file makes the usual such schema cheap, and bounds the rest.

// A meter counts the steps of one validation.
type meter struct{ left int }

// outOfSteps is the panic by which a meter stops the library, which offers no other way.
type outOfSteps struct{}

// validate reports false if it ran out of steps.
func (m *meter) validate(s *jsonschema.Schema, value any, steps int) (verdict error, finished bool) { //nolint:revive // the error is the answer
	defer func() {
		if cause := recover(); cause != nil && cause != (outOfSteps{}) {
			panic(cause)
		}
	}()
	m.left = steps
	return s.Validate(value), true
}

// attach makes a schema and all that it leads to count their steps. The library calls a format for each value that it checks.
func (m *meter) attach(s *jsonschema.Schema, seen map[*jsonschema.Schema]bool) {
	if s == nil || seen[s] || !strings.HasPrefix(s.Location, scheme) { // all compilers share the meta-schemas
		return
	}
	seen[s] = true
	for _, part := range partsOf(s) {
		m.attach(part, seen)
	}
	format, branches := s.Format, len(s.AllOf)+len(s.AnyOf)+len(s.OneOf)
	s.Format = &jsonschema.Format{Validate: func(value any) error {
		if m.left -= 1 + branches + sizeOf(value); m.left < 0 {
			panic(outOfSteps{})
		}
		if format == nil {
			return nil
		}
		return format.Validate(value)
	}}
	if format != nil {
		s.Format.Name = format.Name
	}
	for _, union := range [][]*jsonschema.Schema{s.AnyOf, s.OneOf} {
		for i, branch := range union {
			union[i] = tagsFirst(branch)
		}
	}
}

func sizeOf(value any) int {
	switch value := value.(type) {
	case map[string]any:
		return len(value) / 4
	case []any:
		return len(value) / 4
	case string:
		return len(value) / 256
	}
	return 0
}

// tagsFirst makes a branch of a union check its required and constant properties first, and go no deeper if those rule it out.
func tagsFirst(branch *jsonschema.Schema) *jsonschema.Schema {
	own := branch
	if branch.Ref != nil {
		own = branch.Ref
	}
	tags := &jsonschema.Schema{DraftVersion: branch.DraftVersion, Location: branch.Location, Required: own.Required, Properties: map[string]*jsonschema.Schema{}}
	for name, property := range own.Properties {
		if property.Ref != nil {
			property = property.Ref
		}
		if property.Const != nil || property.Enum != nil {
			tags.Properties[name] = &jsonschema.Schema{DraftVersion: branch.DraftVersion, Location: property.Location, Const: property.Const, Enum: property.Enum}
		}
	}
	if len(tags.Required)+len(tags.Properties) == 0 {
		return branch
	}
	return &jsonschema.Schema{DraftVersion: branch.DraftVersion, Location: branch.Location, If: tags, Then: branch, Else: tags}
}

func partsOf(s *jsonschema.Schema) []*jsonschema.Schema {
	parts := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, []*jsonschema.Schema{
		s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else, s.PropertyNames, s.UnevaluatedProperties, s.Contains, s.Items2020, s.UnevaluatedItems, s.ContentSchema,
	})
	parts = slices.AppendSeq(parts, maps.Values(s.Properties))
	parts = slices.AppendSeq(parts, maps.Values(s.PatternProperties))
	parts = slices.AppendSeq(parts, maps.Values(s.DependentSchemas))
	if s.DynamicRef != nil {
		parts = append(parts, s.DynamicRef.Ref)
	}
	for _, either := range slices.AppendSeq([]any{s.AdditionalProperties, s.Items, s.AdditionalItems}, maps.Values(s.Dependencies)) {
		switch part := either.(type) {
		case *jsonschema.Schema:
			parts = append(parts, part)
		case []*jsonschema.Schema:
			parts = append(parts, part...)
		}
	}
	return parts
}
