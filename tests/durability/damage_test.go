package durability

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

func TestADamagedFolderEndsTheProcessWithTheCause(t *testing.T) {
	dir := t.TempDir()
	bus := harness.Serve(t, "--data", dir)
	t.Setenv("FACTBUS_URL", bus.URL)
	c := wire.Connect(t, nil)
	for range 100 {
		c.Publish("note", wire.Obj{"payload": wire.Obj{"text": wire.Unique() + wire.Unique() + strings.Repeat("x", 500)}})
	}
	bus.Kill()
	harness.Succeeds(t, nil, "export", "--data", dir) // opening it moves the log into tables

	tables, _ := filepath.Glob(filepath.Join(dir, "*.sst"))
	var largest string
	var content []byte
	for _, table := range tables {
		if data, _ := os.ReadFile(table); len(data) > len(content) {
			largest, content = table, data
		}
	}
	content[len(content)/3] ^= 1
	if err := os.WriteFile(largest, content, 0o600); err != nil {
		t.Fatal(err)
	}

	harness.Fails(t, "is damaged", nil, "export", "--data", dir)
	bus, err := harness.Start(nil, "--data", dir)
	if err == nil { // else it met the damage as it started
		if answer, _ := wire.Do("GET", bus.URL+"/facts", nil); answer.Status == 200 || answer.Status == 503 {
			t.Errorf("the list was answered with %d", answer.Status)
		}
		err = bus.Exit()
	}
	if err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("the bus ended with %v", err)
	}
}
