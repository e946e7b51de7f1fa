// Package payload holds the conventions by which plain text travels in a fact, as {"text": …}, and a long payload as a file.
// The bus itself gives a payload no meaning.
package payload

import (
	"bytes"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// OfText wraps text.
func OfText(text string) protocol.JSON {
	return jsonio.Encode(map[string]string{"text": text})
}

// OfOutput makes a payload of what a program or a model gave: a JSON object as it is, and anything else as text without its last line end.
func OfOutput(output []byte) protocol.JSON {
	output = bytes.TrimPrefix(output, []byte("\uFEFF"))
	var object protocol.JSON
	if jsonio.Decode(output, &object) == nil && object.Kind() == '{' {
		compact, _ := jsonio.Compact(object)
		return compact
	}
	return OfText(strings.TrimSuffix(strings.TrimSuffix(string(output), "\n"), "\r"))
}

// Text is the payload's text where that is all that it holds, and otherwise its JSON.
func Text(p protocol.JSON) string {
	var members map[string]*string
	if jsonio.Decode(p, &members) == nil && len(members) == 1 && members["text"] != nil {
		return *members["text"]
	}
	return string(p)
}

// Inputs returns the ids under protocol.InputsField, or reports false if that is not a list of them.
func Inputs(p protocol.JSON) (ids []string, ok bool) {
	var named struct {
		IDs []string `json:"input_fact_ids"`
	}
	err := jsonio.DecodeOwn(p, &named)
	return named.IDs, err == nil
}

// With adds a member after the others, which stay as they were written.
func With(p protocol.JSON, name string, value any) protocol.JSON {
	compact, _ := jsonio.Compact(p)
	member := jsonio.Encode(map[string]any{name: value})
	if len(compact) <= len("{}") {
		return member
	}
	return bytes.Join([][]byte{compact[:len(compact)-1], member[1:]}, []byte(","))
}

// Without returns the payload less one member. If it had that, the rest are sorted by name.
func Without(p protocol.JSON, name string) protocol.JSON {
	var members map[string]protocol.JSON
	if jsonio.Decode(p, &members) != nil || members[name] == nil {
		return p
	}
	delete(members, name)
	return jsonio.Encode(members)
}

// Shorten cuts text to so many bytes, between two characters, and marks the cut.
func Shorten(bytes int, text string) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "…"
}
