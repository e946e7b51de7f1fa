// Package backup writes a whole bus as JSON Lines, and reads one back.
package backup

import (
	"bufio"
	"context"
	"io"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"factbus/shared/core/bus"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
	"factbus/shared/support/pause"
)

// Export writes all that an admin manages as JSON Lines: the bus with its spaces, or one space.
// It is as it was at one instant, if the store can show that.
//
// Otherwise it writes the facts that were there at the start, each as it is when read, and keeps them consistent.
// A resolved task comes with its results, and no join is further on than its inputs.
func Export(ctx context.Context, admin bus.Admin, w io.Writer) error {
	return export(ctx, admin.Records(), w)
}

// ExportSpace is Export for one space. Imported, that is a bus of its own, on which its keys go on working.
func ExportSpace(ctx context.Context, owner bus.Owner, name string, w io.Writer) error {
	db, err := owner.RecordsOf(ctx, name)
	if err != nil {
		return err
	}
	return export(ctx, db, w)
}

func export(ctx context.Context, db *records.DB, w io.Writer) error {
	e := exporter{db: db, ctx: ctx, out: bufio.NewWriterSize(w, 64<<10), newest: int64(records.Never)}
	e.live = db
	e.blobs, _ = lru.New[string, struct{}](100_000) // it fails only on a size under 1
	switch frozen, release, err := db.Snapshot(ctx); {
	case err != nil:
		return err
	case frozen != nil:
		defer release()
		e.db = frozen
	default:
		e.newest = db.NextSequence(db.Clock().Now)
		if err := pause.For(ctx, db.Store.Traits().IndexLag); err != nil {
			return err
		}
	}
	return inTurn(e.writeHeader, e.writeContents, e.writeSpaces, e.writeEnd)
}

func inTurn(parts ...func() error) error {
	for _, part := range parts {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}

type exporter struct {
	db  *records.DB
	ctx context.Context
	out *bufio.Writer

	live  *records.DB                  // where db is a snapshot, which does not hold the blobs' bytes still
	blobs *lru.Cache[string, struct{}] // that were written. Writing one again only takes room
	piece []byte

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
	t := e.db.Begin(e.ctx)
	if m := records.Load[records.Meta](t, records.MetaKey); m != nil && m.Importing {
		return records.ErrImporting
	}
	if t.ReadUptime(); t.Err != nil {
		return t.Err
	}
	return e.write(line{Start: &header{Format: records.Format, Secret: e.db.Secret, ID: rules.NewID(), Uptime: t.Uptime}})
}

func (e *exporter) writeContents() error {
	e.linked = nil
	e.blobs.Purge()
	return inTurn(e.writeKeys, e.writeRecords, e.writeUsage, e.writeFacts, e.writeJoins)
}

// writeSpaces follows the default space's contents with each other space and its own.
func (e *exporter) writeSpaces() error {
	if e.db.Space() != "" {
		return nil
	}
	spaces, err := e.db.Spaces(e.ctx)
	for i := 0; i < len(spaces) && err == nil; i++ {
		e.db, e.live = e.db.In(spaces[i].ID), e.live.In(spaces[i].ID)
		err = inTurn(func() error { return e.write(line{Space: spaces[i]}) }, e.writeContents)
	}
	return err
}

func (e *exporter) writeKeys() error {
	keys, err := e.db.Keys(e.ctx)
	for i := 0; i < len(keys) && err == nil; i++ {
		err = e.write(line{Key: keys[i]})
	}
	return err
}

// writeAll writes each record of a family that lists them all.
func writeAll[T any](e *exporter, family records.Family, lineOf func(*T) line) func() error {
	return func() error {
		return records.Visit(e.ctx, e.db, family, func(_ string, record *T) error { return e.write(lineOf(record)) }, records.Catalog(family))
	}
}

func (e *exporter) writeRecords() error {
	err := records.Visit(e.ctx, e.db, records.Schemas, func(name string, r *protocol.SchemaRequest) error {
		factType, _ := records.SplitSchemaName(name)
		return e.write(line{Schema: &exportedSchema{factType, *r}})
	}, records.Catalog(records.Schemas))
	if err == nil {
		err = inTurn(
			writeAll(e, records.Limits, func(l *rules.Limit) line { return line{Limit: l} }),
			writeAll(e, records.Schedules, func(s *rules.Schedule) line { return line{Schedule: s} }),
			writeAll(e, records.Pendings, func(p *rules.Pending) line { return line{Pending: p} }),
			writeAll(e, records.Outboxes, func(o *rules.Outbox) line { return line{Outbox: o} }),
			writeAll(e, records.Isolations, func(i *rules.Isolation) line { return line{Isolation: i} }),
			writeAll(e, records.Acts, func(a *protocol.Act) line { return line{Act: a} }),
		)
	}
	// A claw that changes state moves between partitions, and could slip past one walk. So a second follows.
	written := map[string]bool{}
	for walks := 0; walks < 2 && err == nil; walks++ {
		err = records.Visit(e.ctx, e.db, records.Claws, func(id string, c *rules.Claw) error {
			if written[id] {
				return nil
			}
			written[id] = true
			return e.write(line{Claw: c})
		}, records.EveryClaw("")...)
	}
	return err
}

func (e *exporter) writeFacts() error {
	for ids, err := range e.db.IDs(e.ctx, records.Heads, store.Range{Index: store.Log, Partition: records.AllFacts, To: records.SortKey(e.newest, "")}) {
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
		t := e.db.Begin(e.ctx)
		if read[id] = t.Head(id); t.Err != nil {
			return t.Err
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
	if kept, err := e.writeBlobs(f); !kept {
		return err
	}
	l := line{Fact: &f}
	if f.HasPastAttempts {
		t := e.db.Begin(e.ctx)
		if l.Attempts = t.PastAttempts(f.Head); t.Err != nil {
			return t.Err
		}
	}
	if err := e.write(l); err != nil {
		return err
	}
	if err := e.writeStream(f.Head); err != nil || f.Results == 0 || f.Since.Add(e.db.SettlingTime()+records.LongestAttempt) < rules.Time(e.newest) {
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
		t := e.db.Begin(e.ctx)
		t.Fetch(append(records.KeysOf(records.Heads, some), records.KeysOf(records.Bodies, some)...)...)
		for _, h := range t.Existing(some) {
			if f, ok := t.Whole(h); ok && t.Err == nil {
				t.Err = do(f)
			}
		}
		if t.Err != nil {
			return t.Err
		}
	}
	return nil
}

func (e *exporter) writeEnd() error {
	if err := e.db.Durable(e.ctx); err != nil {
		return err
	}
	if err := e.write(line{End: &e.counts}); err != nil {
		return err
	}
	return e.out.Flush()
}
