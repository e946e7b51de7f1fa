package template

import (
	"encoding/json"
	"fmt"
	"slices"

	"factbus/shared/core/glob"
)

// Policy is the part of IAM that the template uses. Whatever else a statement says, it allows nothing.
type Policy []Statement

// Statement is one statement of a policy.
type Statement struct {
	Effect    string
	Action    []string
	Resource  string
	Condition map[string]map[string][]string
}

// Access is one thing that a call needs leave to do. Item is the partition key, if it has one.
type Access struct{ Action, Resource, Item string }

// policyOf joins the template's own managed policies, named by !Ref, and inline ones.
func (t *Template) policyOf(entries []json.RawMessage) (policy Policy, err error) {
	for _, entry := range entries {
		var managed struct{ PolicyDocument struct{ Statement Policy } }
		if id := ""; json.Unmarshal(entry, &id) == nil {
			err = t.Decode(id, &managed)
		} else {
			err = json.Unmarshal(entry, &managed.PolicyDocument)
		}
		if err != nil {
			return nil, fmt.Errorf("the policy %s: %w", entry, err)
		}
		policy = append(policy, managed.PolicyDocument.Statement...)
	}
	return policy, nil
}

// Allows reports whether some statement grants the access.
func (p Policy) Allows(a Access) bool {
	return slices.ContainsFunc(p, func(s Statement) bool {
		for operator, values := range s.Condition {
			barred := values["dynamodb:LeadingKeys"]
			if operator != "ForAllValues:StringNotLike" || barred == nil || anyMatches(barred, a.Item) {
				return false
			}
		}
		return s.Effect == "Allow" && anyMatches(s.Action, a.Action) && glob.Match(s.Resource, a.Resource)
	})
}

func anyMatches(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return glob.Match(pattern, text) })
}
