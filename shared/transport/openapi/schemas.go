package openapi

import (
	"maps"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"factbus/shared/protocol"
)

// schemas holds the JSON Schema of each struct met so far, by its name.
type schemas map[string]*jsonschema.Schema

// known is what a Go type alone does not tell.
var known = map[reflect.Type]*jsonschema.Schema{
	reflect.TypeFor[protocol.JSON]():      {Description: "JSON, kept as it was sent"},
	reflect.TypeFor[protocol.Kind]():      enum(protocol.Kinds),
	reflect.TypeFor[protocol.Mode]():      enum(protocol.Modes),
	reflect.TypeFor[protocol.State]():     enum(protocol.States),
	reflect.TypeFor[protocol.Trust]():     enum(protocol.Trusts),
	reflect.TypeFor[protocol.ClawState](): enum(protocol.ClawStates),
	reflect.TypeFor[protocol.Role]():      enum(protocol.Roles),
	reflect.TypeFor[protocol.Cause]():     enum(protocol.Causes),
	reflect.TypeFor[protocol.Obstacle]():  enum(protocol.Obstacles),
}

// A field without omitzero is required, but these types have fields that the bus always shows and a request may leave out.
var requiredOnly = map[reflect.Type][]string{
	reflect.TypeFor[protocol.Filter]():         {},
	reflect.TypeFor[protocol.ConnectRequest](): {},
	reflect.TypeFor[protocol.KeyRequest]():     {},
	reflect.TypeFor[protocol.SchemaRequest]():  {"version", "schema"},
}

func enum[Word ~string](words []Word) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		schema.Enum = append(schema.Enum, word)
	}
	return schema
}

func (named schemas) content(t reflect.Type) object {
	return object{"application/json": object{"schema": named.infer(t, t)}}
}

// infer describes a type. The library would spell out the structs in its parts, so it is given references to them.
func (named schemas) infer(t reflect.Type, parts ...reflect.Type) *jsonschema.Schema {
	given := maps.Clone(known)
	for _, part := range parts {
		for part.Kind() == reflect.Pointer || part.Kind() == reflect.Slice || part.Kind() == reflect.Map {
			part = part.Elem()
		}
		if part.Kind() == reflect.Struct {
			given[part] = named.refer(part)
		}
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: given})
	if err != nil {
		panic(err) // a route is declared with a type that JSON cannot hold
	}
	dropFalseNulls(schema)
	return schema
}

// refer adds a struct to the components, and returns a reference to it.
func (named schemas) refer(t reflect.Type) *jsonschema.Schema {
	if named[t.Name()] == nil {
		var fields []reflect.Type
		for _, field := range reflect.VisibleFields(t) {
			if !field.Anonymous && field.Tag.Get("json") != "-" {
				fields = append(fields, field.Type)
			}
		}
		schema := named.infer(t, fields...)
		schema.AdditionalProperties = nil // the bus ignores a field that it does not know, and so should a client
		if required, ok := requiredOnly[t]; ok {
			schema.Required = required
		}
		named[t.Name()] = schema
	}
	return &jsonschema.Schema{Ref: "#/components/schemas/" + t.Name()}
}

// dropFalseNulls undoes the library's guess that every slice and pointer may be null. Only a pointer to a scalar is.
func dropFalseNulls(schema *jsonschema.Schema) {
	switch {
	case schema.Ref != "":
		schema.Types = nil
	case schema.Items != nil:
		schema.Type, schema.Types = "array", nil
		dropFalseNulls(schema.Items)
	case schema.AdditionalProperties != nil:
		dropFalseNulls(schema.AdditionalProperties)
	}
	for _, property := range schema.Properties {
		dropFalseNulls(property)
	}
}
