package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// CheckSchema validates a request to register a schema, short of compiling it.
func CheckSchema(factType string, r protocol.SchemaRequest) (protocol.SchemaRequest, error) {
	if r.Schema.Kind() != '{' {
		return r, invalid("schema is required, and must be a JSON Schema object")
	}
	var err error
	r.Schema, err = payload.CheckObject("schema", r.Schema)
	r.Version = cmp.Or(r.Version, defaultSchemaVersion)
	return r, firstFault(err, CheckName("fact_type", factType), CheckName("version", r.Version), checkLength("description", r.Description, protocol.MaxTextBytes))
}

// CompareVersions orders schema versions by their dotted numbers, so that 1.10 follows 1.9.
// A pre-release such as 2.0.0-beta comes before 2.0.0.
func CompareVersions(a, b string) int {
	aRelease, _, aEarly := strings.Cut(a, "-")
	bRelease, _, bEarly := strings.Cut(b, "-")
	order := slices.Compare(versionNumbers(aRelease), versionNumbers(bRelease))
	switch {
	case order == 0 && aEarly && !bEarly:
		return -1
	case order == 0 && bEarly && !aEarly:
		return 1
	}
	return cmp.Or(order, strings.Compare(a, b))
}

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(strings.TrimPrefix(version, "v"), ".") {
		number, _ := strconv.Atoi(part) // a word counts as 0, and the text breaks the tie
		numbers = append(numbers, number)
	}
	return numbers
}

// PickVersion returns which of a type's schema versions, given oldest first, a fact is checked against.
// The plugin sends 1.0.0 whatever the schema, so that means the newest.
func PickVersion(versions []string, asked string) (version string, ok bool) {
	if len(versions) > 0 && (asked == "" || asked == defaultSchemaVersion) {
		return versions[len(versions)-1], true
	}
	return asked, slices.Contains(versions, asked)
}
