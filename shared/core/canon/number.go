package canon

import (
	"bytes"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// parse rounds a literal as both languages do; one out of range becomes an infinity.
func parse(literal []byte) float64 {
	f, _ := strconv.ParseFloat(string(literal), 64)
	return f
}

func isInteger(literal []byte) bool { return !bytes.ContainsAny(literal, ".eE") }

func appendJavaScriptNumber(dst, literal []byte) []byte {
	switch f := parse(literal); {
	case math.IsInf(f, 0):
		return append(dst, "null"...)
	case f == 0:
		return append(dst, '0')
	default:
		return jsontext.AppendFloat(dst, f, 64)
	}
}

func appendExactNumber(dst, literal []byte) []byte {
	if isInteger(literal) {
		return append(dst, literal...)
	}
	return appendJavaScriptNumber(dst, literal)
}

// appendPythonNumber keeps an integer whole, and writes a float as repr does.
func appendPythonNumber(dst, literal []byte) []byte {
	if isInteger(literal) {
		return append(dst, literal...)
	}
	f := parse(literal)
	if size := math.Abs(f); size != 0 && (size < 1e-4 || size >= 1e16) {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	dst = strconv.AppendFloat(dst, f, 'f', -1, 64)
	if f == math.Trunc(f) {
		dst = append(dst, ".0"...)
	}
	return dst
}
