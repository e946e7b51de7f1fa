package glob_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"factbus/shared/core/glob"
	"factbus/tests/harness/costcheck"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern    string
		fits, nots []string
	}{
		{"code.*.needed", []string{"code.a.needed", "code.a.b/c.needed", "code..needed"}, []string{"code.needed", "Code.a.needed", "code.a.needed2"}},
		{"", []string{""}, []string{"a"}},
		{"**", []string{"", "a"}, nil},
		{"a?c", []string{"abc", "a名c", "a🦞c"}, []string{"ac", "abbc"}},
		{"[a-c][!a]", []string{"bb", "c名"}, []string{"ba", "db", "b"}},
		{"[]a]", []string{"]", "a"}, []string{"[]a]"}},
		{"[!]]", []string{"a"}, []string{"]"}},
		{"[a-]", []string{"a", "-"}, []string{"b"}},
		{"[^a]", []string{"^", "a"}, []string{"b"}},
		{"[c-a]", nil, []string{"a", "b", "c", "-"}},
		{"[a", []string{"[a"}, []string{"a"}},
		{"[!]", []string{"[!]"}, []string{"a"}},
		{`a\*`, []string{`a\b`}, []string{"a*"}},
		{"{a,b}", []string{"{a,b}"}, []string{"a"}},
	} {
		for want, texts := range map[bool][]string{true: c.fits, false: c.nots} {
			for _, text := range texts {
				if glob.Match(c.pattern, text) != want {
					t.Errorf("Match(%q, %q) is not %v", c.pattern, text, want)
				}
			}
		}
	}
}

// A matcher that retried every star would need some 10^22 steps here, and even a quadratic one 10^12.
func TestStarsDoNotMultiplyTheTime(t *testing.T) {
	if glob.Match("*a*a*a*a*b", strings.Repeat("a", 1<<20)) {
		t.Error("it matched")
	}
}

// backtrack is the plain definition of stars and question marks.
func backtrack(pattern, text []rune) bool {
	switch {
	case len(pattern) == 0:
		return len(text) == 0
	case pattern[0] == '*':
		return backtrack(pattern[1:], text) || len(text) > 0 && backtrack(pattern, text[1:])
	}
	return len(text) > 0 && (pattern[0] == '?' || pattern[0] == text[0]) && backtrack(pattern[1:], text[1:])
}

// quote returns the pattern that matches only this text.
var quote = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace

func FuzzMatch(f *testing.F) {
	f.Add("*a*b?", "xaab名")
	f.Add("a[!b-d]*[", "ae[")
	f.Add("*ab*ab", "aabab")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		var matched bool
		costcheck.Check(t, len(pattern)+len(text), func() { matched = glob.Match(pattern, text) })
		if !utf8.ValidString(pattern) || !utf8.ValidString(text) {
			return // the bus refuses these, so they need only not crash
		}
		if matched && !strings.HasPrefix(text, glob.Prefix(pattern)) {
			t.Errorf("%q matched without the prefix of %q", text, pattern)
		}
		if !glob.Match(quote(text), text) {
			t.Errorf("%q does not match itself quoted", text)
		}
		if len(pattern)+len(text) < 24 && !strings.Contains(pattern, "[") && matched != backtrack([]rune(pattern), []rune(text)) {
			t.Errorf("Match(%q, %q) = %v", pattern, text, matched)
		}
	})
}
