package bus

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"factbus/shared/core/canon"
	"factbus/shared/core/rules"
	"factbus/shared/core/schema"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// knownSchema is a stored version, compiled.
type knownSchema struct {
	protocol.SchemaRequest
	compiled *schema.Schema
}

func (s *knownSchema) show(factType string) protocol.Schema {
	fields, required := s.compiled.Fields()
	return protocol.Schema{Type: factType, SchemaRequest: s.SchemaRequest, Fields: fields, Required: required}
}

// PutSchema registers a version of a type's schema. A version never changes, so only an equal one may be sent again.
func (a Admin) PutSchema(ctx context.Context, factType string, r protocol.SchemaRequest) (protocol.Schema, error) {
	r, err := rules.CheckSchema(factType, r)
	if err != nil {
		return protocol.Schema{}, err
	}
	compiled, err := schema.Compile(r.Schema)
	if err != nil {
		return protocol.Schema{}, err
	}
	return (&knownSchema{r, compiled}).show(factType), a.bus.run(ctx, func(t *tx) error { return t.addSchema(factType, &r) })
}

func (t *tx) addSchema(factType string, r *protocol.SchemaRequest) error {
	name := schemaName(factType, r.Version)
	t.fetch(types.key(factType), schemas.key(name))
	if first := load[protocol.SchemaRequest](t, schemas.key(name)); first != nil {
		if first.AutoSupersede == r.AutoSupersede && first.Description == r.Description &&
			bytes.Equal(canon.Exact.Append(nil, first.Schema), canon.Exact.Append(nil, r.Schema)) {
			return nil
		}
		return refusal.New(refusal.Conflict, "version %s of the schema for %s exists, and a version never changes; send this as a new version", r.Version, factType)
	}
	t.put(schemas.key(name), r, listed(schemas, name))
	known := t.factType(factType)
	known.Versions = slices.SortedFunc(slices.Values(append(known.Versions, r.Version)), rules.CompareVersions)
	t.saveType(factType, known)
	return nil
}

// Schemas lists the versions of each type's schema, oldest first.
func (rd Reader) Schemas(ctx context.Context) (map[string][]string, error) {
	versions := map[string][]string{}
	for names, err := range rd.bus.ids(ctx, schemas, catalog(schemas)) {
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			factType, version := splitSchemaName(name)
			versions[factType] = append(versions[factType], version)
		}
	}
	for _, list := range versions {
		slices.SortFunc(list, rules.CompareVersions)
	}
	return versions, nil
}

// Schema returns the version asked for, or the newest.
func (rd Reader) Schema(ctx context.Context, factType, version string) (protocol.Schema, error) {
	return transact(ctx, rd.bus, func(t *tx) (protocol.Schema, error) {
		versions := t.factType(factType).Versions
		picked, ok := rules.PickVersion(versions, version)
		if slices.Contains(versions, version) { // here even 1.0.0 means itself, or it could not be read back
			picked = version
		}
		if !ok {
			return protocol.Schema{}, noSuchSchema(refusal.NotFound, factType, version, versions)
		}
		s, err := t.schema(factType, picked)
		if err != nil {
			return protocol.Schema{}, err
		}
		return s.show(factType), nil
	})
}

func (t *tx) schema(factType, version string) (*knownSchema, error) {
	key := schemas.key(schemaName(factType, version))
	if s, ok := t.schemas.Get(key); ok {
		return s, nil
	}
	stored := load[protocol.SchemaRequest](t, key)
	if stored == nil {
		t.err = cmp.Or(t.err, store.ErrConflict) // its commit is landing
		return nil, t.err
	}
	compiled, err := schema.Compile(stored.Schema)
	if err != nil {
		return nil, err
	}
	s := &knownSchema{*stored, compiled}
	t.schemas.Add(key, s)
	return s, nil
}

func noSuchSchema(code refusal.Code, factType, asked string, versions []string) error {
	if len(versions) == 0 {
		return refusal.New(code, "fact_type %.256q has no schema; GET /schemas lists the types that have one", factType)
	}
	return refusal.New(code, "schema_version %.64q of %s does not exist; there are %s", asked, factType, strings.Join(versions, ", "))
}
