package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"factbus/tests/harness/filecheck"
)

func TestAskReturnsTheSameBytes(t *testing.T) { filecheck.Bytes(t, newUser(t).Shell) }

func TestFilesReachACommandAndComeBack(t *testing.T) { filecheck.Folders(t, newUser(t).Shell) }

func TestGetShowsAndSavesWhatPublishSent(t *testing.T) {
	u := newUser(t)
	in, out, long := t.TempDir(), t.TempDir(), strings.Repeat("long ", 30_000)
	filecheck.Write(t, in, map[string]string{"a.txt": "one"})
	publish := func() string {
		p := u.Run(long, "factbus", "publish", "note", "--text", "-", "--file", filepath.Join(in, "a.txt"), "--idempotency-key", "once")
		p.Expect(0)
		return strings.TrimSpace(p.Stdout.String())
	}
	id := publish()
	same(t, publish(), id)
	u.run("get", id, "--output", out).Expect(0, "a.txt, 3 bytes", "150000 bytes of text/plain", "long long")
	filecheck.Holds(t, out, map[string]string{"a.txt": "one"})
	same(t, u.run("get", "--payload", id).Stdout.String() == long, true)

	filecheck.Write(t, in, map[string]string{"a.txt": "two"})
	u.Run(long, "factbus", "publish", "note", "--text", "-", "--file", filepath.Join(in, "a.txt"), "--idempotency-key", "once").Expect(1, "other files")
}

func TestAThreadKeepsItsFilesAndLongTurns(t *testing.T) {
	u := newUser(t)
	in := t.TempDir()
	filecheck.Write(t, in, map[string]string{"brief.txt": "the brief"})
	u.script("talk", `if [ -z "$FACTBUS_HISTORY" ]; then cat; else cat "$FACTBUS_FILES"/brief.txt; tr -cd Z < "$FACTBUS_HISTORY" | wc -c; fi`)
	u.Run(strings.Repeat("Z", 100_000), "factbus", "ask", "--thread", "t", "--file", filepath.Join(in, "brief.txt"), "talk").Expect(0)
	u.run("ask", "--thread", "t", "talk", "again").Expect(0, "the brief", "200000")
}

func TestAnInputOfAnySizeReachesACommandAsAFile(t *testing.T) {
	u := newUser(t)
	u.script("make", `head -c 5000000 /dev/zero | tr '\0' x`)
	u.script("count", `wc -c < "$FACTBUS_FILES"/payload.txt`)
	same(t, u.output("ask", "--after", u.output("ask", "-d", "make", "x"), "count", "x"), "5000000")
}

func TestFilesThatCannotBeSentAreRefused(t *testing.T) {
	u := newUser(t)
	dir := t.TempDir()
	huge := filepath.Join(dir, "huge")
	filecheck.Write(t, dir, map[string]string{"huge": "", "small": "x"})
	same(t, os.Truncate(huge, 3<<30), nil)
	u.script("leak", `ln -s `+huge+` "$FACTBUS_OUTPUT"/link`)
	u.script("many", `cd "$FACTBUS_OUTPUT"; touch $(seq 65)`)
	u.run("ask", "--file", filepath.Join(dir, "small"), "--file", huge, "leak", "x").Expect(1, "huge: it is too large", "2 GiB")
	u.Run("", "sh", "-c", "factbus ask leak < "+huge).Expect(1, "standard input: it is too large")
	u.run("ask", "--file", filepath.Join(dir, "missing"), "leak", "x").Expect(1, "missing: no such file")
	u.run("ask", "--output", huge, "leak", "x").Expect(1, "not a directory")
	same(t, len(u.facts("query")), 0)
	u.run("ask", "--attempts", "1", "leak", "x").Expect(2, "link is a link")
	u.run("ask", "--attempts", "1", "many", "x").Expect(2, "at most 64 files")
}

func TestACommandFindsNothingOfTheTaskBeforeAndLeavesNothing(t *testing.T) {
	u, tmp := newUser(t), t.TempDir()
	worker := u.With("TMPDIR="+tmp).Worker("--capability", "job", "--", "sh", "-c", `cd "$FACTBUS_FILES"/..; find . | wc -l; eval "$(cat)"`)
	for _, act := range []string{"true", "touch files/a", "true", "touch output/a", "mkdir output/a", "rmdir files", "touch a", "true"} {
		same(t, u.output("ask", "job", act), "3")
	}
	worker.Signal(syscall.SIGTERM)
	worker.Expect(0)
	left, _ := os.ReadDir(tmp)
	same(t, len(left), 0)
}

func TestSavingNeverLeavesTheFolder(t *testing.T) {
	u := newUser(t)
	out, elsewhere := t.TempDir(), t.TempDir()
	same(t, os.Symlink(elsewhere, filepath.Join(out, "sub")), nil)
	u.script("job", `mkdir "$FACTBUS_OUTPUT"/sub; echo x > "$FACTBUS_OUTPUT"/sub/a`)
	u.run("ask", "job", "x").Expect(0, "sub/a, 2 bytes", "--output FOLDER")
	u.run("ask", "--output", out, "job", "x").Expect(1, "sub")
	filecheck.Holds(t, elsewhere, nil)
}
