package serve

import (
	"os"
	"path/filepath"
	"strings"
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
	for _, fact := range before { // the move took time, which costs no lease and no time to live
		delete(fact, "lease_expires_at")
		delete(fact, "expires_at")
	}
	for i, fact := range wire.Query(t, "", 3) {
		wire.Has(t, fact, before[i])
	}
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

func saved(t *testing.T, content string) (path string) {
	path = filepath.Join(t.TempDir(), "export")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func asWindowsSavesIt(text string) string {
	return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n\r\n")
}

func TestABadExportIsNamedAndAnImportGoesOn(t *testing.T) {
	whole, dir := format1Export(t), t.TempDir()
	importing := func(content string) []string { return []string{"import", saved(t, content), "--data", dir} }
	edit := func(from, to string) []string { return importing(strings.ReplaceAll(whole, from, to)) }
	lines := strings.Split(whole, "\n")
	harness.Fails(t, "holds no bus", nil, "export", "--data", dir)
	harness.Fails(t, "upgrade factbus", nil, edit(`"format":1`, `"format":99`)...)
	harness.Fails(t, `state must be one of`, nil, edit(`"state":"resolved"`, `"state":"done"`)...)
	harness.Fails(t, "does not match its signature", nil, edit(`"pr":43`, `"pr":44`)...)
	harness.Fails(t, "repeats the line before", nil, edit(lines[7], lines[6])...)
	harness.Fails(t, "cut short", nil, importing(whole[:strings.LastIndex(whole, `{"end"`)])...)
	harness.Fails(t, "did not finish", nil, "serve", "--listen", "127.0.0.1:0", "--data", dir)
	harness.Succeeds(t, nil, importing(asWindowsSavesIt(whole))...)
	checkHoldsFormat1(t, dir)

	again := t.TempDir()
	harness.Succeeds(t, nil, "import", saved(t, asWindowsSavesIt(harness.Succeeds(t, nil, "export", "--data", dir))), "--data", again)
	checkHoldsFormat1(t, again)
}
