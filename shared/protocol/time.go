package protocol

import (
	"math"
	"time"
)

// Time reads one of the protocol's times, which are Unix seconds.
func Time(seconds float64) time.Time { return time.UnixMicro(int64(math.Round(seconds * 1e6))) }

// CreatedTime is CreatedAt.
func (f *Fact) CreatedTime() time.Time { return Time(f.CreatedAt) }

// StateTime is when the fact entered its state.
func (f *Fact) StateTime() time.Time { return Time(f.StateSince) }

// ClaimedTime is when the latest attempt began. Like those below, it is the zero time if there is none.
func (f *Fact) ClaimedTime() time.Time { return optionalTime(f.ClaimedAt) }

// ResolvedTime is ResolvedAt.
func (f *Fact) ResolvedTime() time.Time { return optionalTime(f.ResolvedAt) }

// ExpiryTime is when a published fact dies, unless it is claimed.
func (f *Fact) ExpiryTime() time.Time { return optionalTime(f.ExpiresAt) }

// LeaseTime is when the claim lapses, unless it is renewed.
func (f *Fact) LeaseTime() time.Time { return optionalTime(f.LeaseExpiresAt) }

func optionalTime(seconds *float64) time.Time {
	if seconds == nil {
		return time.Time{}
	}
	return Time(*seconds)
}
