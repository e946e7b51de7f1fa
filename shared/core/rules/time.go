package rules

import "time"

// Time is Unix time in microseconds. The zero value means never.
type Time int64

// At converts a time.Time.
func At(t time.Time) Time { return Time(t.UnixMicro()) }

// Add returns t moved by d.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Microseconds()) }

// Sub returns how long t is after earlier.
func (t Time) Sub(earlier Time) time.Duration { return time.Duration(t-earlier) * time.Microsecond }

// Seconds is t as the protocol shows it.
func (t Time) Seconds() float64 { return float64(t) / 1e6 }

// Duration converts a client's seconds. A century stands for anything longer, which would overflow.
func Duration(seconds float64) time.Duration {
	const century = 100 * 365 * 24 * 3600
	return time.Duration(min(seconds, century) * float64(time.Second))
}

// Earliest returns the first of two times, either of which may be never.
func Earliest(a, b Time) Time {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
