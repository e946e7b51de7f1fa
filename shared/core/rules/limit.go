package rules

import (
	"slices"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Limit holds back the tasks that need one capability. It is committed with each claim that it counts, so it holds across the fleet.
type Limit struct {
	Capability  string  `cbor:"1,keyasint"           json:"capability"`
	Rate        float64 `cbor:"2,keyasint,omitempty" json:"starts_per_second,omitzero"`
	Concurrency int     `cbor:"3,keyasint,omitempty" json:"concurrency,omitzero"`
	PerGroup    int     `cbor:"4,keyasint,omitempty" json:"concurrency_per_group,omitzero"`
	Paused      bool    `cbor:"5,keyasint,omitempty" json:"paused,omitzero"`

	PerMinute Allowance `cbor:"9,keyasint,omitzero" json:"per_minute,omitzero"`
	PerDay    Allowance `cbor:"10,keyasint,omitzero" json:"per_day,omitzero"`

	LastStart Time                 `cbor:"6,keyasint,omitempty" json:"-"`
	Running   Holdings             `cbor:"7,keyasint"           json:"-"`
	ByGroup   map[string]*Holdings `cbor:"8,keyasint,omitempty" json:"-"`
}

// mostCounted keeps the record, with a group for each task, within DynamoDB's 400 KB.
const mostCounted = 5000

// Set applies an admin's request.
func (l *Limit) Set(r protocol.LimitRequest, now Time) error {
	l.PerMinute.set(r.TokensPerMinute, minute, now)
	l.PerDay.set(r.TokensPerDay, day, now)
	l.Rate, l.Concurrency = orDefault(r.Rate, l.Rate), orDefault(r.Concurrency, l.Concurrency)
	l.PerGroup, l.Paused = orDefault(r.PerGroup, l.PerGroup), orDefault(r.Paused, l.Paused)
	if !l.Counts() {
		l.Running, l.ByGroup = Holdings{}, nil
	}
	return l.Check()
}

// Check validates the settings.
func (l *Limit) Check() error {
	const slowest, fastest = 1.0 / (366 * 86_400), 100_000
	if l.Rate != 0 && !(l.Rate >= slowest && l.Rate <= fastest) {
		return invalid("starts_per_second must be from one a year to %d, or 0 for no limit, not %v", fastest, l.Rate)
	}
	return firstFault(
		CheckName("capability", l.Capability),
		checkRange("concurrency", &l.Concurrency, 0, mostCounted),
		checkRange("concurrency_per_group", &l.PerGroup, 0, mostCounted),
		checkRange("tokens_per_minute", &l.PerMinute.Tokens, 0, protocol.MaxUsage),
		checkRange("tokens_per_day", &l.PerDay.Tokens, 0, protocol.MaxUsage),
	)
}

// Counts reports whether the limit keeps track of the tasks that run.
func (l *Limit) Counts() bool { return l.Concurrency > 0 || l.PerGroup > 0 }

// IsLifted reports whether the limit holds nothing back.
func (l *Limit) IsLifted() bool { return l.Rate == 0 && !l.Counts() && !l.countsTokens() && !l.Paused }

// NextStart is the earliest that the rate lets another task start. Starts are spaced evenly, and no burst makes up for a quiet time.
func (l *Limit) NextStart() Time {
	if l.Rate == 0 || l.LastStart == 0 {
		return 0
	}
	const margin = 1.02 // requests arrive a little unevenly, and a server that counts them would otherwise see one too many
	return l.LastStart.Add(Duration(margin / l.Rate))
}

// Limited is the refusal of a claim by a limit.
type Limited struct {
	Limit *Limit
	Cause protocol.Cause
	Wait  time.Duration // until a rate or the tokens allow it
}

func (e *Limited) Error() string { return e.Unwrap().Error() }

// Unwrap returns what the caller is told.
func (e *Limited) Unwrap() error {
	how := map[protocol.Cause]string{
		protocol.Paused: "is paused", protocol.RateLimit: "is at the limit of its rate",
		protocol.ConcurrencyLimit: "is at the limit of its concurrency", protocol.GroupLimit: "is at its limit for this task's group",
		protocol.MinuteTokenLimit: "has used its tokens for this minute", protocol.DayTokenLimit: "has used its tokens for this day",
	}
	return refusal.New(refusal.NoSlot, "the capability %s %s, so this task cannot start now; leave it for later", e.Limit.Capability, how[e.Cause]).After(e.Wait)
}

// AlsoStops reports whether the tasks of a queue would be refused as one was. A deeper one may still borrow a place.
func (e *Limited) AlsoStops(q Queue, refused *Head) bool {
	if !slices.Contains(q.Capabilities, e.Limit.Capability) {
		return false
	}
	switch e.Cause {
	case protocol.ConcurrencyLimit:
		return q.Depth <= refused.Depth
	case protocol.GroupLimit:
		return q.Depth <= refused.Depth && q.Group == refused.Group
	default:
		return true
	}
}

// Stops returns nil if the task may be claimed now, to start by a time.
func (l *Limit) Stops(task *Head, now, by Time, waits Waits) *Limited {
	switch group := l.ByGroup[groupKey(task)]; {
	case l.Paused:
		return &Limited{Limit: l, Cause: protocol.Paused}
	case l.TokensAt() > now:
		return l.outOfTokens(now)
	case l.Concurrency > 0 && !l.Running.Admits(task, l.Concurrency, waits), l.Counts() && !l.Running.Admits(task, mostCounted, waits):
		return &Limited{Limit: l, Cause: protocol.ConcurrencyLimit}
	case l.NextStart() > by:
		return &Limited{Limit: l, Cause: protocol.RateLimit, Wait: l.NextStart().Sub(by)}
	case l.PerGroup > 0 && group != nil && !group.Admits(task, l.PerGroup, waits):
		return &Limited{Limit: l, Cause: protocol.GroupLimit}
	}
	return nil
}

// groupKey is short whatever the name. Tasks in no group are a group of their own.
func groupKey(task *Head) string { return protocol.DeriveID("group", task.Group)[:12] }

// Follow brings the count into line with a task's head.
func (l *Limit) Follow(task *Head) {
	key := groupKey(task)
	group := l.ByGroup[key]
	if group == nil {
		group = new(Holdings)
	}
	if task.State == protocol.Claimed && !task.HolderWaits() && l.Counts() {
		l.Running.hold(task)
		group.hold(task)
	} else {
		l.Running.drop(task.ID)
		group.drop(task.ID)
	}
	if delete(l.ByGroup, key); group.Held != "" {
		if l.ByGroup == nil {
			l.ByGroup = map[string]*Holdings{}
		}
		l.ByGroup[key] = group
	}
}

// Eases reports whether a change may let a waiting task start.
func (l *Limit) Eases(before *Limit) bool {
	settings := func(l *Limit) [6]any {
		return [...]any{l.Rate, l.Concurrency, l.PerGroup, l.Paused, l.PerMinute.Tokens, l.PerDay.Tokens}
	}
	claimed := l.Running.Held.Len() > before.Running.Held.Len() || l.LastStart != before.LastStart
	return settings(l) != settings(before) || l.Counts() && !claimed
}

// Show returns the limit as the protocol shows it.
func (l *Limit) Show() protocol.Limit {
	return protocol.Limit{
		Capability: l.Capability, Rate: l.Rate, Concurrency: l.Concurrency, PerGroup: l.PerGroup, Paused: l.Paused, Running: l.Running.Held.Len(),
		TokensPerMinute: l.PerMinute.Tokens, TokensPerDay: l.PerDay.Tokens,
	}
}
