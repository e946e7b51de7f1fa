// Package content readies bytes of any size for an upload, which must state their size and hash first. It holds little of them in memory.
package content

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// ErrTooLarge refuses more bytes than a file may have.
var ErrTooLarge = refusal.New(refusal.TooLarge, "it is too large: a file or a payload has at most %d GiB", protocol.MaxFileBytes>>30)

// Content is bytes that have been measured, and can be read again. It must be closed.
type Content struct {
	protocol.Digest
	// First holds all the bytes if they might fit a fact, and otherwise their start.
	First []byte

	text   textCheck
	file   *os.File // nil if First is all
	offset int64
	spool  bool
}

// Of is Read for bytes that are in memory already.
func Of(data []byte) *Content {
	c := &Content{Digest: DigestOf(data), First: data}
	c.text.add(data)
	return c
}

// Read reads to the end. A regular file is measured where it lies, and must stay open. Any other stream that is long goes to a temporary file.
func Read(from io.Reader) (*Content, error) {
	c := new(Content)
	if err := c.findIn(from); err != nil {
		return nil, err
	}
	first, err := io.ReadAll(io.LimitReader(from, protocol.MaxPayloadBytes+1))
	if err != nil || len(first) <= protocol.MaxPayloadBytes {
		return Of(first), err
	}
	var to io.Writer = &c.text
	if c.First = first; c.file == nil {
		if c.file, err = os.CreateTemp("", "factbus-"); err != nil {
			return nil, fmt.Errorf("long data needs a temporary file: %w", err)
		}
		c.spool, to = true, io.MultiWriter(to, c.file)
		_ = os.Remove(c.file.Name()) // now where the system allows it, so that a kill leaves nothing
	}
	c.Digest, err = Copy(to, io.LimitReader(io.MultiReader(bytes.NewReader(first), from), protocol.MaxFileBytes+1))
	if err == nil && c.Size > protocol.MaxFileBytes {
		err = ErrTooLarge
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Content) findIn(from io.Reader) error {
	file, ok := from.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	c.file = file
	if c.offset, err = file.Seek(0, io.SeekCurrent); info.Size()-c.offset > protocol.MaxFileBytes {
		return cmp.Or(err, error(ErrTooLarge))
	}
	return err
}

// IsSmallText reports whether First is all there is, and is text.
func (c *Content) IsSmallText() bool { return c.Size <= protocol.MaxPayloadBytes && c.text.passed() }

// Reader reads the bytes from their start. Only one may be in use at a time.
func (c *Content) Reader() io.Reader {
	if c.file == nil {
		return bytes.NewReader(c.First)
	}
	if info, err := c.file.Stat(); err == nil && info.Size() == c.offset+c.Size { // a log, say, may have grown
		if _, err := c.file.Seek(c.offset, io.SeekStart); err == nil {
			return io.NopCloser(c.file) // which net/http hands to the kernel to send
		}
	}
	return io.NewSectionReader(c.file, c.offset, c.Size)
}

// Close frees the temporary file, if there is one.
func (c *Content) Close() {
	if c.spool {
		c.file.Close()
		os.RemoveAll(c.file.Name())
	}
}
