package backup

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// A line of an export has one of these fields. What the bus can work out again, such as slots and queues, is left out.
type line struct {
	Start     *header          `json:"factbus,omitzero"`
	Key       *rules.Key       `json:"key,omitzero"`
	Schema    *exportedSchema  `json:"schema,omitzero"`
	Claw      *rules.Claw      `json:"claw,omitzero"`
	Fact      *rules.Fact      `json:"fact,omitzero"`
	Limit     *rules.Limit     `json:"limit,omitzero"`
	Isolation *rules.Isolation `json:"isolation,omitzero"`
	Act       *protocol.Act    `json:"act,omitzero"`
	Usage     *exportedSum     `json:"usage,omitzero"`
	Piece     *exportedPiece   `json:"stream,omitzero"`
	Blob      *rules.Blob      `json:"blob,omitzero"`
	Bytes     []byte           `json:"bytes,omitzero"` // the next of that blob
	Schedule  *rules.Schedule  `json:"schedule,omitzero"`
	Pending   *rules.Pending   `json:"pending_notification,omitzero"`
	Outbox    *rules.Outbox    `json:"outbox,omitzero"`
	// Space holds all the lines after it, up to the next. Those before the first are the default space's.
	Space *rules.Space `json:"space,omitzero"`
	// Attempts go with a fact.
	Attempts rules.Attempts `json:"attempts,omitzero"`
	End      *Counts        `json:"end,omitzero"` // so that a file which was cut short is known for one
}

type header struct {
	Format int          `json:"format"`
	Secret []byte       `json:"secret"`
	ID     string       `json:"export_id"` // format 1 has none, and no checksums
	Uptime rules.Uptime `json:"uptime"`
}

type exportedSchema struct {
	Type string `json:"fact_type"`
	protocol.SchemaRequest
}

// Counts says how much an export holds.
type Counts struct {
	Keys    int `json:"keys"`
	Schemas int `json:"schemas"`
	Claws   int `json:"claws"`
	Facts   int `json:"facts"`
	Limits  int `json:"limits,omitzero"`
	Spaces  int `json:"spaces,omitzero"`
	Blobs   int `json:"blobs,omitzero"`
}

func (c *Counts) add(l line) {
	switch {
	case l.Key != nil:
		c.Keys++
	case l.Schema != nil:
		c.Schemas++
	case l.Limit != nil:
		c.Limits++
	case l.Space != nil:
		c.Spaces++
	case l.Blob != nil:
		c.Blobs++
	case l.Claw != nil:
		c.Claws++
	case l.Fact != nil:
		c.Facts++
	}
}

// A checksum ends each line, and covers that line and all before it.
// So an import finds a changed, moved or missing line before it has stored any of it.
type checksum string

const checksumField = `,"checksum":"`

// next returns the end of a line, with its checksum, given the line without its last brace.
func (c *checksum) next(open []byte) string {
	hash := sha256.New()
	hash.Write([]byte(*c))
	hash.Write(open)
	*c = checksum(hex.EncodeToString(hash.Sum(nil)[:8]))
	return checksumField + string(*c) + `"}`
}

func (c *checksum) encode(l line) []byte {
	text := jsonio.Encode(l)
	open := text[:len(text)-1]
	return append(append(open, c.next(open)...), '\n')
}

// check takes a line without the white space around it.
func (c *checksum) check(text []byte) error {
	if at := bytes.LastIndex(text, []byte(checksumField)); at < 0 || c.next(text[:at]) != string(text[at:]) {
		return errors.New("its checksum does not match, so the file was changed or damaged here; import a copy that is as it was exported")
	}
	return nil
}
