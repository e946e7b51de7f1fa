// Package filecheck is the trip of files through the commands, which both homes must pass.
package filecheck

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factbus/tests/harness/drive"
)

// Random returns binary data.
func Random(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size)}).Read(data) // it never fails
	return string(data)
}

// Bytes checks that `ask copy` returns what it was given.
func Bytes(t *testing.T, shell drive.Shell) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	shell.Worker("--capability", "copy", "--", "cat")
	for name, in := range map[string]string{
		"a small PNG":             picture.String(),
		"binary data":             Random(5<<20 + 3),
		"long text":               "\uFEFF" + strings.Repeat("长的回答", 40_000) + "\r\n\n",
		"text that escapes swell": strings.Repeat("\"\n", 40_000),
		"long JSON":               `{ "text": "` + strings.Repeat("x", 100_000) + `" }`,
	} {
		asked := shell.Run(in, "factbus", "ask", "copy", fmt.Sprint("--stream=", name == "long JSON"))
		if out := asked.Stdout.String(); asked.Wait() != 0 || out != in {
			t.Errorf("%s: %d bytes went in, and %d came out: %.80q\n%s", name, len(in), len(out), out, &asked.Stderr)
		}
	}
}

// Folders checks that files reach a command and come back, and that a join passes them on.
func Folders(t *testing.T, shell drive.Shell) {
	in, out := t.TempDir(), t.TempDir()
	Write(t, in, map[string]string{"a b.bin": Random(200_000), "notes/deep/长.txt": "text", "notes/empty": ""})
	shell.Worker("--capability", "mirror", "--", "sh", "-c", `cp -R "$FACTBUS_FILES"/. "$FACTBUS_OUTPUT"; head -c 200000 /dev/zero | tr '\0' x`)
	first := shell.Output("factbus", "ask", "-d", "--file", filepath.Join(in, "a b.bin"), "--file", filepath.Join(in, "notes"), "mirror", "x")

	other := t.TempDir()
	Write(t, other, map[string]string{"a b.bin": "another"})
	shell.Worker("--capability", "join", "--", "sh", "-c", `cp -R "$FACTBUS_FILES"/. "$FACTBUS_OUTPUT"; tr -cd x | wc -c`)
	count := shell.Output("factbus", "ask", "--after", first, "--file", filepath.Join(other, "a b.bin"), "--output", out, "join", "")
	if len(count) != len("200000") {
		t.Errorf("the join counted %s of its input's 200000 letters", count)
	}
	Holds(t, out, map[string]string{"a b.bin": "another", "2-a b.bin": Random(200_000), "notes/deep/长.txt": "text", "notes/empty": ""})
}

// Write makes files below a folder.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, data := range files {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write tells
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// Holds checks that a folder has these files and no others.
func Holds(t testing.TB, dir string, want map[string]string) {
	t.Helper()
	found := 0
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		found++
		got, err := os.ReadFile(filepath.Join(dir, name))
		if data, wanted := want[name]; !wanted || string(got) != data {
			t.Errorf("%s has %d bytes; it is wanted: %v, with %d", name, len(got), wanted, len(data))
		}
		return err
	})
	if err != nil || found != len(want) {
		t.Errorf("the folder has %d files (%v), want %d", found, err, len(want))
	}
}
