package records

import (
	"bytes"
	"slices"

	"factbus/shared/core/canon"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// AddSchema stages a version of a type's schema, and refuses one that differs from what is stored.
func (t *Tx) AddSchema(factType string, r *protocol.SchemaRequest) error {
	name := SchemaName(factType, r.Version)
	t.Fetch(Types.Key(factType), Schemas.Key(name))
	if first := Load[protocol.SchemaRequest](t, Schemas.Key(name)); first != nil {
		if first.AutoSupersede == r.AutoSupersede && first.Description == r.Description &&
			bytes.Equal(canon.Exact.Append(nil, first.Schema), canon.Exact.Append(nil, r.Schema)) {
			return nil
		}
		return refusal.New(refusal.Conflict, "version %s of the schema for %s exists, and a version never changes; send this as a new version", r.Version, factType)
	}
	t.Put(Schemas.Key(name), r, listed(Schemas, name))
	known := t.FactType(factType)
	known.Versions = slices.SortedFunc(slices.Values(append(known.Versions, r.Version)), rules.CompareVersions)
	t.saveType(factType, known)
	return nil
}
