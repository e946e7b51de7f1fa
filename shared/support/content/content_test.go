package content

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"factbus/shared/protocol"
)

func TestTextIsKnownHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "长", "😀", "😀", "长", "\xf0\x9f", "\x80", "\x00"})).Draw(t, "parts"), ""))
		var check textCheck
		for piece := range slices.Chunk(data, rapid.IntRange(1, 7).Draw(t, "size")) {
			check.add(piece)
		}
		if want := utf8.Valid(data) && !bytes.Contains(data, []byte{0}); check.passed() != want {
			t.Fatalf("%q is text: %v", data, check.passed())
		}
	})
}

func TestAFileIsReadFromWhereItStands(t *testing.T) {
	path, rest := filepath.Join(t.TempDir(), "a"), strings.Repeat("rest", 100_000)
	if err := os.WriteFile(path, []byte("read"+rest), 0o600); err != nil {
		t.Fatal(err)
	}
	file, _ := os.Open(path)
	defer file.Close()
	_, _ = file.Read(make([]byte, 4))
	c, err := Read(file)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if again, _ := io.ReadAll(c.Reader()); string(again) != rest || c.Digest != DigestOf(again) {
		t.Errorf("got %d bytes and %v", len(again), c.Digest)
	}
}

func TestTheBytesOverruleTheName(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"a.png", "plain words", protocol.TextType},
		{"a", "GIF89a is a format", protocol.TextType},
		{"a.json", "{}", "application/json; charset=utf-8"},
		{"a.html", "\x89PNG\r\n\x1a\n\x00", "image/png"},
		{"a", "%PDF-1.4 in ASCII", "application/pdf"},
		{"a.html", "latin-1: \xe9", protocol.BinaryType},
		{"a.avif", "\x00\x01", "image/avif"},
	} {
		if got := Of([]byte(c.data)).AsFile(c.name).MediaType; got != c.want {
			t.Errorf("%s with %q is %s, want %s", c.name, c.data, got, c.want)
		}
	}
}
