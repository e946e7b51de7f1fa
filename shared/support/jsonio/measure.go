package jsonio

// Measure counts the members and items in valid JSON, and finds how deep it nests. It allocates nothing.
func Measure(valid []byte) (values, depth int) {
	for i, level := 0, 0; i < len(valid); i++ {
		switch valid[i] {
		case '"':
			i += StringSize(valid[i:]) - 1
		case '{', '[':
			level++
			depth = max(depth, level)
		case '}', ']':
			level--
			values++ // the last one has no comma
		case ',':
			values++
		}
	}
	return values, depth
}
