package content

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"sync"

	"factbus/shared/protocol"
)

const piece = 256 << 10

var pieces = sync.Pool{New: func() any { return new([piece]byte) }}

// Copy is io.Copy that also hashes. The hashing runs beside the reading and writing, since it takes as long as they do.
func Copy(to io.Writer, from io.Reader) (protocol.Digest, error) {
	hash, toHash, hashed := sha256.New(), make(chan []byte, 2), make(chan struct{})
	go func() {
		defer close(hashed)
		for data := range toHash {
			hash.Write(data)
			pieces.Put((*[piece]byte)(data[:piece]))
		}
	}()
	var size int64
	var err error
	for err == nil {
		data, n := pieces.Get().(*[piece]byte), 0
		if n, err = from.Read(data[:]); n > 0 {
			if _, writeErr := to.Write(data[:n]); writeErr != nil {
				err = writeErr
			}
		}
		size += int64(n)
		toHash <- data[:n]
	}
	close(toHash)
	if <-hashed; errors.Is(err, io.EOF) {
		err = nil
	}
	return protocol.Digest{Size: size, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

// DigestOf is for bytes that are in memory already.
func DigestOf(data []byte) protocol.Digest {
	sum := sha256.Sum256(data)
	return protocol.Digest{Size: int64(len(data)), SHA256: hex.EncodeToString(sum[:])}
}
