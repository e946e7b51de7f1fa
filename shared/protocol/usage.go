package protocol

import (
	"cmp"
	"strings"
	"unicode"
)

// MaxUsage bounds each number in an attempt's usage, so that no sum overflows.
const MaxUsage = 1_000_000_000_000

// Usage is what an attempt spent on a model, or a sum of such.
type Usage struct {
	Model        string  `json:"model,omitzero" cbor:"1,keyasint,omitempty"` // of a sum: the latest
	InputTokens  int     `json:"input_tokens"   cbor:"2,keyasint,omitempty"`
	OutputTokens int     `json:"output_tokens"  cbor:"3,keyasint,omitempty"`
	Cost         float64 `json:"cost,omitzero"  cbor:"4,keyasint,omitempty"` // in the currency of the user's prices
}

// Tokens is what budgets and limits count.
func (u Usage) Tokens() int { return u.InputTokens + u.OutputTokens }

// Plus returns the sum of this usage and a later one.
func (u Usage) Plus(later Usage) Usage {
	return Usage{cmp.Or(later.Model, u.Model), u.InputTokens + later.InputTokens, u.OutputTokens + later.OutputTokens, u.Cost + later.Cost}
}

// Bounded returns the nearest usage that the bus takes, so that a server's odd figures cost no result.
func (u Usage) Bounded() Usage {
	model := strings.Join(strings.FieldsFunc(u.Model, unicode.IsControl), " ")
	bounded := Usage{
		Model:       strings.ToValidUTF8(model[:min(len(model), MaxNameBytes)], ""),
		InputTokens: min(max(u.InputTokens, 0), MaxUsage), OutputTokens: min(max(u.OutputTokens, 0), MaxUsage),
	}
	if u.Cost > 0 {
		bounded.Cost = min(u.Cost, MaxUsage)
	}
	return bounded
}

// DailyUsage is one row of GET /usage.
type DailyUsage struct {
	Day        string `json:"day"        cbor:"1,keyasint"`           // in UTC, as 2027-01-31
	Capability string `json:"capability" cbor:"2,keyasint,omitempty"` // the first that the tasks needed
	KeyID      string `json:"key_id"     cbor:"3,keyasint,omitempty"` // that published the tasks
	KeyName    string `json:"key_name"   cbor:"4,keyasint,omitempty"`
	Attempts   int    `json:"attempts"   cbor:"5,keyasint"`
	Usage      Usage  `json:"usage"      cbor:"6,keyasint"`
}

// Budget bounds the tokens of a fact and all below it.
type Budget struct {
	Tokens int `json:"tokens"       cbor:"1,keyasint"`
	Spent  int `json:"spent_tokens" cbor:"2,keyasint,omitempty"`
}
