package a2aagent

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
)

// content is the parts of a message or an artifact that belong in an answer.
type content struct {
	parts   a2a.ContentParts
	bytes   int  // as the agent sent them
	thought bool // some were left out
}

// part is a part in either version and binding.
type part struct {
	Text                     *string
	Data                     any
	Raw                      []byte
	URL, Filename, MediaType string
	Metadata                 map[string]any
	File                     struct { // 0.3
		Bytes, FileWithBytes             []byte
		URI, FileWithURI, Name, MimeType string
	}
}

// thoughtMarks are the keys by which agents' metadata sets reasoning apart. A2A itself has none.
var thoughtMarks = []string{"thought", "adk_thought", "kagent_thought"}

// isThought also takes the tool calls that Google's ADK reports on the way to an answer.
func isThought(metadata map[string]any) bool {
	return slices.ContainsFunc(thoughtMarks, func(mark string) bool { return metadata[mark] == true }) ||
		metadata["adk_type"] == "function_call" || metadata["adk_type"] == "function_response"
}

func (e endpoint) contentOf(m message) (c content, _ error) {
	for _, text := range slices.Concat(m.Parts, m.Content) {
		read, err := e.readPart(text)
		switch {
		case err != nil:
			return c, err
		case isThought(m.Metadata) || isThought(read.Metadata):
			c.thought = true
		case read.Content != a2a.Text(""):
			maps.DeleteFunc(read.Metadata, func(key string, _ any) bool { return slices.Contains(thoughtMarks, key) })
			c.parts, c.bytes = append(c.parts, read), c.bytes+len(text)
		}
	}
	return c, nil
}

func (e endpoint) readPart(text json.RawMessage) (*a2a.Part, error) {
	var p part
	if err := decode(text, &p); err != nil {
		return nil, err
	}
	if wrapped, ok := p.Data.(map[string]any); ok && e.old && e.rest {
		p.Data = wrapped["data"]
	}
	read := &a2a.Part{Filename: cmp.Or(p.Filename, p.File.Name), MediaType: cmp.Or(p.MediaType, p.File.MimeType), Metadata: p.Metadata}
	switch address := cmp.Or(p.URL, p.File.URI, p.File.FileWithURI); {
	case p.Text != nil:
		read.Content = a2a.Text(*p.Text)
	case p.Data != nil:
		read.Content = a2a.Data{Value: p.Data}
	case address != "":
		read.Content = a2a.URL(address)
	case p.Raw != nil:
		read.Content = a2a.Raw(p.Raw)
	case p.File.Bytes != nil:
		read.Content = a2a.Raw(p.File.Bytes)
	case p.File.FileWithBytes != nil: // 0.3's REST encodes a file twice
		file, err := base64.StdEncoding.DecodeString(string(p.File.FileWithBytes))
		read.Content = a2a.Raw(file)
		return read, err
	default:
		return nil, fmt.Errorf("it sent a part with no text, data or file: %.200s", text)
	}
	return read, nil
}

func isText(p *a2a.Part) bool {
	_, ok := p.Content.(a2a.Text)
	return ok
}

// joinText makes one part of each run of texts that are labelled alike.
func joinText(parts a2a.ContentParts, between string) (joined a2a.ContentParts) {
	for len(parts) > 0 {
		first, texts := *parts[0], []string{parts[0].Text()}
		for parts = parts[1:]; len(parts) > 0 && areAlikeTexts(&first, parts[0]); parts = parts[1:] {
			texts = append(texts, parts[0].Text())
		}
		if isText(&first) {
			first.Content = a2a.Text(strings.Join(texts, between))
		}
		joined = append(joined, &first)
	}
	return joined
}

func areAlikeTexts(a, b *a2a.Part) bool {
	return isText(a) && isText(b) && a.Filename == b.Filename && cmp.Or(a.MediaType, "text/plain") == cmp.Or(b.MediaType, "text/plain") &&
		(len(a.Metadata)+len(b.Metadata) == 0 || reflect.DeepEqual(a.Metadata, b.Metadata))
}

func textOf(parts a2a.ContentParts) string {
	var text strings.Builder
	for _, p := range parts {
		text.WriteString(p.Text())
	}
	return text.String()
}
