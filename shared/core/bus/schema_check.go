package bus

import (
	"context"
	"strings"

	"factbus/shared/core/rules"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Validate says whether a publish of the payload would pass the type's schema.
func (rd Reader) Validate(ctx context.Context, factType, version string, r protocol.ValidateRequest) (protocol.Validation, error) {
	payload, err := payload.CheckObject("payload", r.Payload)
	if err != nil {
		return protocol.Validation{}, err
	}
	return transact(ctx, rd.bus, func(t *tx) (protocol.Validation, error) {
		verdict := protocol.Validation{Type: factType, SchemaVersion: version}
		s, err := t.schemaFor(factType, version)
		if err != nil {
			verdict.Errors = []string{err.Error()}
		} else if s != nil {
			verdict.SchemaVersion = s.Version
			if verdict.Errors, err = s.compiled.Faults(payload); err != nil {
				return verdict, err
			}
		}
		verdict.Valid = len(verdict.Errors) == 0
		return verdict, nil
	})
}

// checkSchema refuses a draft that breaks its schema. The penalty for that stands, and so does all that is staged.
// A schedule's task has no source to penalise.
func (t *tx) checkSchema(source *rules.Claw, d rules.Draft) error {
	s, err := t.schemaFor(d.Type, d.SchemaVersion)
	if s == nil {
		if t.policy.Schemas == rules.SchemasWarn && err == nil {
			t.log.Warn("a fact's type has no schema", "fact_type", d.Type, "claw_id", d.Source)
		}
		return err
	}
	if d.PayloadFile != nil { // readers rely on the schema, and the bus does not read a file to check it
		return refusal.New(refusal.TooLarge, "%s has a schema, so its payload must be JSON of at most 96 KiB; send what is long or binary among its files", d.Type)
	}
	faults, err := s.compiled.Faults(d.Payload)
	if len(faults) == 0 {
		return err
	}
	t.penalise(source, rules.SchemaPenalty)
	t.Keep()
	return refusal.New(refusal.Invalid, "payload does not fit version %s of the schema for %s: %s", s.Version, d.Type, strings.Join(faults, "; "))
}

func (t *tx) autoSupersedes(f rules.Fact) bool {
	s, _ := t.schemaFor(f.Type, f.SchemaVersion) // checkSchema has let the fact through
	return s != nil && s.AutoSupersede
}

// schemaFor returns the schema that a fact is checked against, or nil if it needs none.
func (t *tx) schemaFor(factType, asked string) (*knownSchema, error) {
	versions := t.FactType(factType).Versions
	if len(versions) == 0 && t.policy.Schemas != rules.SchemasStrict {
		return nil, nil
	}
	version, ok := rules.PickVersion(versions, asked)
	if !ok {
		return nil, noSuchSchema(refusal.Invalid, factType, asked, versions)
	}
	return t.schema(factType, version)
}
