package gateway

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/store"
)

// longestLife is the two hours after which API Gateway closes a socket, and a margin.
const longestLife = 2*time.Hour + 5*time.Minute

// ErrForgotten means that a socket has no record any more. Hang up, so that its claw reconnects.
var ErrForgotten = errors.New("the socket has been forgotten")

// Open keeps a session for its socket's frames. It gets no event until it subscribes.
func (s *Sockets) Open(ctx context.Context, session bus.Session, now time.Time) error {
	return s.store.Commit(ctx, socketRecord{Session: session, Opened: now}.write(0))
}

// Session returns what Open kept.
func (s *Sockets) Session(ctx context.Context, socket string) (bus.Session, error) {
	if session, ok := s.sessions.Get(socket); ok {
		return session, nil
	}
	record, err := s.record(ctx, socket)
	if err == nil && record.Session.Socket == "" {
		err = ErrForgotten
	}
	if err == nil {
		s.sessions.Add(socket, record.Session)
	}
	return record.Session, err
}

// timeToSubscribe is shorter than any client's time between heartbeats.
const timeToSubscribe = 15 * time.Second

// CheckSubscribed gives ErrForgotten for a socket that has had its time and has not subscribed. API Gateway keeps a socket open
// when the function for its frame fails or is throttled, and a client that subscribes only once would then hear nothing for two hours.
func (s *Sockets) CheckSubscribed(ctx context.Context, socket string, now time.Time) error {
	if s.subscribed.Contains(socket) {
		return nil
	}
	record, err := s.record(ctx, socket)
	switch {
	case err != nil:
		return err
	case record.Subscriber != nil:
		s.subscribed.Add(socket, true)
	case now.Sub(record.Opened) > timeToSubscribe:
		return ErrForgotten
	}
	return nil
}

func (s *Sockets) record(ctx context.Context, socket string) (socketRecord, error) {
	records, err := s.store.Get(ctx, socketKey(socket))
	if err != nil {
		return socketRecord{}, err
	}
	return decode[socketRecord](records[0])
}

func (s *Sockets) enlist(ctx context.Context, subscriber *audience.Subscriber) error {
	return s.change(ctx, subscriber.Socket, func(stored store.Record, listed roster) (store.Write, error) {
		record, err := decode[socketRecord](stored)
		if stored.Version == 0 {
			err = ErrForgotten
		}
		record.Subscriber, listed[subscriber.Socket] = subscriber, subscriber.Since
		return record.write(stored.Version), err
	})
}

// Forget removes the record of a socket that has closed.
func (s *Sockets) Forget(ctx context.Context, socket string) error {
	s.sessions.Remove(socket)
	err := s.change(ctx, socket, func(stored store.Record, listed roster) (store.Write, error) {
		if stored.Version == 0 {
			return store.Write{}, ErrForgotten
		}
		delete(listed, socket)
		return store.Write{Key: socketKey(socket), Expect: stored.Version}, nil
	})
	if errors.Is(err, ErrForgotten) {
		s.known.drop(socket)
		return nil
	}
	return err
}

// change commits a socket's record together with its roster, and then tells the readers.
func (s *Sockets) change(ctx context.Context, socket string, edit func(store.Record, roster) (store.Write, error)) error {
	err := untilSettled(ctx, func() error {
		records, err := s.store.Get(ctx, socketKey(socket), rosterKeyOf(socket))
		if err != nil {
			return err
		}
		listed, rosterErr := decode[roster](records[1])
		if listed == nil {
			listed = roster{}
		}
		write, err := edit(records[0], listed)
		if err = cmp.Or(rosterErr, err); err != nil {
			return err
		}
		return s.store.Commit(ctx, write, store.Write{Key: rosterKeyOf(socket), Expect: records[1].Version, Value: encode(listed)})
	})
	if err != nil {
		return err
	}
	return s.moveVersion(ctx)
}

// moveVersion needs no second try: a write that came between also came after the roster's, and tells the readers as well.
func (s *Sockets) moveVersion(ctx context.Context) error {
	records, err := s.store.Get(ctx, versionKey)
	if err == nil {
		err = s.store.Commit(ctx, store.Write{Key: versionKey, Expect: records[0].Version, Value: []byte{0}})
	}
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

// Prune forgets the sockets that are too old to be open, since $disconnect is not always called.
func (s *Sockets) Prune(ctx context.Context, now time.Time) (failure error) {
	old := store.Range{Index: store.Catalog, Partition: socketPrefix, To: openedAt(now.Add(-longestLife))}
	for hits, err := range store.Walk(ctx, s.store, 100, old) {
		failure = cmp.Or(failure, err)
		for _, hit := range hits {
			failure = errors.Join(failure, s.Forget(ctx, strings.TrimPrefix(string(hit.Key), socketPrefix)))
		}
	}
	return failure
}
