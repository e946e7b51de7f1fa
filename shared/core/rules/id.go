package rules

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"strings"
)

// IDLength is the length of every id: 100 bits, in characters that survive a URL and a model's copying.
const IDLength = 20

const idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

var idEncoding = base32.NewEncoding(idAlphabet).WithPadding(base32.NoPadding)

// RandomText returns length characters that nobody can guess.
func RandomText(length int) string {
	raw := make([]byte, idEncoding.DecodedLen(length)+1)
	rand.Read(raw)
	return idEncoding.EncodeToString(raw)[:length]
}

// NewID returns a random id.
func NewID() string { return RandomText(IDLength) }

// DeriveID returns the same id for the same parts. The first part names the purpose.
func DeriveID(parts ...string) string {
	text := make([]byte, 0, 256)
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return idEncoding.EncodeToString(sum[:15])[:IDLength]
}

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
func (l IDs) Len() int { return len(l) / IDLength }

// First returns up to n of the ids.
func (l IDs) First(n int) []string {
	ids := make([]string, min(n, l.Len()))
	for i := range ids {
		ids[i] = string(l[i*IDLength:][:IDLength])
	}
	return ids
}

// All returns every id.
func (l IDs) All() []string { return l.First(l.Len()) }

func (l IDs) without(id string) IDs {
	for at := 0; at < len(l); at += IDLength {
		if l[at:][:IDLength] == IDs(id) {
			return l[:at] + l[at+IDLength:]
		}
	}
	return l
}

// IsID reports whether text could be an id. Other text names nothing, and need not be looked up.
func IsID(text string) bool { return len(text) == IDLength && strings.Trim(text, idAlphabet) == "" }
