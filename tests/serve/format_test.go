package serve

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"factbus/shared/core/records"
	"factbus/shared/store"
	"factbus/shared/store/pebblestore"
	"factbus/tests/conformance/wire"
	"factbus/tests/harness"
)

// The folders under testdata were written by format 1, and format1.jsonl is the export of one. None is ever made anew.

// recordsOf returns an export's lines in an order of their own, without its header, its checksums, and the ids of queues, which the bus derives.
func recordsOf(export string) []string {
	export = regexp.MustCompile(`,"(checksum|lane)":"\w+"`).ReplaceAllString(strings.TrimSpace(export), "")
	return slices.Sorted(slices.Values(strings.Split(export, "\n")[1:]))
}

func format1Export(t *testing.T) string {
	t.Helper()
	export, err := os.ReadFile("testdata/format1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(export)
}

// checkHoldsFormat1 compares a folder's export with that one, less the delay that has run out since.
func checkHoldsFormat1(t *testing.T, dir string) {
	t.Helper()
	timeless := strings.NewReplacer(`"until_us":1798890049772865,`, "")
	got, want := recordsOf(timeless.Replace(harness.Succeeds(t, nil, "export", "--data", dir))), recordsOf(timeless.Replace(format1Export(t)))
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func copyOf(t *testing.T, folder string) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/"+folder)); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFormat1StillOpens(t *testing.T) {
	dir := copyOf(t, "format1")
	checkHoldsFormat1(t, dir)
	if err := harness.Serve(t, "--data", dir).Stop(); err != nil { // which upgrades it
		t.Fatal(err)
	}
	checkHoldsFormat1(t, dir)
}

func TestFormat1GainsTodaysPromises(t *testing.T) {
	t.Setenv("FACTBUS_URL", harness.Serve(t, "--data", copyOf(t, "format1-waiting")).URL)
	wire.Has(t, wire.Call(t, "GET", "/stats", nil).Obj()["facts"].(wire.Obj)["by_state"], wire.Obj{"published": 2, "resolved": 1, "dead": 0, "expired": 1})
	wire.Has(t, wire.Query(t, "state=expired", 1)[0], wire.Obj{"fact_type": "news"})
	for _, task := range wire.Query(t, "state=published", 2) {
		if left := time.Until(time.Unix(int64(task["expires_at"].(float64)), 0)); left < 6*24*time.Hour {
			t.Errorf("%s expires in %v", task["fact_type"], left)
		}
	}
	wire.Has(t, wire.Call(t, "POST", "/admin/facts/cleanup", wire.Obj{}).Obj(), wire.Obj{"count": 1})
	wire.Query(t, "fact_type=input", 1) // the join needs it
}

func TestAFormat1ExportThatCaughtATaskUnfinishedRestores(t *testing.T) {
	caught := strings.NewReplacer(`"state":"resolved"`, `"state":"claimed"`, `"results":1,`, "").Replace(format1Export(t))
	dir := t.TempDir()
	harness.Succeeds(t, nil, "import", saved(t, caught), "--data", dir)
	got := harness.Succeeds(t, nil, "export", "--data", dir)
	if !regexp.MustCompile(`"fact_id":"rx4sv24m8gqya9hdh3ws".*"state":"resolved".*"results":1,`).MatchString(got) {
		t.Errorf("the task is not resolved with its result:\n%s", got)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	s, err := pebblestore.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	meta, err := cbor.Marshal(map[int]int{1: records.Format + 1})
	if err = errors.Join(err, s.Commit(t.Context(), store.Write{Key: "meta", Value: meta}), s.Close()); err != nil {
		t.Fatal(err)
	}
	harness.Fails(t, "upgrade factbus", nil, "serve", "--listen", "127.0.0.1:0", "--data", dir)
}
