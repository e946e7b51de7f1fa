package rules

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"

	"factbus/shared/protocol"
)

var idEncoding = base32.NewEncoding(protocol.IDAlphabet).WithPadding(base32.NoPadding)

// RandomText returns length characters that nobody can guess.
func RandomText(length int) string {
	raw := make([]byte, idEncoding.DecodedLen(length)+1)
	rand.Read(raw)
	return idEncoding.EncodeToString(raw)[:length]
}

// NewID returns a random id.
func NewID() string { return RandomText(protocol.IDLength) }

// dated starts a fact's id with a time in seconds, which leaves it 70 of its bits.
// Facts of the same age then lie together, so the embedded store appends where it would otherwise rewrite.
func dated(id string, at Time) string {
	var seconds [4]byte
	binary.BigEndian.PutUint32(seconds[:], uint32(at/1e6)<<2)
	return idEncoding.EncodeToString(seconds[:])[:6] + id[6:]
}

// IDs is a list of ids with nothing between them. It is decoded in one piece, however long it is.
type IDs string

// Len is the number of ids.
func (l IDs) Len() int { return len(l) / protocol.IDLength }

// First returns up to n of the ids.
func (l IDs) First(n int) []string {
	ids := make([]string, min(n, l.Len()))
	for i := range ids {
		ids[i] = string(l[i*protocol.IDLength:][:protocol.IDLength])
	}
	return ids
}

// All returns every id.
func (l IDs) All() []string { return l.First(l.Len()) }

// place returns where an id is in the list, or -1.
func (l IDs) place(id string) int {
	for i := range l.Len() {
		if l[i*protocol.IDLength:][:protocol.IDLength] == IDs(id) {
			return i
		}
	}
	return -1
}

func (l IDs) without(id string) IDs {
	if i := l.place(id); i >= 0 {
		return l[:i*protocol.IDLength] + l[(i+1)*protocol.IDLength:]
	}
	return l
}
