package serve

import (
	"errors"
	"os"
	"regexp"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"factbus/shared/bus"
	"factbus/shared/store"
	"factbus/shared/store/pebblestore"
	"factbus/tests/harness"
)

// testdata/format1 is a data folder that format 1 wrote, and format1.jsonl its export. Neither is ever made anew.

// checkHoldsFormat1 compares a folder's export with that one, less the times that an import moves to give grace.
func checkHoldsFormat1(t *testing.T, dir string) {
	t.Helper()
	want, err := os.ReadFile("testdata/format1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	moved := regexp.MustCompile(`"(fresh|until|since)_us":\d+`)
	got := harness.Succeeds(t, nil, "export", "--data", dir) + "\n"
	if moved.ReplaceAllString(got, "") != moved.ReplaceAllString(string(want), "") {
		t.Errorf("the folder holds:\n%s\nwant:\n%s", got, want)
	}
}

func TestFormat1StillOpens(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	checkHoldsFormat1(t, dir)
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	s, err := pebblestore.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	meta, err := cbor.Marshal(map[int]int{1: bus.Format + 1})
	if err = errors.Join(err, s.Commit(t.Context(), store.Write{Key: "meta", Value: meta}), s.Close()); err != nil {
		t.Fatal(err)
	}
	harness.Fails(t, "upgrade factbus", nil, "serve", "--listen", "127.0.0.1:0", "--data", dir)
}
