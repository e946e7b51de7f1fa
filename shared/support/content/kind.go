package content

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/protocol"
)

// longestObject bounds the check for JSON, which holds each string in memory.
const longestObject = 16 << 20

// AsFile describes the content as a file. Its media type comes from its bytes, and where they do not tell, from its name.
func (c *Content) AsFile(name string) protocol.File {
	named, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	sniffed, _, _ := strings.Cut(http.DetectContentType(c.First), ";")
	isText := func(t string) bool {
		return strings.HasPrefix(t, "text/") || strings.HasSuffix(t, "json") || strings.HasSuffix(t, "xml")
	}
	file := protocol.File{Name: name, Digest: c.Digest, MediaType: protocol.BinaryType}
	switch text := c.text.passed() && sniffed != "application/pdf"; {
	case text && isText(named):
		file.MediaType = named + "; charset=utf-8"
	case text:
		file.MediaType = protocol.TextType
	case !isText(sniffed) && sniffed != protocol.BinaryType && (sniffed != "application/zip" || named == ""): // many formats are zips
		file.MediaType = sniffed
	case named != "" && !isText(named):
		file.MediaType = named
	}
	return file
}

// AsPayload describes the content as a payload's file. It is text, unless it is binary or, where that counts, a JSON object.
func (c *Content) AsPayload(mayBeObject bool) protocol.File {
	file := c.AsFile("payload")
	switch kind, subtype, _ := strings.Cut(file.MediaType, "/"); {
	case mayBeObject && file.IsText() && c.isObject():
		file.Name, file.MediaType = "payload.json", protocol.JSONType
	case file.IsText():
		file.Name += ".txt"
	case kind == "image" || subtype == "pdf":
		file.Name += "." + subtype
	}
	return file
}

func (c *Content) isObject() bool {
	decoder := jsontext.NewDecoder(c.Reader(), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if c.Size > longestObject || decoder.PeekKind() != '{' || decoder.SkipValue() != nil {
		return false
	}
	_, err := decoder.ReadToken()
	return errors.Is(err, io.EOF)
}

// textCheck finds out whether all that is written to it is UTF-8 without a NUL.
type textCheck struct {
	failed bool
	split  []byte // the start of a character that the last write cut off
}

func (t *textCheck) Write(data []byte) (int, error) {
	t.add(data)
	return len(data), nil
}

func (t *textCheck) add(data []byte) {
	for ; len(t.split) > 0 && len(data) > 0 && !t.failed; data = data[1:] {
		if t.split = append(t.split, data[0]); utf8.FullRune(t.split) {
			t.failed, t.split = !utf8.Valid(t.split), nil
		}
	}
	for i := len(data) - 1; i >= max(0, len(data)-utf8.UTFMax); i-- {
		if utf8.RuneStart(data[i]) {
			if !utf8.FullRune(data[i:]) {
				data, t.split = data[:i], bytes.Clone(data[i:])
			}
			break
		}
	}
	t.failed = t.failed || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0
}

func (t *textCheck) passed() bool { return !t.failed && len(t.split) == 0 }
