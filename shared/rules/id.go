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

// IsID reports whether text could be an id. Other text names nothing, and need not be looked up.
func IsID(text string) bool { return len(text) == IDLength && strings.Trim(text, idAlphabet) == "" }
