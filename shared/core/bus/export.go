package bus

import (
	"bufio"
	"context"
	"io"
	"slices"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
	"factbus/shared/support/pause"
)

// Export writes the whole bus as JSON Lines: as it was at one instant, if the store can show that.
//
// Otherwise it writes the facts that were there at the start, each as it is when read, and keeps them consistent.
// A resolved task comes with its results, and no join is further on than its inputs.
func (a Admin) Export(ctx context.Context, w io.Writer) error {
	e := exporter{Bus: a.bus, ctx: ctx, out: bufio.NewWriterSize(w, 64<<10), newest: int64(never)}
	if snapshotter, ok := a.bus.store.(store.Snapshotter); ok {
		frozen, release, err := snapshotter.Snapshot(ctx)
		if err != nil {
			return err
		}
		defer release()
		if e.Bus, err = Open(ctx, Config{Store: frozen, Now: a.bus.config.Now, Log: a.bus.log}); err != nil {
			return err
		}
	} else {
		e.newest = a.bus.nextSequence(a.bus.clock().Now)
		if err := pause.For(ctx, a.bus.store.Traits().IndexLag); err != nil {
			return err
		}
	}
	for _, part := range []func() error{e.writeHeader, e.writeRecords, e.writeFacts, e.writeJoins, e.writeEnd} {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}

type exporter struct {
	*Bus
	ctx context.Context
	out *bufio.Writer

	checksum checksum
	counts   Counts
	newest   int64    // the sequence number after which only results are written
	linked   []string // unfinished joins and inputs, oldest first, which are left for last
}

func (e *exporter) write(l line) error {
	e.counts.add(l)
	_, err := e.out.Write(e.checksum.encode(l))
	return err
}

func (e *exporter) writeHeader() error {
	t := e.begin(e.ctx)
	if m := load[meta](t, metaKey); m != nil && m.Importing {
		return ErrImporting
	}
	if t.readUptime(); t.err != nil {
		return t.err
	}
	return e.write(line{Start: &header{Format: Format, Secret: e.secret, ID: rules.NewID(), Uptime: t.Clock.Uptime}})
}

func (e *exporter) writeRecords() error {
	err := records(e.ctx, e.Bus, keys, func(_ string, key *rules.Key) error { return e.write(line{Key: key}) }, catalog(keys))
	if err != nil {
		return err
	}
	err = records(e.ctx, e.Bus, schemas, func(name string, r *protocol.SchemaRequest) error {
		factType, _ := splitSchemaName(name)
		return e.write(line{Schema: &exportedSchema{factType, *r}})
	}, catalog(schemas))
	// A claw that changes state moves between partitions, and could slip past one walk. So a second follows.
	written := map[string]bool{}
	for walks := 0; walks < 2 && err == nil; walks++ {
		err = records(e.ctx, e.Bus, claws, func(id string, c *rules.Claw) error {
			if written[id] {
				return nil
			}
			written[id] = true
			return e.write(line{Claw: c})
		}, everyClaw("")...)
	}
	return err
}

func (e *exporter) writeFacts() error {
	for ids, err := range e.ids(e.ctx, heads, store.Range{Index: store.Log, Partition: allFacts, To: sortKey(e.newest, "")}) {
		if err != nil {
			return err
		}
		err = e.visit(ids, func(f rules.Fact) error {
			if !f.State.Ended() && (f.Joins > 0 || len(f.After) > 0) {
				e.linked = append(e.linked, f.ID)
				return nil
			}
			return e.writeFact(f)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// writeJoins reads each join before its inputs, so that they are at least as far on, and writes it after them.
func (e *exporter) writeJoins() error {
	read := make(map[string]*rules.Head, len(e.linked))
	for _, id := range slices.Backward(e.linked) {
		t := e.begin(e.ctx)
		if read[id] = t.head(id); t.err != nil {
			return t.err
		}
	}
	return e.visit(e.linked, func(f rules.Fact) error {
		if f.Head = read[f.ID]; f.Head == nil {
			return nil
		}
		return e.writeFact(f)
	})
}

// writeFact also writes the results that came after the start.
func (e *exporter) writeFact(f rules.Fact) error {
	if err := e.write(line{Fact: &f}); err != nil || f.Results == 0 || f.Since.Add(e.settlingTime()+longestAttempt) < rules.Time(e.newest) {
		return err
	}
	return e.visit(f.ResultIDs(), func(result rules.Fact) error {
		if result.Sequence < e.newest {
			return nil
		}
		return e.writeFact(result)
	})
}

// visit reads facts whole, less any that are gone. A damaged one is an error, since a backup must not lack it in silence.
func (e *exporter) visit(ids []string, do func(rules.Fact) error) error {
	for some := range slices.Chunk(ids, 25) {
		t := e.begin(e.ctx)
		t.fetch(append(keysOf(heads, some), keysOf(bodies, some)...)...)
		for _, h := range t.existing(some) {
			if f, ok := t.whole(h); ok && t.err == nil {
				t.err = do(f)
			}
		}
		if t.err != nil {
			return t.err
		}
	}
	return nil
}

func (e *exporter) writeEnd() error {
	if err := e.durable(e.ctx); err != nil {
		return err
	}
	if err := e.write(line{End: &e.counts}); err != nil {
		return err
	}
	return e.out.Flush()
}
