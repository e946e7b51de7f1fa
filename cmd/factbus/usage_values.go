package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"factbus/shared/protocol"
)

// parseTokens takes 50000, 50k or 1.5M, and none for 0.
func parseTokens(text string) (int, error) {
	if n, err := parseCount(text); err == nil {
		return n, nil
	}
	for suffix, size := range map[string]float64{"k": 1e3, "m": 1e6} {
		if number, ok := strings.CutSuffix(strings.ToLower(text), suffix); ok {
			if n, err := strconv.ParseFloat(number, 64); err == nil && n*size >= 1 && n*size <= protocol.MaxUsage {
				return int(math.Round(n * size)), nil
			}
		}
	}
	return 0, errors.New("write a number of tokens, such as 50000, 50k or 1.5M")
}

func addBudgetFlag(flags *pflag.FlagSet, tokens *int) {
	flags.Func("budget", "start nothing more once it and all below it have used so many `tokens`, such as 50k", func(text string) (err error) {
		if *tokens, err = parseTokens(text); err == nil && *tokens == 0 { // to the bus, 0 is no budget
			return errors.New("a budget is at least 1 token; for none, leave the flag out")
		}
		return err
	})
}

// formatCost keeps a small cost from looking like none.
func formatCost(cost float64) string {
	switch {
	case cost == 0:
		return ""
	case cost < 0.01:
		return strconv.FormatFloat(cost, 'f', 6, 64)
	}
	return strconv.FormatFloat(cost, 'f', 4, 64)
}

// describeUsage returns "" for none, as does describeBudget.
func describeUsage(u protocol.Usage) string {
	if u.Tokens() == 0 && u.Cost == 0 {
		return ""
	}
	text := fmt.Sprintf("%d tokens (%d in, %d out)", u.Tokens(), u.InputTokens, u.OutputTokens)
	if u.Cost > 0 {
		text += ", cost " + formatCost(u.Cost)
	}
	return text
}

func describeBudget(b protocol.Budget) string {
	if b.Tokens == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d tokens spent", b.Spent, b.Tokens)
}
