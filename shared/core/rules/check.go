package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// firstFault returns the first refusal of several checks, each of which names its field. All of them have run.
func firstFault(faults ...error) error { return cmp.Or(faults...) }

func invalid(format string, args ...any) error { return refusal.New(refusal.Invalid, format, args...) }

// CheckName checks a required name, type or key.
func CheckName(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return invalid("%s is required", field)
	}
	return checkWord(field, text)
}

func checkWord(field, text string) error {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return invalid("%s must be text without control characters", field)
	}
	return checkLength(field, text, protocol.MaxNameBytes)
}

func checkLength(field, text string, limit int) error {
	if len(text) > limit {
		return invalid("%s is %d bytes long; the limit is %d", field, len(text), limit)
	}
	return nil
}

func checkCount(field string, count, limit int) error {
	if count > limit {
		return invalid("%s has %d items; the limit is %d", field, count, limit)
	}
	return nil
}

func checkWords(field string, words []string) error {
	if err := checkCount(field, len(words), protocol.MaxListItems); err != nil {
		return err
	}
	for _, word := range words {
		if err := checkWord(field, word); err != nil {
			return err
		}
	}
	return nil
}

func checkRange[N int | float64](field string, n *N, low, high N) error {
	if n != nil && (cmp.Less(*n, low) || *n > high) { // to cmp, NaN is less than any number
		return invalid("%s must be from %v to %v, not %v", field, low, high, *n)
	}
	return nil
}

func checkAtLeast[N int | float64](field string, n *N, low N) error {
	if n != nil && *n < low {
		return invalid("%s must be at least %v, not %v", field, low, *n)
	}
	return nil
}

func checkChoice[S ~string](field string, choices []S, values ...S) error {
	for _, value := range values {
		if !slices.Contains(choices, value) {
			return invalid("%s must be one of %s, not %.40q", field, strings.Trim(fmt.Sprintf("%q", choices), "[]"), value)
		}
	}
	return checkCount(field, len(values), protocol.MaxListItems)
}

// orDefault returns what a pointer holds, or the default if it is unset.
func orDefault[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}

// cut shortens text to a size without splitting a character.
func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "")
}
