package batch

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"iter"
	"os"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// Item is what one task is made of: a line, a row, or a file.
type Item struct {
	Line  int           `json:"line,omitzero"`
	Input protocol.JSON `json:"input,omitzero"` // a string or an object
	File  string        `json:"file,omitzero"`
}

func (it Item) String() string {
	if it.File != "" {
		return it.File
	}
	return fmt.Sprintf("line %d", it.Line)
}

// Source yields items. An error is the last thing that it yields.
type Source = iter.Seq2[Item, error]

// Items is a source that has been read to its end, so that a bad row is found before any task starts. It waits on the disk.
type Items struct {
	Count  int
	spool  scratch
	digest hash.Hash
}

// Load reads a source. Close the items when the batch is over.
func Load(source Source) (_ *Items, err error) {
	items := &Items{digest: sha256.New()}
	if items.spool, err = newScratch(); err != nil {
		return nil, err
	}
	to := bufio.NewWriter(io.MultiWriter(items.spool, items.digest))
	for item, err := range source {
		if err == nil {
			_, err = to.Write(append(jsonio.Encode(item), '\n'))
		}
		if items.Count++; err != nil {
			items.Close()
			return nil, err
		}
	}
	return items, to.Flush()
}

// Digest stands for all the items, in their order.
func (items *Items) Digest() string { return hex.EncodeToString(items.digest.Sum(nil)) }

// Close frees the disk.
func (items *Items) Close() { items.spool.remove() }

func (items *Items) all(yield func(Item, error) bool) {
	from := bufio.NewReader(items.spool.reader())
	for range items.Count {
		var item Item
		line, err := from.ReadBytes('\n')
		if err == nil {
			err = jsonio.DecodeOwn(line, &item)
		}
		if !yield(item, err) || err != nil {
			return
		}
	}
}

// scratch is a temporary file.
type scratch struct{ *os.File }

func newScratch() (scratch, error) {
	file, err := os.CreateTemp("", "factbus-map-")
	if err != nil {
		return scratch{}, errors.Join(errors.New("a batch needs a temporary file"), err)
	}
	_ = os.Remove(file.Name()) // now where the system allows it, so that a kill leaves nothing
	return scratch{file}, nil
}

func (s scratch) reader() io.Reader { return io.NewSectionReader(s, 0, 1<<62) }

func (s scratch) remove() {
	if s.File != nil {
		s.Close()
		os.RemoveAll(s.Name())
	}
}
