// Package a2aparts turns the parts of an A2A message into a payload, and back.
// One text is {"text": …} and one object is itself, so that a worker need know nothing of A2A. All else is {"parts": […]}.
package a2aparts

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// Payload holds the parts whole.
func Payload(parts a2a.ContentParts) protocol.JSON {
	if len(parts) == 1 && IsBare(parts[0]) {
		switch content := parts[0].Content.(type) {
		case a2a.Text:
			return payload.OfText(string(content))
		case a2a.Data:
			// An object that would be read back as text, as a list of parts or without its inputs has to stay wrapped.
			if object := encode(content.Value); object.Kind() == '{' && bytes.Equal(encode(Of(object)[0].Data()), object) {
				return object
			}
		}
	}
	return encode(map[string]any{"parts": parts})
}

// Of returns the parts that a payload stands for, without its list of inputs.
func Of(p protocol.JSON) a2a.ContentParts {
	var members map[string]protocol.JSON
	_ = jsonio.Decode(p, &members)            // a payload is an object
	if members[protocol.InputsField] != nil { // Without decodes again, so only a payload with inputs pays for it
		delete(members, protocol.InputsField)
		p = payload.Without(p, protocol.InputsField)
	}
	if len(members) == 1 && members["text"].Kind() == '"' {
		return a2a.ContentParts{a2a.NewTextPart(payload.Text(p))}
	}
	var parts a2a.ContentParts
	if len(members) == 1 && json.Unmarshal(members["parts"], &parts) == nil && AreValid(parts) {
		return parts
	}
	var data any
	decoder := json.NewDecoder(bytes.NewReader(p))
	decoder.UseNumber()
	_ = decoder.Decode(&data)
	return a2a.ContentParts{a2a.NewDataPart(data)}
}

// AreValid reports whether there are parts, and each has content.
func AreValid(parts a2a.ContentParts) bool {
	return len(parts) > 0 && !slices.ContainsFunc(parts, func(p *a2a.Part) bool { return p == nil || p.Content == nil })
}

// IsBare reports whether a part is text or data, with nothing beside it that would be lost without its wrapper.
func IsBare(p *a2a.Part) bool {
	usual := "application/json"
	if _, isText := p.Content.(a2a.Text); isText {
		usual = "text/plain"
	} else if p.Data() == nil {
		return false
	}
	return p.Filename == "" && len(p.Metadata) == 0 && (p.MediaType == "" || p.MediaType == usual)
}

// encode uses the standard encoder, since jsonio would quote a json.Number. It undoes the escapes, which make markup six times larger.
func encode(v any) protocol.JSON {
	text, _ := json.Marshal(v)           // it was decoded from JSON
	_ = (*protocol.JSON)(&text).Format() // it was just encoded
	return text
}
