package backup

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"factbus/shared/core/bus"
	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/core/schema"
	"factbus/shared/store"
	"factbus/shared/support/jsonio"
)

const (
	longestLine = 1 << 20
	// commitsInASync lets the reading go on while the disk writes, and bounds how far it gets ahead.
	commitsInASync = 32
)

// Import reads an export into a bus that has no facts or claws. If it is cut short, running it again goes on from there.
func Import(ctx context.Context, admin bus.Admin, r io.Reader) (Counts, error) {
	in := importer{db: admin.Records(), ctx: ctx, space: new(rules.Space)}
	defer func() { _ = in.endBlob(io.ErrUnexpectedEOF) }() // one is left only after another error
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, longestLine)
	number := 0
	for lines.Scan() {
		text := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if number++; len(text) == 0 {
			continue
		}
		if err := in.take(text); err != nil {
			return in.counts, fmt.Errorf("line %d: %w", number, err)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return in.counts, fmt.Errorf("line %d is over 1 MiB, so this is not an export of factbus", number+1)
	case lines.Err() != nil:
		return in.counts, lines.Err()
	case in.header == nil:
		return in.counts, errors.New("the file is empty")
	case !in.ended:
		return in.counts, fmt.Errorf("the export was cut short after line %d; import the whole file to finish", number)
	}
	return in.counts, nil
}

type importer struct {
	db       *records.DB
	ctx      context.Context
	space    *rules.Space // that the lines are in
	header   *header      // nil until the first line is read
	ended    bool
	counts   Counts
	checksum checksum
	lastLine []byte
	incoming *incoming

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
	case (in.header == nil) != (l.Start != nil):
		return errors.New(`an export of factbus has {"factbus": …} as its first line, and only there`)
	}
	in.header = cmp.Or(in.header, l.Start)
	switch err := in.checkUnchanged(text, l); {
	case err != nil:
		return err
	case l.Start != nil:
		return in.start()
	case l.Blob != nil || l.Bytes != nil || in.incoming != nil:
		return in.takeBlob(l)
	case l.End != nil && *l.End != in.counts:
		return fmt.Errorf("the export says that it holds %+v, and it held %+v; lines were added or lost", *l.End, in.counts)
	case l.End != nil:
		in.ended = true
		return in.flush(in.finish)
	}
	writes, err := checkLine(l)
	if err == nil && (in.writes+writes >= store.MaxWrites || l.Space != nil) {
		err = in.flush(func(*records.Tx) {})
	}
	if l.Space != nil {
		in.space, in.db = l.Space, in.db.In(l.Space.ID)
	} else if l.Key != nil {
		in.space.Admit(l.Key)
	}
	if err == nil {
		in.noteTimeOf(l)
	}
	in.counts.add(l)
	in.pending, in.writes = append(in.pending, l), in.writes+writes
	return err
}

func (in *importer) checkUnchanged(text []byte, l line) error {
	if err := records.CheckFormat(in.header.Format); err != nil {
		return err
	}
	if in.header.Format > 1 || in.header.ID != "" {
		return in.checksum.check(text)
	}
	// Format 1 has no checksums, but its facts are signed.
	if bytes.Equal(text, in.lastLine) {
		return errors.New("it repeats the line before, so the file was changed or damaged here")
	}
	in.lastLine = append(in.lastLine[:0], text...)
	if l.Fact != nil && l.Fact.CheckImported() == nil {
		return l.Fact.CheckSeal(in.header.Secret)
	}
	return nil
}

// checkLine validates a record, and returns the most writes that it can take.
func checkLine(l line) (writes int, err error) {
	switch {
	case l.Key != nil:
		return 2, l.Key.CheckImported()
	case l.Claw != nil:
		return 2, l.Claw.CheckImported()
	case l.Space != nil:
		return 1, l.Space.Check()
	case l.Isolation != nil:
		return 1, l.Isolation.CheckImported()
	case l.Act != nil:
		return 1, rules.CheckImportedAct(l.Act)
	case l.Usage != nil:
		return 1, l.Usage.check()
	case l.Piece != nil:
		return 2, nil // counted double, as a schema is
	case l.Schedule != nil:
		return 4, l.Schedule.CheckImported() // as for a schema
	case l.Pending != nil:
		return 1, l.Pending.CheckImported()
	case l.Outbox != nil:
		return 4, l.Outbox.CheckImported()
	case l.Limit != nil:
		return 1, l.Limit.Check()
	case l.Schema != nil:
		if l.Schema.SchemaRequest, err = rules.CheckSchema(l.Schema.Type, l.Schema.SchemaRequest); err == nil {
			_, err = schema.Compile(l.Schema.Schema)
		}
		return 4, err // counted double, to keep a commit of large ones within DynamoDB's 4 MB
	case l.Fact != nil:
		if err := l.Fact.CheckImported(); err != nil {
			return 0, err
		}
		return 10 + 2*len(l.Fact.After) + len(l.Fact.Attachments()), nil
	}
	return 0, errors.New("this is not a key, schema, limit, claw, fact or other record of factbus")
}

// start adopts the export's secret, and marks the store until the import ends.
func (in *importer) start() error {
	from := in.header
	if from.Format < 1 || len(from.Secret) == 0 {
		return errors.New("the first line lacks its format or its secret")
	}
	if err := in.db.Durable(in.ctx); err != nil { // what an earlier call stored may not be in the indexes yet
		return err
	}
	used, err := in.db.Count(in.ctx, 1, append(records.EveryClaw(""), store.Range{Index: store.Log, Partition: records.AllFacts})...)
	if err != nil {
		return err
	}
	spaces, err := in.db.Spaces(in.ctx)
	if err != nil {
		return err
	}
	return in.db.Run(in.ctx, func(t *records.Tx) error {
		switch m := records.Load[records.Meta](t, records.MetaKey); {
		case used+len(spaces) == 0 || m == nil:
		case !m.Importing:
			return errors.New("this bus already has facts or claws; import into a new folder or table")
		case !bytes.Equal(m.Secret, from.Secret) || m.ImportID != from.ID:
			return errors.New("this bus holds a part of another export; finish that import, or import into a new folder or table")
		}
		t.Secret = from.Secret
		t.Put(records.MetaKey, &records.Meta{Format: records.Format, Secret: from.Secret, Importing: true, ImportID: from.ID})
		return nil
	})
}

// noteTimeOf finds when the bus last ran. It has been down since, and that time costs no lease and no task.
func (in *importer) noteTimeOf(l line) {
	uptime := &in.header.Uptime
	switch {
	case l.Claw != nil:
		uptime.Seen = max(uptime.Seen, l.Claw.Seen)
	case l.Fact != nil:
		uptime.Seen = max(uptime.Seen, l.Fact.Since)
	}
}

func (in *importer) finish(t *records.Tx) {
	t.Fetch(records.MetaKey, records.UptimeKey)
	t.Put(records.UptimeKey, &in.header.Uptime)
	t.Put(records.MetaKey, &records.Meta{Format: records.Format, Secret: in.header.Secret})
}

func (in *importer) flush(also func(*records.Tx)) error {
	pending := in.pending
	in.pending, in.writes = nil, 0
	db := in.db
	if in.commits++; in.commits%commitsInASync != 0 && !in.ended {
		db = db.Unsynced()
	}
	return db.Run(in.ctx, func(t *records.Tx) (err error) {

		t.Uptime, t.Quiet = in.header.Uptime, true
		var known []store.Key
		for _, l := range pending {
			if l.Fact != nil {
				known = append(known, records.Heads.Key(l.Fact.ID))
			}
		}
		t.Fetch(known...)
		for _, l := range pending {
			err = cmp.Or(err, restore(t, l))
		}
		also(t)
		return err
	})
}
