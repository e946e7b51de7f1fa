package batch

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatIsRead(t *testing.T) {
	csv := func(text string) Source { return CSV(strings.NewReader(text), 0) }
	lines := func(text string) Source { return Lines(strings.NewReader(text)) }
	jsonl := func(text string) Source { return JSONLines(strings.NewReader(text)) }
	for name, c := range map[string]struct {
		source Source
		want   string
	}{
		"lines from Windows":       {lines("\uFEFFone\r\n\r\n two \r\nthree"), `1 "one"; 3 " two "; 4 "three"; `},
		"lines from an old Mac":    {lines("one\rtwo\r"), `line 1: it holds a carriage return`},
		"lines in Latin-1":         {lines("one\ncaf\xe9\n"), `1 "one"; line 2: it is not UTF-8`},
		"objects and strings":      {jsonl(`{"b": 12345678901234567890, "a": 1.50}` + "\n\n" + `"text"`), `1 {"b":12345678901234567890,"a":1.50}; 3 "text"; `},
		"a broken object":          {jsonl("{}\n{\"a\":\n"), `1 {}; line 2: this is not valid JSON`},
		"a list":                   {jsonl(`[{"a":1}]`), `line 1: it must be an object or a string`},
		"a field of several lines": {csv("b,a\n\"x\ny\",007\n3,4\n"), `2 {"b":"x\ny","a":"007"}; 4 {"b":"3","a":"4"}; `},
		"a spreadsheet's export":   {csv("\uFEFFname; \u00A0price;\r\n;;\r\ntea;1,50;\r\n"), `3 {"name":"tea","price":"1,50"}; `},
		"typed with spaces":        {csv("a, b\n1, \"x, y\"\n"), `2 {"a":"1","b":"x, y"}; `},
		"tabs":                     {csv("\"a,b\"\tc\n1\t2\n"), `2 {"a,b":"1","c":"2"}; `},
		"two delimiters":           {csv("a,b;c\n"), `the first row holds both ',' and ';'`},
		"a title above the names":  {csv("Tickets,,\nid,text,who\n"), `line 2: field 2, "text", has no name`},
		"a short row":              {csv("a,b\n1,2\n3\n"), `2 {"a":"1","b":"2"}; line 3: it has 1 fields`},
		"a quote that never ends":  {csv("a,b\n1,\"2\n3,4\n"), `line 2: extraneous or missing "`},
		"a name that comes twice":  {csv("a,a\n"), `line 1: two columns have the name "a"`},
	} {
		var got strings.Builder
		for item, err := range c.source {
			if err != nil {
				got.WriteString(err.Error())
			} else {
				fmt.Fprintf(&got, "%d %s; ", item.Line, item.Input)
			}
		}
		if isWhole := strings.HasSuffix(c.want, "; "); !strings.HasPrefix(got.String(), c.want) || isWhole && got.String() != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", name, &got, c.want)
		}
	}
}
