package bus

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

func (b *Bus) clock() rules.Clock {
	clock := rules.Clock{Now: rules.At(b.config.Now())}
	if noted := b.uptime.Load(); noted != nil {
		clock.Uptime = noted.Uptime
	}
	return clock
}

// NoteRunning records that the bus runs. Its home calls it more often than Config.DownAfter, from one goroutine.
// So a stopped process, a sleeping machine and a store that takes no writes all show as an outage.
func (b *Bus) NoteRunning(ctx context.Context) error {
	now := b.clock().Now
	if noted := b.uptime.Load(); noted != nil && now <= noted.Due && now.Sub(noted.savedAt).Abs() < saveUptimeEvery {
		b.uptime.Store(&notedUptime{noted.Running(now, b.config.DownAfter), noted.savedAt})
		return nil
	}
	return b.saveUptime(ctx, rules.Uptime.Running)
}

func (b *Bus) saveUptime(ctx context.Context, note func(rules.Uptime, rules.Time, time.Duration) rules.Uptime) error {
	noted, err := transact(ctx, b, func(t *tx) (*notedUptime, error) {
		uptime := *cmp.Or(load[rules.Uptime](t, uptimeKey), new(rules.Uptime))
		if own := t.Clock.Uptime; own.Seen != 0 && own.Seen >= uptime.Seen {
			uptime.Seen, uptime.Due = own.Seen, own.Due
		}
		uptime = note(uptime, t.Now, t.config.DownAfter)
		stored := uptime
		stored.Due = stored.Due.Add(saveUptimeEvery)
		t.put(uptimeKey, &stored)
		return &notedUptime{uptime, t.Now}, nil
	})
	if err == nil {
		b.uptime.Store(noted)
	}
	return err
}

// readUptime gives the attempt the stored record, in a process that has no copy. Only a deadline that seems due is worth that read.
func (t *tx) readUptime() {
	if t.uptime.Load() == nil {
		t.Clock.Uptime = *cmp.Or(load[rules.Uptime](t, uptimeKey), new(rules.Uptime))
	}
}
