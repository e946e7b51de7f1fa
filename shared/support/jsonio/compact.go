package jsonio

import "bytes"

// Compact returns valid JSON without the space between its tokens, and how deep it nests.
// All else stays as it was sent: key order, numbers and escapes.
func Compact(valid []byte) (compact []byte, depth int) {
	compact = make([]byte, 0, len(valid))
	for level := 0; len(valid) > 0; {
		size := 1
		switch valid[0] {
		case ' ', '\t', '\r', '\n':
			valid = valid[1:]
			continue
		case '"':
			size = StringSize(valid)
		case '{', '[':
			level++
			depth = max(depth, level)
		case '}', ']':
			level--
		}
		compact, valid = append(compact, valid[:size]...), valid[size:]
	}
	return compact, depth
}

// StringSize is the length, with its quotes, of the string that valid JSON starts with.
func StringSize(valid []byte) int {
	for end := 1; ; end++ {
		end += bytes.IndexByte(valid[end:], '"')
		backslashes := end - len(bytes.TrimRight(valid[:end], `\`))
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}
