// Package canon writes JSON with sorted keys, byte for byte as a client does before it hashes a fact.
// No library serves: RFC 8785 forbids the lone surrogate that JavaScript keeps, and Python's form is its own.
package canon

import (
	"bytes"
	"slices"

	"factbus/shared/support/jsonio"
)

// Style is one way to write canonical JSON.
type Style struct {
	comma, colon string
	compareKeys  func(a, b string) int
	appendNumber func(dst, literal []byte) []byte
}

var (
	// JavaScript is RFC 8785, with a lone surrogate kept as an escape.
	JavaScript = Style{",", ":", compareUTF16, appendJavaScriptNumber}
	// Python is json.dumps(sort_keys=True, ensure_ascii=False).
	Python = Style{", ", ": ", compareCodePoints, appendPythonNumber}
	// Exact is JavaScript, but keeps apart integers that a float64 would round together.
	Exact = Style{",", ":", compareUTF16, appendExactNumber}
)

// Append writes the canonical form of valid, compact JSON to dst.
func (s Style) Append(dst, compact []byte) []byte {
	dst, _ = s.appendValue(slices.Grow(dst, len(compact)), compact)
	return dst
}

func (s Style) appendValue(dst, src []byte) (out, rest []byte) {
	switch src[0] {
	case '{':
		return s.appendObject(dst, src)
	case '[':
		return s.appendArray(dst, src)
	case '"':
		size := jsonio.StringSize(src)
		return appendString(dst, src[:size]), src[size:]
	}
	size := bytes.IndexAny(src, ",]}")
	if size < 0 {
		size = len(src)
	}
	if first := src[0]; first == 't' || first == 'f' || first == 'n' {
		return append(dst, src[:size]...), src[size:]
	}
	return s.appendNumber(dst, src[:size]), src[size:]
}

func (s Style) appendArray(dst, src []byte) (out, rest []byte) {
	dst, src = append(dst, '['), src[1:]
	for src[0] != ']' {
		if src[0] == ',' {
			dst, src = append(dst, s.comma...), src[1:]
		}
		dst, src = s.appendValue(dst, src)
	}
	return append(dst, ']'), src[1:]
}

// A member is one key and value, by its place in the output.
type member struct {
	key        string
	start, end int
}

func (s Style) appendObject(dst, src []byte) (out, rest []byte) {
	members := make([]member, 0, 16)
	dst, src = append(dst, '{'), src[1:]
	sorted := true
	for src[0] != '}' {
		if src[0] == ',' {
			dst, src = append(dst, s.comma...), src[1:]
		}
		size := jsonio.StringSize(src)
		next := member{key: unquote(src[:size]), start: len(dst)}
		dst = append(appendString(dst, src[:size]), s.colon...)
		dst, src = s.appendValue(dst, src[size+1:])
		next.end = len(dst)
		sorted = sorted && (len(members) == 0 || s.compareKeys(members[len(members)-1].key, next.key) < 0)
		members = append(members, next)
	}
	if !sorted {
		dst = s.reorder(dst, members)
	}
	return append(dst, '}'), src[1:]
}

// reorder sorts the members at the end of dst. Of equal keys the last stays, as in both languages.
func (s Style) reorder(dst []byte, members []member) []byte {
	base := members[0].start
	unsorted := bytes.Clone(dst[base:])
	slices.SortFunc(members, func(a, b member) int {
		if order := s.compareKeys(a.key, b.key); order != 0 {
			return order
		}
		return b.start - a.start
	})
	dst = dst[:base]
	for i, m := range slices.CompactFunc(members, func(a, b member) bool { return a.key == b.key }) {
		if i > 0 {
			dst = append(dst, s.comma...)
		}
		dst = append(dst, unsorted[m.start-base:m.end-base]...)
	}
	return dst
}
