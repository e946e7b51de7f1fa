package mcpbus

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// This file is a claw as a URL: /mcp/{name}, with the other fields of POST /claws/connect in the query string.

// A shape is how a field's JSON is written as text.
type shape struct{ list, quoted bool }

var fields = map[string]shape{
	"capability_offer":      {list: true, quoted: true},
	"domain_interests":      {list: true, quoted: true},
	"fact_type_patterns":    {list: true, quoted: true},
	"subject_key_patterns":  {list: true, quoted: true},
	"semantic_kinds":        {list: true, quoted: true},
	"modes":                 {list: true, quoted: true},
	"priority_range":        {list: true},
	"min_epistemic_rank":    {},
	"min_confidence":        {},
	"exclude_superseded":    {},
	"max_concurrent_claims": {},
	"description":           {quoted: true},
}

// declaredClaw refuses a parameter that it does not know, since a misspelt filter would pass every fact.
func declaredClaw(name, rawQuery string) (claw protocol.ConnectRequest, err error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return claw, refusal.New(refusal.Invalid, "the query string cannot be read; percent-encode its values")
	}
	members := map[string]any{"name": name}
	for field, texts := range query {
		s, known := fields[field]
		if !known {
			return claw, refusal.New(refusal.Invalid, "%.40q is no field of a claw; use %s", field, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
		members[field] = s.read(strings.Join(texts, ","))
	}
	return claw, jsonio.Decode(jsonio.Encode(members), &claw)
}

// read leaves what is not JSON as a string, for the decoder to refuse by the field's name.
func (s shape) read(text string) any {
	var literal protocol.JSON
	switch {
	case s.list:
		items := []any{}
		for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
			items = append(items, shape{quoted: s.quoted}.read(strings.TrimSpace(item)))
		}
		return items
	case !s.quoted && jsonio.Decode([]byte(text), &literal) == nil:
		return literal
	}
	return text
}

// URL is where a bus serves MCP to a claw.
func URL(busURL string, claw protocol.ConnectRequest) string {
	var members map[string]any
	_ = jsonio.Decode(jsonio.Encode(claw), &members) // it was just encoded
	query := url.Values{}
	for field, s := range fields {
		items, _ := members[field].([]any)
		if !s.list && members[field] != nil && (field != "min_confidence" || claw.MinConfidence != 0) {
			items = []any{members[field]}
		}
		for _, item := range items {
			text, isText := item.(string)
			if !isText {
				text = string(jsonio.Encode(item))
			}
			query.Add(field, text)
		}
	}
	return strings.TrimSuffix(busURL+"/mcp/"+url.PathEscape(claw.Name)+"?"+query.Encode(), "?")
}
