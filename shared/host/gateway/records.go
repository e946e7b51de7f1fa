package gateway

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"
	"time"

	"github.com/fxamacker/cbor/v2"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/store"
	"factbus/shared/support/pause"
)

// This file is the stored layout. An index would lag, and a new subscriber must miss no event, so rosters list the subscribers.

const (
	socketPrefix = "socket/"
	// versionKey is rewritten after each change to a roster. Only its store.Version means anything.
	versionKey store.Key = "roster/version"
	// rosterCount keeps a roster of 10,000 sockets near 17 KB. It is part of the stored format.
	rosterCount = 16
)

// socketRecord is an open socket. It is listed by when it was opened.
type socketRecord struct {
	Session    bus.Session          `cbor:"1,keyasint"`
	Opened     time.Time            `cbor:"2,keyasint"`
	Subscriber *audience.Subscriber `cbor:"3,keyasint,omitempty"`
}

// A roster has the Since of each of its subscribers, by socket, so that a reader can tell which have changed.
type roster map[string]rules.Time

func socketKey(socket string) store.Key { return store.Key(socketPrefix + socket) }

func rosterKey(number int) store.Key { return store.Key("roster/" + strconv.Itoa(number)) }

func rosterKeyOf(socket string) store.Key {
	return rosterKey(int(crc32.ChecksumIEEE([]byte(socket)) % rosterCount))
}

func openedAt(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (r socketRecord) write(expect store.Version) store.Write {
	entry := store.Entry{Index: store.Catalog, Partition: socketPrefix, Sort: openedAt(r.Opened) + r.Session.Socket}
	return store.Write{Key: socketKey(r.Session.Socket), Expect: expect, Value: encode(r), Entries: []store.Entry{entry}}
}

func encode(value any) []byte {
	data, _ := cbor.Marshal(value) // these types all have a CBOR form
	return data
}

// decode returns the zero value for an absent record.
func decode[T any](record store.Record) (value T, err error) {
	if record.Value != nil {
		if err = cbor.Unmarshal(record.Value, &value); err != nil {
			err = fmt.Errorf("a socket's record or its roster is damaged: %w", err)
		}
	}
	return value, err
}

// untilSettled runs a read and its commit again while other commits come between.
func untilSettled(ctx context.Context, try func() error) error {
	backoff := pause.Backoff{First: 10 * time.Millisecond, Longest: 640 * time.Millisecond}
	for attempt := 0; ; attempt++ {
		if err := try(); !errors.Is(err, store.ErrConflict) || backoff.Wait(ctx, attempt) != nil {
			return err
		}
	}
}
