// Package glob matches text as Python's fnmatch.fnmatchcase does: * crosses
// dots and slashes, ? is one character, and [a-c] and [!a] are sets.
package glob

import (
	"strings"
	"unicode/utf8"
)

// Match reports whether the whole text fits the pattern.
// Only the latest star is ever retried, so stars do not multiply the time.
func Match(pattern, text string) bool {
	var afterStar, starText string
	starred := false
	for text != "" {
		if strings.HasPrefix(pattern, "*") {
			pattern = pattern[1:]
			afterStar, starText, starred = pattern, text, true
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		if rest, ok := matchOne(pattern, r); ok {
			pattern, text = rest, text[size:]
			continue
		}
		if !starred {
			return false
		}
		_, size = utf8.DecodeRuneInString(starText)
		starText = starText[size:]
		pattern, text = afterStar, starText
	}
	return strings.Trim(pattern, "*") == ""
}

// MatchAny reports whether the text fits one of the patterns.
func MatchAny(patterns []string, text string) bool {
	for _, pattern := range patterns {
		if Match(pattern, text) {
			return true
		}
	}
	return false
}

// Prefix is the plain text that every match starts with. It is the whole pattern if that has no wildcard.
func Prefix(pattern string) string {
	if at := strings.IndexAny(pattern, "*?["); at >= 0 {
		return pattern[:at]
	}
	return pattern
}

func matchOne(pattern string, r rune) (rest string, ok bool) {
	if pattern == "" {
		return "", false
	}
	first, size := utf8.DecodeRuneInString(pattern)
	if first == '[' {
		if rest, in, closed := matchSet(pattern[1:], r); closed {
			return rest, in
		}
	}
	return pattern[size:], first == '?' || first == r
}

// matchSet reads a set from after its bracket. A bracket that never closes is a plain character.
func matchSet(pattern string, r rune) (rest string, in, closed bool) {
	pattern, negated := strings.CutPrefix(pattern, "!")
	if pattern == "" {
		return "", false, false
	}
	end := strings.IndexByte(pattern[1:], ']') + 1 // a ] that comes first is a member
	if end == 0 {
		return "", false, false
	}
	for set := pattern[:end]; set != ""; {
		low, size := utf8.DecodeRuneInString(set)
		high := low
		if set = set[size:]; len(set) > 1 && set[0] == '-' {
			high, size = utf8.DecodeRuneInString(set[1:])
			set = set[1+size:]
		}
		in = in || low <= r && r <= high
	}
	return pattern[end+1:], in != negated, true
}
