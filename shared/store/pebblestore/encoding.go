package pebblestore

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cockroachdb/pebble/v2"

	"factbus/shared/store"
)

// The first byte of each Pebble key.
const (
	recordPrefix  = 'r' // then the record's key
	entryPrefix   = 'i' // then index, partition and sort; the value is the record's key
	talliesPrefix = 't' // then a space
)

// stored is a record with what it takes to undo its entries and its tally. It is never changed.
type stored struct {
	store.Record
	Entries []store.Entry
	Tally   string
}

var absent = new(stored)

func (r *stored) entryIn(index store.Index) *store.Entry {
	for i := range r.Entries {
		if r.Entries[i].Index == index {
			return &r.Entries[i]
		}
	}
	return nil
}

func appendRecordKey(dst []byte, key store.Key) []byte {
	return append(append(dst, recordPrefix), key...)
}

func appendEntryKey(dst []byte, e store.Entry) []byte {
	return append(appendText(append(dst, entryPrefix, byte(e.Index)), e.Partition), e.Sort...)
}

// splitByKind ends a table file where a family of records or an index ends. Each of those mostly grows
// at its end, and a file that reached from one end to the next would overlap, and so rewrite, all between.
func splitByKind(start []byte) (policy pebble.SpanPolicy, end []byte, err error) {
	if len(start) < 2 {
		return policy, nil, nil
	}
	return policy, []byte{start[0], start[1] + 1}, nil
}

func appendText(dst []byte, text string) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(text))), text...)
}

// appendTo writes the version, the size of the labels, the labels and the value.
func (r *stored) appendTo(dst []byte) []byte {
	dst = append(binary.BigEndian.AppendUint64(dst, uint64(r.Version)), 0, 0, 0, 0)
	start := len(dst)
	dst = appendText(dst, r.Tally)
	for i, e := range r.Entries {
		if i > 0 && e.Sort == r.Entries[i-1].Sort { // most of a record's entries sort alike
			e.Sort = ""
		}
		dst = appendText(appendText(append(dst, byte(e.Index)), e.Partition), e.Sort)
	}
	binary.BigEndian.PutUint32(dst[start-4:], uint32(len(dst)-start))
	return append(dst, r.Value...)
}

// parseStored copies data, which Pebble's checksums vouch for.
func parseStored(data []byte) *stored {
	end := 12 + binary.BigEndian.Uint32(data[8:])
	labels := string(data[12:end])
	text := func() (text string) {
		size, width := binary.Uvarint(data[int(end)-len(labels):])
		text, labels = labels[width:width+int(size)], labels[width+int(size):]
		return text
	}
	r := &stored{Record: store.Record{Version: store.Version(binary.BigEndian.Uint64(data)), Value: append([]byte{}, data[end:]...)}, Tally: text()}
	for e := (store.Entry{}); labels != ""; r.Entries = append(r.Entries, e) {
		e.Index, labels = store.Index(labels[0]), labels[1:]
		e.Partition = text()
		e.Sort = cmp.Or(text(), e.Sort)
	}
	return r
}

func readRecord(db pebble.Reader, key store.Key) (*stored, error) {
	data, closer, err := db.Get(appendRecordKey(nil, key))
	if errors.Is(err, pebble.ErrNotFound) {
		return absent, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", key, err)
	}
	record := parseStored(data)
	return record, closer.Close()
}
