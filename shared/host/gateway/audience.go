package gateway

import (
	"context"
	"log/slog"
	"maps"
	"sync"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/store"
)

// knownAudience is the audience as of a version. It lasts from one call of a function to the next.
type knownAudience struct {
	mu       sync.Mutex
	version  store.Version
	listed   roster
	audience audience.Spaces
}

func (k *knownAudience) drop(socket string) { k.audience.Remove(socket) }

// A view is the sockets with an audience that is read another way.
type view struct {
	*Sockets
	read func() (*audience.Spaces, error)
}

func (v view) Audience(context.Context) (*audience.Spaces, error) { return v.read() }

// ForBatch returns a view that checks the audience's version only once. That is enough for changes which were all committed before.
func (s *Sockets) ForBatch(ctx context.Context) bus.Sockets {
	return view{s, sync.OnceValues(func() (*audience.Spaces, error) { return s.Audience(ctx) })}
}

// ForSocket returns a view whose audience is one socket, so that its catch-up need not load all the others.
func (s *Sockets) ForSocket(ctx context.Context, socket string) bus.Sockets {
	return view{s, func() (*audience.Spaces, error) {
		alone := new(audience.Spaces)
		record, err := s.record(ctx, socket)
		if record.Subscriber != nil {
			alone.Add(record.Subscriber)
		}
		return alone, err
	}}
}

// Audience implements bus.Sockets. It costs one read, unless a socket has come or gone.
func (s *Sockets) Audience(ctx context.Context) (*audience.Spaces, error) {
	known := &s.known
	known.mu.Lock()
	defer known.mu.Unlock()
	current, err := s.store.Get(ctx, versionKey)
	if err != nil || current[0].Version == known.version {
		return &known.audience, err
	}
	listed, err := s.rosters(ctx)
	if err != nil {
		return nil, err
	}
	var changed []store.Key
	for socket, since := range listed {
		if known.listed[socket] != since {
			changed = append(changed, socketKey(socket))
		}
	}
	records, err := s.store.Get(ctx, changed...)
	if err != nil {
		return nil, err
	}
	for socket := range known.listed {
		if _, still := listed[socket]; !still {
			known.drop(socket)
		}
	}
	for i, stored := range records {
		if record, err := decode[socketRecord](stored); err != nil {
			slog.ErrorContext(ctx, "skipped a socket", "key", changed[i], "error", err)
		} else if record.Subscriber != nil {
			known.audience.Add(record.Subscriber)
		}
	}
	known.version, known.listed = current[0].Version, listed
	return &known.audience, nil
}

// rosters returns all the rosters as one.
func (s *Sockets) rosters(ctx context.Context) (roster, error) {
	keys := make([]store.Key, rosterCount)
	for i := range keys {
		keys[i] = rosterKey(i)
	}
	records, err := s.store.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	all := roster{}
	for _, record := range records {
		listed, err := decode[roster](record)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, listed)
	}
	return all, nil
}
