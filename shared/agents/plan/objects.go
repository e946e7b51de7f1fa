package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"factbus/shared/agents/reasoning"
)

// objectStart tells JSON from other braces, such as "a {rough} plan".
var objectStart = regexp.MustCompile(`\{\s*"`)

// objectsWith returns the JSON objects in a reply that have a field, of which there is at least one.
// Fences and words may stand around them, unless those could change what the reply means.
func objectsWith(field, reply string) (objects []json.RawMessage, _ error) {
	rest, err := reasoning.Strip(reply)
	if err != nil {
		return nil, err
	}
	var words strings.Builder
	for start := objectStart.FindStringIndex(rest); start != nil; start = objectStart.FindStringIndex(rest) {
		var object json.RawMessage
		if err := json.NewDecoder(strings.NewReader(rest[start[0]:])).Decode(&object); err != nil {
			return nil, fmt.Errorf("its JSON is broken: %w", err)
		}
		if len(valuesOf(field, object)) > 0 {
			objects = append(objects, object)
		}
		words.WriteString(rest[:start[0]])
		rest = rest[start[0]+len(object):]
	}
	words.WriteString(rest)

	givenLoosely := regexp.MustCompile(`(?i)\b` + field + `["'*]*\s*[:=][\s*"']*(true|false|\[)`)
	switch {
	case len(objects) == 0:
		return nil, fmt.Errorf("it holds no JSON object with %q", field)
	case reasoning.HasTag(words.String()):
		return nil, errors.New("its reasoning cannot be told from its answer")
	case givenLoosely.MatchString(words.String()):
		return nil, fmt.Errorf("it also gives %q outside its JSON", field)
	}
	return objects, nil
}
