package openapi

import (
	"reflect"
	"slices"
	"strings"

	"factbus/shared/protocol"
)

// schemas holds the JSON Schema of each struct met so far, by its name.
type schemas map[string]object

var choices = map[reflect.Type]any{
	reflect.TypeFor[protocol.Kind]():      protocol.Kinds,
	reflect.TypeFor[protocol.Mode]():      protocol.Modes,
	reflect.TypeFor[protocol.State]():     protocol.States,
	reflect.TypeFor[protocol.Trust]():     protocol.Trusts,
	reflect.TypeFor[protocol.ClawState](): protocol.ClawStates,
	reflect.TypeFor[protocol.Role]():      protocol.Roles,
	reflect.TypeFor[protocol.Cause]():     protocol.Causes,
	reflect.TypeFor[protocol.Obstacle]():  protocol.Obstacles,
}

// A field without omitzero is required, but for these, which the bus always shows and a request may leave out.
var defaulted = map[reflect.Type][]string{
	reflect.TypeFor[protocol.ConnectRequest](): {"name"},
	reflect.TypeFor[protocol.KeyRequest]():     {"name", "role"},
	reflect.TypeFor[protocol.SchemaRequest]():  {"description", "auto_supersede"},
}

var primitives = map[reflect.Kind]string{
	reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number",
}

func (named schemas) content(t reflect.Type) object {
	return object{"application/json": object{"schema": named.of(t)}}
}

func (named schemas) of(t reflect.Type) object {
	if t == reflect.TypeFor[protocol.JSON]() {
		return object{"description": "JSON, kept as it was sent"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		schema := named.of(t.Elem())
		if primitive, ok := schema["type"].(string); ok {
			schema["type"] = []string{primitive, "null"}
		}
		return schema
	case reflect.Slice:
		return object{"type": "array", "items": named.of(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": named.of(t.Elem())}
	case reflect.Struct:
		if named[t.Name()] == nil {
			properties := object{}
			named[t.Name()] = object{"type": "object", "properties": properties, "required": named.addFields(t, properties)}
		}
		return object{"$ref": "#/components/schemas/" + t.Name()}
	}
	schema := object{"type": primitives[t.Kind()]}
	if values, ok := choices[t]; ok {
		schema["enum"] = values
	}
	return schema
}

func (named schemas) addFields(t reflect.Type, properties object) (required []string) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous:
			required = append(required, named.addFields(field.Type, properties)...)
		case name != "-":
			properties[name] = named.of(field.Type)
			if options == "" && t != reflect.TypeFor[protocol.Filter]() && !slices.Contains(defaulted[t], name) {
				required = append(required, name)
			}
		}
	}
	return required
}
