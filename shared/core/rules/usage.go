package rules

import (
	"slices"
	"time"

	"factbus/shared/protocol"
)

// CheckUsage validates what an attempt reports.
func CheckUsage(u protocol.Usage) error {
	return firstFault(
		checkWord("usage.model", u.Model),
		checkRange("usage.input_tokens", &u.InputTokens, 0, protocol.MaxUsage),
		checkRange("usage.output_tokens", &u.OutputTokens, 0, protocol.MaxUsage),
		checkRange("usage.cost", &u.Cost, 0, protocol.MaxUsage),
	)
}

// CountUsage notes the usage of an attempt, in the head and in place among the past attempts. It reports false unless
// the attempt was the claw's and has none yet. The claim may be over, since its tokens were spent all the same.
func (h *Head) CountUsage(hold protocol.Hold, past Attempts) bool {
	number := orDefault(hold.Attempt, h.Attempt)
	claw, counted := h.Holder, h.LastUsage
	ended := slices.IndexFunc(past, func(a protocol.Attempt) bool { return a.Number == number })
	if ended >= 0 {
		claw, counted = past[ended].ClawID, past[ended].Usage
	}
	if number == 0 || ended < 0 && number != h.Attempt || claw != hold.ClawID || counted != (protocol.Usage{}) {
		return false
	}
	if ended >= 0 {
		past[ended].Usage = hold.Usage
	}
	if number == h.Attempt {
		h.LastUsage = hold.Usage
	}
	h.Usage = h.Usage.Plus(hold.Usage)
	h.Version++
	return true
}

// DailyUsage is one attempt's usage as a row of the daily sums.
func (f Fact) DailyUsage(u protocol.Usage, now Time) protocol.DailyUsage {
	row := protocol.DailyUsage{Day: now.Day(), KeyID: f.KeyID, KeyName: f.KeyName, Attempts: 1, Usage: u}
	if len(f.Needs) > 0 {
		row.Capability = f.Needs[0]
	}
	return row
}

// Day is the date in UTC.
func (t Time) Day() string { return time.UnixMicro(int64(t)).UTC().Format(time.DateOnly) }

// FirstDay returns the first of so many days up to today.
func FirstDay(days *int, now Time) (string, error) {
	const usual, most = 30, 3660
	return now.Add(-time.Duration(orDefault(days, usual)-1) * 24 * time.Hour).Day(), checkRange("days", days, 1, most)
}
