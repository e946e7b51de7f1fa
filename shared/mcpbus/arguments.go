package mcpbus

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/jsonio"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// longestList stops a list before it is built. The rules have a lower limit for each.
const longestList = 1000

// readArguments refuses an argument that the tool would drop, since a model that misnames one means something by it.
func readArguments(valid []byte, into any) error {
	if len(valid) == 0 {
		return nil
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(valid), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err := checkValue(d, reflect.TypeOf(into).Elem()); err != nil {
		return err
	}
	return jsonio.Decode(valid, into)
}

// checkValue passes over a payload, and leaves a value of the wrong type for Decode to refuse.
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
	for n := 0; d.PeekKind() != ']'; n++ {
		if n == longestList {
			return refusal.New(refusal.Invalid, "a list has more than %d items, at %s; send a shorter one", longestList, pathOf(d))
		}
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
