package canon_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/core/canon"
	"factbus/shared/support/jsonio"
	"factbus/tests/harness/costcheck"
)

var examples = []struct{ sent, javaScript, python string }{
	{`{"b":[1,{"d":null,"c":true}],"a":{}}`, `{"a":{},"b":[1,{"c":true,"d":null}]}`, `{"a": {}, "b": [1, {"c": true, "d": null}]}`},
	{`{"a":1,"b":2,"a":3}`, `{"a":3,"b":2}`, `{"a": 3, "b": 2}`},
	{`[1.0,1E2,-0.0,0.00001,1e16,1e21,1e-7]`, `[1,100,0,0.00001,10000000000000000,1e+21,1e-7]`, `[1.0, 100.0, -0.0, 1e-05, 1e+16, 1e+21, 1e-07]`},
	{`[12345678901234567890]`, `[12345678901234567000]`, `[12345678901234567890]`},
	{`["\u540d\/\u0001\u000A\"\\\ud83e\udd9e<"]`, `["名/\u0001\n\"\\🦞<"]`, `["名/\u0001\n\"\\🦞<"]`},
	{`{"～":1,"🦞":2}`, `{"🦞":2,"～":1}`, `{"～": 1, "🦞": 2}`},
	// Python cannot encode a lone surrogate, so only JavaScript's form of these is ever hashed.
	{`{"\uDC00":"cut \uD83E","🦞":"\ud83e\u0041","\ud800":0}`, `{"\ud800":0,"🦞":"\ud83eA","\udc00":"cut \ud83e"}`, ""},
	{`[1e999]`, `[null]`, ""},
}

func TestStyles(t *testing.T) {
	for _, e := range examples {
		if got := canon.JavaScript.Append(nil, []byte(e.sent)); string(got) != e.javaScript {
			t.Errorf("JavaScript writes %s as %s, not %s", e.sent, e.javaScript, got)
		}
		if got := canon.Python.Append(nil, []byte(e.sent)); e.python != "" && string(got) != e.python {
			t.Errorf("Python writes %s as %s, not %s", e.sent, e.python, got)
		}
	}
}

func FuzzAppend(f *testing.F) {
	for _, e := range examples {
		f.Add([]byte(e.sent))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var value jsontext.Value
		if jsonio.Decode(data, &value) != nil {
			return
		}
		compact, _ := jsonio.Compact(value)
		got := canon.JavaScript.Append(nil, compact)
		if again := canon.JavaScript.Append(nil, got); !json.Valid(got) || !bytes.Equal(again, got) {
			t.Fatalf("%s became %s, and then %s", data, got, again)
		}
		costcheck.Check(t, len(data), func() { canon.Python.Append(nil, compact) })
		// Where RFC 8785 has a form, a library's must be the same.
		if json.Unmarshal(value, new(any)) == nil && value.Canonicalize() == nil && !bytes.Equal(value, got) {
			t.Errorf("%s became %s, want %s", data, got, value)
		}
	})
}
