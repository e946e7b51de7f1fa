package protocol

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"strings"
)

// IDLength is the length of every id: 100 bits, in characters that survive a URL and a model's copying.
const IDLength = 20

// IDAlphabet holds those characters.
const IDAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

var idEncoding = base32.NewEncoding(IDAlphabet).WithPadding(base32.NoPadding)

// IsID reports whether text could be an id. Other text names nothing, and need not be looked up.
func IsID(text string) bool { return len(text) == IDLength && strings.Trim(text, IDAlphabet) == "" }

// DeriveID returns the same id for the same parts. The first part names the purpose.
func DeriveID(parts ...string) string {
	text := make([]byte, 0, 256)
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return idEncoding.EncodeToString(sum[:15])[:IDLength]
}

// IDOfKey is the id that a fact with this idempotency key has.
func IDOfKey(idempotencyKey string) string { return DeriveID("idempotency", idempotencyKey) }

// IDOfNarrowKey is IDOfKey for a fact that a caller's or a worker's key publishes.
func IDOfNarrowKey(keyID, idempotencyKey string) string {
	return DeriveID("idempotency of a key", keyID, idempotencyKey)
}
