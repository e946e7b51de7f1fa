package canon

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The characters that have a short escape, and the letter of each.
const (
	escaped = "\"\\\b\f\n\r\t"
	letters = `"\bfnrt`
)

// appendString rewrites a quoted string with only the escapes that JSON requires.
func appendString(dst, quoted []byte) []byte {
	return appendUnescaped(dst, quoted, func(dst []byte, r rune) []byte {
		if i := strings.IndexRune(escaped, r); i >= 0 {
			return append(dst, '\\', letters[i])
		}
		if r < ' ' || utf16.IsSurrogate(r) {
			return fmt.Appendf(dst, `\u%04x`, r)
		}
		return utf8.AppendRune(dst, r)
	})
}

// unquote returns a key's text. A lone surrogate gets the three bytes that UTF-8 would give it, and so keeps its order.
func unquote(quoted []byte) string {
	text := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(text, '\\') < 0 {
		return string(text)
	}
	return string(appendUnescaped(nil, text, func(dst []byte, r rune) []byte {
		if utf16.IsSurrogate(r) {
			return append(dst, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		}
		return utf8.AppendRune(dst, r)
	}))
}

// appendUnescaped copies src, and has write append what each escape stands for.
func appendUnescaped(dst, src []byte, write func([]byte, rune) []byte) []byte {
	for {
		at := bytes.IndexByte(src, '\\')
		if at < 0 {
			return append(dst, src...)
		}
		r, size := readEscape(src[at:])
		dst, src = write(append(dst, src[:at]...), r), src[at+size:]
	}
}

func readEscape(src []byte) (r rune, size int) {
	switch letter := src[1]; letter {
	case '/':
		return '/', 2
	case 'u':
		r = readHex(src[2:6])
		if bytes.HasPrefix(src[6:], []byte(`\u`)) && utf16.IsSurrogate(r) {
			if pair := utf16.DecodeRune(r, readHex(src[8:12])); pair != utf8.RuneError {
				return pair, 12
			}
		}
		return r, 6
	default:
		return rune(escaped[strings.IndexByte(letters, letter)]), 2
	}
}

func readHex(digits []byte) rune {
	unit, _ := strconv.ParseUint(string(digits), 16, 16)
	return rune(unit)
}

var compareCodePoints = strings.Compare

// compareUTF16 orders texts as JavaScript does. That differs from the order of
// their bytes only from U+D800 on, whose first byte is 0xED.
func compareUTF16(a, b string) int {
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	if same == len(a) || same == len(b) || a[same] < 0xED || b[same] < 0xED {
		return strings.Compare(a, b)
	}
	return cmp.Or(cmp.Compare(firstUnit(a[same:]), firstUnit(b[same:])), strings.Compare(a, b))
}

// firstUnit is the UTF-16 unit that a text starts with, when its first character takes three or four bytes.
func firstUnit(text string) rune {
	if r, size := utf8.DecodeRuneInString(text); size == 4 {
		high, _ := utf16.EncodeRune(r)
		return high
	}
	return rune(text[0]&0x0F)<<12 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F)
}

// SortStrings sorts JSON strings, each with its quotes, as the style sorts keys.
func (s Style) SortStrings(quoted [][]byte) {
	slices.SortFunc(quoted, func(a, b []byte) int { return s.compareKeys(unquote(a), unquote(b)) })
}
