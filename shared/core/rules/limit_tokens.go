package rules

import (
	"time"

	"factbus/shared/protocol"
)

// Allowance is so many tokens in each minute or each day of the clock, in UTC. Tokens are known only when an attempt
// ends, so a period can be overdrawn. The excess is carried into the next, which keeps the average within the limit.
type Allowance struct {
	Tokens int `cbor:"1,keyasint" json:"tokens"`
	Used   int `cbor:"2,keyasint,omitempty" json:"used,omitzero"`
	// Period is the number of the one that Used stands for.
	Period int `cbor:"3,keyasint,omitempty" json:"period,omitzero"`
}

const (
	minute = Time(time.Minute / time.Microsecond)
	day    = 24 * 60 * minute
)

// advance takes off what the periods that have passed allowed.
func (a *Allowance) advance(length, now Time) {
	if passed := int(now/length) - a.Period; a.Tokens == 0 || passed > a.Used/a.Tokens {
		a.Used = 0
	} else {
		a.Used -= max(passed, 0) * a.Tokens
	}
	a.Period = max(a.Period, int(now/length))
}

func (a *Allowance) set(tokens *int, length, now Time) {
	a.advance(length, now)
	if a.Tokens = orDefault(tokens, a.Tokens); a.Tokens == 0 {
		*a = Allowance{}
	}
}

func (a *Allowance) spend(tokens int, length, now Time) {
	if a.Tokens > 0 {
		a.advance(length, now)
		a.Used += tokens
	}
}

// freeAt is the start of the first period that has tokens left, or zero if that is the one in which it was last used.
func (a *Allowance) freeAt(length Time) Time {
	const longest = 1_000_000 // periods, so that no figure overflows the time
	if a.Tokens == 0 || a.Used < a.Tokens {
		return 0
	}
	return Time(a.Period+min(a.Used/a.Tokens, longest)) * length
}

// Spend counts an attempt's tokens, and reports whether the limit has a use for them.
func (l *Limit) Spend(tokens int, now Time) bool {
	l.PerMinute.spend(tokens, minute, now)
	l.PerDay.spend(tokens, day, now)
	return tokens > 0 && l.countsTokens()
}

func (l *Limit) countsTokens() bool { return l.PerMinute.Tokens > 0 || l.PerDay.Tokens > 0 }

// TokensAt is the earliest that the tokens let another task start.
func (l *Limit) TokensAt() Time { return max(l.PerMinute.freeAt(minute), l.PerDay.freeAt(day)) }

func (l *Limit) outOfTokens(now Time) *Limited {
	limited := &Limited{Limit: l, Cause: protocol.MinuteTokenLimit, Wait: l.TokensAt().Sub(now)}
	if l.PerDay.freeAt(day) == l.TokensAt() {
		limited.Cause = protocol.DayTokenLimit
	}
	return limited
}
