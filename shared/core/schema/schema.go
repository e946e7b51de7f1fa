// Package schema checks payloads against JSON Schema. It never reads a file or a URL.
package schema

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

const (
	scheme   = "factbus:"
	location = scheme + "///schema"
	// A verdict may take baseSteps, and stepsPerByte for each byte of the payload. Listing the faults keeps each in memory, and gets less.
	baseSteps    = 50_000
	stepsPerByte = 5
	listingSteps = 10_000
	mostFaults   = 10
	longestFault = 300
)

// Schema is a compiled schema.
type Schema struct {
	compiled *jsonschema.Schema
	checkers sync.Pool // each has a meter of its own, and so serves one caller at a time
}

type checker struct {
	meter
	schema *jsonschema.Schema
}

// Compile refuses a document that is not a JSON Schema, or that refers outside itself.
func Compile(document protocol.JSON) (*Schema, error) {
	compiled, err := compile(document)
	if err != nil {
		return nil, err
	}
	return &Schema{compiled: compiled, checkers: sync.Pool{New: func() any {
		c := new(checker)
		c.schema, _ = compile(document) // it has compiled once
		c.attach(c.schema, map[*jsonschema.Schema]bool{})
		return c
	}}}, nil
}

func compile(document protocol.JSON) (*jsonschema.Schema, error) {
	var parsed any
	if err := jsonio.Decode(document, &parsed); err != nil {
		return nil, refusal.Within("schema", err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	err := compiler.AddResource(location, parsed)
	if err != nil {
		return nil, refusal.New(refusal.Invalid, "schema: %.600v", err)
	}
	compiled, err := compiler.Compile(location)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, refusal.New(refusal.Invalid, "schema refers to %.300s; a $ref must stay inside the schema, under $defs", outside.URL)
	}
	if err != nil {
		return nil, refusal.New(refusal.Invalid, "schema is not valid JSON Schema: %.600v", err)
	}
	return compiled, nil
}

// Faults lists the first ways in which a payload does not fit, each with its place. It refuses one that would cost too much to check.
func (s *Schema) Faults(payload protocol.JSON) ([]string, error) {
	// Numbers are read as float64, since exact arithmetic on one like 1e999999 has no bound on its time.
	var parsed any
	if err := jsonio.Decode(payload, &parsed); err != nil {
		return []string{err.Error()}, nil
	}
	c := s.checkers.Get().(*checker)
	defer s.checkers.Put(c)
	steps := baseSteps + stepsPerByte*len(payload)
	// Under a "not" the library stops at the first fault, and keeps no details.
	switch fits, finished := c.validate(&jsonschema.Schema{Not: c.schema}, parsed, steps); {
	case !finished:
		return nil, refusal.New(refusal.Invalid, "payload takes over %d steps to check against its schema, which is the limit at its size; nest it less deeply, or give each branch of the schema's oneOf or anyOf a const or required property", steps)
	case fits != nil:
		return nil, nil
	}
	verdict, _ := c.validate(c.schema, parsed, listingSteps)
	if failure, listed := errors.AsType[*jsonschema.ValidationError](verdict); listed {
		return appendFaults(nil, failure), nil
	}
	return []string{"it is too large or too deep for its faults to be listed; check a smaller part"}, nil
}

func appendFaults(faults []string, failure *jsonschema.ValidationError) []string {
	if len(failure.Causes) == 0 {
		text := failure.Error()
		return append(faults, strings.ToValidUTF8(text[:min(len(text), longestFault)], ""))
	}
	for _, cause := range failure.Causes {
		if len(faults) < mostFaults {
			faults = appendFaults(faults, cause)
		}
	}
	return faults
}

// Fields sums up the top-level properties, by name, and lists those required.
func (s *Schema) Fields() (fields []protocol.Field, required []string) {
	root := target(s.compiled)
	for _, name := range slices.Sorted(maps.Keys(root.Properties)) {
		property := root.Properties[name]
		field := protocol.Field{Name: name, Type: "any", Required: slices.Contains(root.Required, name), Description: property.Description}
		if types := target(property).Types; types != nil {
			field.Type = strings.Join(types.ToStrings(), " or ")
		}
		fields = append(fields, field)
	}
	return fields, root.Required
}

// target follows a schema that is only a $ref.
func target(s *jsonschema.Schema) *jsonschema.Schema {
	if s.Ref != nil && s.Types == nil && s.Properties == nil {
		return s.Ref
	}
	return s
}
