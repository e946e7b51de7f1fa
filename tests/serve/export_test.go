package serve

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"factbus/localstack/moto"
	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

func TestABusMovesToDynamoDBAndBack(t *testing.T) {
	aws := moto.For(t).Env()
	source := harness.Serve(t)
	key := harness.Succeeds(t, nil, "keys", "create", "--role", "admin", "--url", source.URL)
	t.Setenv("FACTBUS_URL", source.URL+"/k/"+key)
	wire.Call(t, "PUT", "/schemas/typed", wire.Obj{"schema": wire.Obj{"required": []string{"x"}}}).Want(t, 200)
	c, voter := wire.Connect(t, nil), wire.Connect(t, nil)
	urgent := wire.Obj{"priority": 0} // so that it does not age between the two readings
	held, reading := c.Publish("a", nil), c.Publish("b", wire.With(urgent, wire.Obj{"subject_key": "s", "idempotency_key": "k", "payload": nil}))
	join := c.Publish("c", wire.Obj{"after": []string{held}, "parent_fact_id": reading})
	c.Act("claim", held, nil).Want(t, 200)
	voter.Act("corroborate", reading, nil).Want(t, 200)
	before := wire.Query(t, "", 3)

	there, back, dir := filepath.Join(t.TempDir(), "there"), filepath.Join(t.TempDir(), "back"), t.TempDir()
	harness.Succeeds(t, nil, "export", there, "--url", wire.URL())
	harness.Succeeds(t, aws, "import", there, "--dynamodb", "moved")
	harness.Fails(t, "already has facts", aws, "import", there, "--dynamodb", "moved")
	harness.Fails(t, "cannot be reached", aws, "export", back, "--dynamodb", "mistyped")
	harness.Succeeds(t, aws, "export", back, "--dynamodb", "moved")
	harness.Succeeds(t, nil, "import", back, "--data", dir)

	moved := harness.Serve(t, "--data", dir)
	get(t, moved.URL+"/facts").Want(t, 401)
	t.Setenv("FACTBUS_URL", moved.URL+"/k/"+key)
	wire.Has(t, wire.Obj{"facts": wire.Query(t, "", 3)}, wire.Obj{"facts": before})
	c.TryPublish("typed", nil).Want(t, 422)
	c.TryPublish("b", wire.Obj{"idempotency_key": "k", "payload": nil}).Want(t, 200)
	c.Act("claim", reading, nil).Want(t, 409) // its one slot is still taken
	events := voter.Subscribe()
	events.Event("fact_available", reading)
	c.Act("resolve", held, nil).Want(t, 200)
	events.Event("fact_available", join)
	c.Publish("b", wire.Obj{"subject_key": "s"})
	events.Event("fact_superseded", reading)
}

func TestABadExportIsNamedAndAnImportGoesOn(t *testing.T) {
	whole, err := os.ReadFile("testdata/format1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	importing := func(content []byte) []string {
		path := filepath.Join(t.TempDir(), "export")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return []string{"import", path, "--data", dir}
	}
	edit := func(from, to string) []string { return importing(bytes.ReplaceAll(whole, []byte(from), []byte(to))) }
	harness.Fails(t, "holds no bus", nil, "export", "--data", dir)
	harness.Fails(t, "upgrade factbus", nil, edit(`"format":1`, `"format":2`)...)
	harness.Fails(t, `state must be one of`, nil, edit(`"state":"resolved"`, `"state":"done"`)...)
	harness.Fails(t, "cut short", nil, importing(whole[:bytes.LastIndex(whole, []byte(`{"end"`))])...)
	harness.Fails(t, "did not finish", nil, "serve", "--listen", "127.0.0.1:0", "--data", dir)
	harness.Succeeds(t, nil, importing(append([]byte("\uFEFF"), bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n\r\n"))...))...)
	checkHoldsFormat1(t, dir)
}
