package records

import (
	"cmp"
	"context"
	"time"

	"factbus/shared/core/rules"
)

// saveUptimeEvery is also how much longer than it was an outage may be taken to be.
const saveUptimeEvery = 5 * time.Second

// notedUptime is this process's copy of the uptime record. It is ahead of the stored one.
type notedUptime struct {
	rules.Uptime
	savedAt rules.Time
}

// Clock returns the time, with the outages that this process knows of.
func (db *DB) Clock() rules.Clock {
	clock := rules.Clock{Now: rules.At(db.config.Now())}
	if noted := db.uptime.Load(); noted != nil {
		clock.Uptime = noted.Uptime
	}
	return clock
}

// NoteRunning records that the bus runs. Its home calls it more often than Config.DownAfter, from one goroutine.
// So a stopped process, a sleeping machine and a store that takes no writes all show as an outage.
func (db *DB) NoteRunning(ctx context.Context) error {
	now := db.Clock().Now
	if noted := db.uptime.Load(); noted != nil && now <= noted.Due && now.Sub(noted.savedAt).Abs() < saveUptimeEvery {
		db.uptime.Store(&notedUptime{noted.Running(now, db.config.DownAfter), noted.savedAt})
		return nil
	}
	return db.saveUptime(ctx, rules.Uptime.Running)
}

func (db *DB) saveUptime(ctx context.Context, note func(rules.Uptime, rules.Time, time.Duration) rules.Uptime) error {
	noted, err := Transact(ctx, db, func(t *Tx) (*notedUptime, error) {
		uptime := *cmp.Or(Load[rules.Uptime](t, UptimeKey), new(rules.Uptime))
		if own := t.Uptime; own.Seen != 0 && own.Seen >= uptime.Seen {
			uptime.Seen, uptime.Due = own.Seen, own.Due
		}
		uptime = note(uptime, t.Now, t.config.DownAfter)
		stored := uptime
		stored.Due = stored.Due.Add(saveUptimeEvery)
		t.Put(UptimeKey, &stored)
		return &notedUptime{uptime, t.Now}, nil
	})
	if err == nil {
		db.uptime.Store(noted)
	}
	return err
}

// ReadUptime gives the attempt the stored record, in a process that has no copy. Only a deadline that seems due is worth that read.
func (t *Tx) ReadUptime() {
	if t.uptime.Load() == nil {
		t.Uptime = *cmp.Or(Load[rules.Uptime](t, UptimeKey), new(rules.Uptime))
	}
}
