package main

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

const noLimit = "none"

var rateUnits = []struct {
	seconds float64
	names   []string
}{
	{1, []string{"s", "sec", "second"}},
	{60, []string{"m", "min", "minute"}},
	{3600, []string{"h", "hr", "hour"}},
	{86_400, []string{"d", "day"}},
}

// parseRate returns starts a second. It wants a unit, since providers state their limits by the second and by the minute.
func parseRate(text string) (float64, error) {
	if n, err := parseCount(text); err == nil && n == 0 {
		return 0, nil
	}
	count, name, _ := strings.Cut(strings.ToLower(text), "/")
	n, err := strconv.ParseFloat(strings.TrimSpace(count), 64)
	for _, unit := range rateUnits {
		if err == nil && n >= 0 && !math.IsInf(n, 0) && slices.Contains(unit.names, strings.TrimSpace(name)) {
			return n / unit.seconds, nil
		}
	}
	return 0, errors.New("write a rate as 5/s, 300/m, 1000/h or 5000/d, or none")
}

// formatRate takes the shortest unit that gives a whole number.
func formatRate(perSecond float64) (text string) {
	if perSecond == 0 {
		return noLimit
	}
	for _, unit := range rateUnits {
		count := strconv.FormatFloat(perSecond*unit.seconds, 'f', -1, 32) // 32 bits hide the error of the division
		if text = count + "/" + unit.names[0]; !strings.Contains(count, ".") {
			break
		}
	}
	return text
}

func parseCount(text string) (int, error) {
	if strings.EqualFold(text, noLimit) {
		return 0, nil
	}
	if n, err := strconv.Atoi(text); err == nil && n >= 0 {
		return n, nil
	}
	return 0, errors.New("write a whole number, or none")
}

func formatCount(n int) string {
	if n == 0 {
		return noLimit
	}
	return strconv.Itoa(n)
}
