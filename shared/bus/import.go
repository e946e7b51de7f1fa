package bus

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"factbus/shared/jsonio"
	"factbus/shared/rules"
	"factbus/shared/schema"
	"factbus/shared/store"
)

const (
	longestLine = 1 << 20
	// commitsInASync lets the reading go on while the disk writes, and bounds how far it gets ahead.
	commitsInASync = 32
)

// Import reads an export into a bus that has no facts or claws. If it is cut short, running it again goes on from there.
func (b *Bus) Import(ctx context.Context, r io.Reader) (Counts, error) {
	in := importer{Bus: b, ctx: ctx}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, longestLine)
	number := 0
	for lines.Scan() {
		if number++; len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		if err := in.take(lines.Bytes()); err != nil {
			return in.counts, fmt.Errorf("line %d: %w", number, err)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return in.counts, fmt.Errorf("line %d is over 1 MiB, so this is not an export of factbus", number+1)
	case lines.Err() != nil:
		return in.counts, lines.Err()
	case !in.started:
		return in.counts, errors.New("the file is empty")
	case !in.ended:
		return in.counts, fmt.Errorf("the export was cut short after line %d; import the whole file to finish", number)
	}
	return in.counts, nil
}

type importer struct {
	*Bus
	ctx            context.Context
	started, ended bool
	counts         Counts

	pending []line // they share a commit
	writes  int    // at most, for those pending
	commits int
}

func (in *importer) take(text []byte) error {
	var l line
	switch err := jsonio.Decode(text, &l); {
	case err != nil:
		return err
	case in.ended:
		return errors.New("there is more after the export's end; import one export at a time")
	case in.started == (l.Start != nil):
		return errors.New(`an export of factbus has {"factbus": …} as its first line, and only there`)
	case l.Start != nil:
		in.started = true
		return in.start(l.Start)
	case l.End != nil && *l.End != in.counts:
		return fmt.Errorf("the export says that it holds %+v, and it held %+v; lines were added or lost", *l.End, in.counts)
	case l.End != nil:
		in.ended = true
		return in.flush(func(t *tx) { t.setMeta(false) })
	}
	writes, err := checkLine(l)
	if err == nil && in.writes+writes >= store.MaxWrites {
		err = in.flush(func(*tx) {})
	}
	in.counts.add(l)
	in.pending, in.writes = append(in.pending, l), in.writes+writes
	return err
}

// checkLine validates a record, and returns the most writes that it can take.
func checkLine(l line) (writes int, err error) {
	switch {
	case l.Key != nil:
		return 2, l.Key.CheckImported()
	case l.Claw != nil:
		return 2, l.Claw.CheckImported()
	case l.Schema != nil:
		if l.Schema.SchemaRequest, err = rules.CheckSchema(l.Schema.Type, l.Schema.SchemaRequest); err == nil {
			_, err = schema.Compile(l.Schema.Schema)
		}
		return 4, err // counted double, to keep a commit of large ones within DynamoDB's 4 MB
	case l.Fact != nil:
		if err := l.Fact.CheckImported(); err != nil {
			return 0, err
		}
		return 7 + 2*len(l.Fact.Awaits), nil
	}
	return 0, errors.New("this is not a key, schema, claw or fact")
}

// start adopts the export's secret, and marks the store until the import ends.
func (in *importer) start(from *meta) error {
	if err := from.check(); err != nil {
		return err
	}
	if from.Format < 1 || len(from.Secret) == 0 {
		return errors.New("the first line lacks its format or its secret")
	}
	used, err := in.count(in.ctx, 1, append(everyClaw(""), store.Range{Index: store.Log, Partition: allFacts})...)
	if err != nil {
		return err
	}
	return in.run(in.ctx, func(t *tx) error {
		if m := load[meta](t, metaKey); used > 0 && m != nil && (!m.Importing || !bytes.Equal(m.Secret, from.Secret)) {
			return errors.New("this bus already has facts or claws; import into a new folder or table")
		}
		t.secret = from.Secret
		t.setMeta(true)
		return nil
	})
}

func (t *tx) setMeta(importing bool) {
	t.fetch(metaKey)
	t.put(metaKey, &meta{Format: Format, Secret: t.secret, Importing: importing})
}

func (in *importer) flush(also func(*tx)) error {
	pending := in.pending
	in.pending, in.writes = nil, 0
	ctx := in.ctx
	if in.commits++; in.commits%commitsInASync != 0 && !in.ended {
		ctx = store.Deferring(ctx)
	}
	return in.run(ctx, func(t *tx) (err error) {
		t.Started = t.Now // the bus was down until now
		var known []store.Key
		for _, l := range pending {
			if l.Fact != nil {
				known = append(known, heads.key(l.Fact.ID))
			}
		}
		t.fetch(known...)
		for _, l := range pending {
			err = cmp.Or(err, t.restore(l))
		}
		for i := range t.writes {
			t.writes[i].after = nil // nothing happens to these facts now, so nothing is logged or counted
		}
		also(t)
		return err
	})
}
