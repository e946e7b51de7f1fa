package mcpbus

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

var decodeArguments = jsonio.RequestDecoder(jsonio.AtMost[draft](protocol.MaxResults), jsonio.AtMost[fileArgument](protocol.MaxFiles))

// readArguments refuses an argument that the tool would drop, since a model that misnames one means something by it.
func readArguments(valid []byte, into any) error {
	if len(valid) == 0 {
		return nil
	}
	if err := decodeArguments(valid, into); err != nil { // it comes first, since it stops at a list's limit
		return err
	}
	return checkValue(decoderOf(valid), reflect.TypeOf(into).Elem())
}

func decoderOf(valid []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(valid), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// checkValue looks into each object that has a struct's fields, and so passes over a payload.
func checkValue(d *jsontext.Decoder, t reflect.Type) error {
	switch kind := d.PeekKind(); {
	case kind == '{' && t.Kind() == reflect.Struct:
		return checkMembers(d, membersOf(t))
	case kind == '[' && t.Kind() == reflect.Slice && t != reflect.TypeFor[protocol.JSON]():
		return checkItems(d, t.Elem())
	}
	return d.SkipValue()
}

func checkMembers(d *jsontext.Decoder, known map[string]reflect.Type) error {
	seen := map[string]bool{}
	_, _ = d.ReadToken() // the brace that was peeked at
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return err
		}
		name := token.String()
		switch {
		case known[name] == nil:
			return refusal.New(refusal.Invalid, "%.100q is not an argument of this tool, so nothing was done; use %s", pathOf(d), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case seen[name]:
			return refusal.New(refusal.Invalid, "%s is given twice, so nothing was done; give it once", pathOf(d))
		}
		seen[name] = true
		if err := checkValue(d, known[name]); err != nil {
			return err
		}
	}
}

func checkItems(d *jsontext.Decoder, item reflect.Type) error {
	_, _ = d.ReadToken() // the bracket that was peeked at
	for d.PeekKind() != ']' {
		if err := checkValue(d, item); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

func membersOf(t reflect.Type) map[string]reflect.Type {
	members := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			members[name] = field.Type
		}
	}
	return members
}

// pathOf names what was last read, as in result_facts.0.payload.
func pathOf(d *jsontext.Decoder) string {
	return strings.Join(slices.Collect(d.StackPointer().Tokens()), ".")
}
