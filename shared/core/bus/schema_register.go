package bus

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"factbus/shared/core/records"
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
	return (&knownSchema{r, compiled}).show(factType), a.bus.run(ctx, func(t *tx) error {
		t.audit("put_schema", factType, map[string]string{"version": r.Version})
		return t.AddSchema(factType, &r)
	})
}

// Schemas lists the versions of each type's schema, oldest first.
func (rd Reader) Schemas(ctx context.Context) (map[string][]string, error) {
	versions := map[string][]string{}
	for names, err := range rd.bus.db.IDs(ctx, records.Schemas, records.Catalog(records.Schemas)) {
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			factType, version := records.SplitSchemaName(name)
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
		versions := t.FactType(factType).Versions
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
	key := records.Schemas.Key(records.SchemaName(factType, version))
	if s, ok := t.schemas.Get(t.scoped(string(key))); ok {
		return s, nil
	}
	stored := records.Load[protocol.SchemaRequest](t.Tx, key)
	if stored == nil {
		t.Err = cmp.Or(t.Err, store.ErrConflict) // its commit is landing
		return nil, t.Err
	}
	compiled, err := schema.Compile(stored.Schema)
	if err != nil {
		return nil, err
	}
	s := &knownSchema{*stored, compiled}
	t.schemas.Add(t.scoped(string(key)), s)
	return s, nil
}

func noSuchSchema(code refusal.Code, factType, asked string, versions []string) error {
	if len(versions) == 0 {
		return refusal.New(code, "fact_type %.256q has no schema; GET /schemas lists the types that have one", factType)
	}
	return refusal.New(code, "schema_version %.64q of %s does not exist; there are %s", asked, factType, strings.Join(versions, ", "))
}
