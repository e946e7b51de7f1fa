// Package jsonio reads and writes JSON as the protocol requires: a payload
// passes through untouched, and a bad request is refused by the field's name.
package jsonio

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/refusal"
)

// AllowInvalidUTF8 admits the escaped lone surrogate that a cut-off emoji
// leaves. Decode refuses invalid bytes itself.
var options = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	jsontext.PreserveRawStrings(true),
	json.Deterministic(true),
)

var decodeOptions = json.JoinOptions(options, json.WithUnmarshalers(json.UnmarshalFunc(wholeNumber)))

// wholeNumber also takes 3.0 for 3, as Python writes a number that has been through a division.
func wholeNumber(text []byte, n *int) error {
	f, err := strconv.ParseFloat(string(text), 64)
	if *n = int(f); string(text) != "null" && (err != nil || float64(*n) != f) {
		return strconv.ErrSyntax
	}
	return nil
}

// Encode returns v as compact JSON. It panics on a type that has no JSON form.
func Encode(v any) []byte { return encode(v, options) }

var leanOptions = json.JoinOptions(options, json.OmitZeroStructFields(true))

// EncodeOmitting is Encode that, if asked to, leaves out each field that is zero.
func EncodeOmitting(zeroes bool, v any) []byte {
	if zeroes {
		return encode(v, leanOptions)
	}
	return Encode(v)
}

func encode(v any, how json.Options) []byte {
	data, err := json.Marshal(v, how)
	if err != nil {
		panic(err)
	}
	return data
}

// Decode reads data into v. Its errors are refusals.
func Decode(data []byte, v any) error { return decode(data, v, decodeOptions) }

// DecodeOwn is a quicker Decode for what a bus has encoded, which needs no allowances.
func DecodeOwn(data []byte, v any) error { return json.Unmarshal(data, v, options) }

func decode(data []byte, v any, how json.Options) error {
	if !utf8.Valid(data) {
		return refusal.New(refusal.NotJSON, "the JSON is not UTF-8; save or send it as UTF-8")
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	err := json.Unmarshal(data, v, how)
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[tooLong](err); ok {
		return refusal.New(refusal.Invalid, "%.300s has too many items; the limit is %d", fieldName(list.place), list.limit)
	}
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok && jsontext.Value(data).IsValid(options) {
		return refusal.New(refusal.Invalid, "%.300s must be %s", fieldName(mismatch.JSONPointer), describe(mismatch.GoType))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return refusal.New(refusal.NotJSON, "this is not valid JSON: %.200v at byte %d", syntax.Err, syntax.ByteOffset)
	}
	return refusal.New(refusal.NotJSON, "this is not valid JSON; send one JSON object")
}

func fieldName(pointer jsontext.Pointer) string {
	if pointer == "" {
		return "the JSON"
	}
	return strings.ReplaceAll(string(pointer[1:]), "/", ".")
}

func describe(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number in its range"
	case reflect.Float64:
		return "a number in its range"
	case reflect.Slice, reflect.Array:
		return "an array"
	default:
		return "an object"
	}
}
