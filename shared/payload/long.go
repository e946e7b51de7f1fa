package payload

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// StartBytes is how much of a long payload stays in its fact.
const StartBytes = 2 << 10

// MaxWholeBytes is the longest payload that is read into memory. A longer one can only be streamed.
const MaxWholeBytes = 48 << 20

// Room is the most that a payload may take beside these files, since they share an event.
func Room(files []protocol.File) int {
	const fields, worstEscape = 400, 2 // the fields allow for protocol.WholeField
	room := protocol.MaxPayloadBytes
	for _, f := range files {
		room -= fields + worstEscape*(len(f.Name)+len(f.MediaType))
	}
	return room
}

// Spill moves a payload that does not fit its draft into a blob, which store makes. Any other draft stays as it is.
func Spill(d protocol.Draft, store func(whole []byte) (protocol.Blob, error)) (protocol.Draft, error) {
	room := Room(d.Files)
	if len(d.Payload) <= room || d.PayloadFile != nil {
		return d, nil
	}
	if err := jsonio.Decode(d.Payload, new(struct{})); err != nil {
		return d, refusal.Within("payload", err)
	}
	whole, _ := jsonio.Compact(d.Payload)
	if len(whole) <= room {
		return d, nil
	}
	file, members := protocol.File{Name: "payload.json", MediaType: protocol.JSONType}, membersOf(whole)
	inputs := members[protocol.InputsField]
	var text string
	if delete(members, protocol.InputsField); len(members) == 1 && members["text"].Kind() == '"' && jsonio.DecodeOwn(members["text"], &text) == nil {
		file, whole = protocol.File{Name: "payload.txt", MediaType: protocol.TextType}, []byte(text)
	}
	blob, err := store(whole)
	file.BlobID, file.Digest = blob.BlobID, blob.Digest
	if d.Payload, d.PayloadFile = Start(file, whole), &file; inputs != nil {
		d.Payload = With(d.Payload, protocol.InputsField, inputs)
	}
	return d, err
}

// Start is what stands in a fact for a payload's file, given at least its first StartBytes.
func Start(file protocol.File, first []byte) protocol.JSON {
	if !file.IsText() {
		return OfText(fmt.Sprintf("[%s, %d bytes]", file.MediaType, file.Size))
	}
	return OfText(Shorten(StartBytes, string(first[:min(len(first), StartBytes+1)])))
}

// Whole returns a copy of a fact with its whole payload, which read fetches. A fact whose payload is whole already, or is binary, stays as it is.
func Whole(f *protocol.Fact, read func(protocol.File) ([]byte, error)) (*protocol.Fact, error) {
	file := f.PayloadFile
	if file == nil || !file.IsText() {
		return f, nil
	}
	if file.Size > MaxWholeBytes {
		return nil, refusal.New(refusal.TooLarge, "the payload of fact %s is %d bytes, and no more than %d MiB are read into memory; stream it from %s",
			f.ID, file.Size, MaxWholeBytes>>20, file.Path())
	}
	data, err := read(*file)
	if err != nil {
		return nil, err
	}
	whole := *f
	whole.PayloadFile = nil
	switch {
	case file.MediaType != protocol.JSONType && utf8.Valid(data):
		whole.Payload = OfText(string(data))
	case protocol.JSON(data).Kind() == '{' && jsonio.Decode(data, new(struct{})) == nil:
		whole.Payload, _ = jsonio.Compact(bytes.TrimSpace(data))
	default:
		return nil, refusal.New(refusal.Invalid, "the payload of fact %s is not what its media type says: %s", f.ID, file.MediaType)
	}
	if inputs := membersOf(f.Payload)[protocol.InputsField]; inputs != nil && membersOf(whole.Payload)[protocol.InputsField] == nil {
		whole.Payload = With(whole.Payload, protocol.InputsField, inputs)
	}
	return &whole, nil
}

// membersOf takes a valid object.
func membersOf(object protocol.JSON) (members map[string]protocol.JSON) {
	_ = jsonio.DecodeOwn(object, &members)
	return members
}
