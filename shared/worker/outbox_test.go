package worker

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"factbus/shared/protocol"
)

func (o *outbox) takeAll(t *testing.T) (text string, lines []string) {
	var all strings.Builder
	for len(o.chunks) > 0 {
		size := 0
		for _, c := range o.take() {
			if size += c.Size(); size > protocol.MaxAppendBytes || !utf8.ValidString(c.Text) {
				t.Fatalf("a renewal of %d bytes, with %.20q", size, c.Text)
			}
			if all.WriteString(c.Text); c.Progress != "" {
				lines = append(lines, c.Progress)
			}
		}
	}
	return all.String(), lines
}

func TestAnOutboxCutsTextBetweenCharactersAndStopsAtOtherBytes(t *testing.T) {
	want := strings.Repeat("答案a", 20_000)
	for _, size := range []int{1000, len(want)} {
		o, got := outbox{streams: true}, ""
		for rest := want; rest != ""; rest = rest[min(size, len(rest)):] {
			o.addText([]byte(rest[:min(size, len(rest))]))
			text, _ := o.takeAll(t)
			got += text
		}
		o.addText([]byte("\xff"))
		o.addText([]byte("more"))
		if text, _ := o.takeAll(t); got+text != want {
			t.Errorf("in writes of %d, %d bytes came of %d", size, len(got+text), len(want))
		}
	}
}

func TestAnOutboxIsBounded(t *testing.T) {
	o := outbox{streams: true}
	o.addText(make([]byte, 2*protocol.MaxStreamBytes))
	if o.bytes <= protocol.MaxStreamBytes || o.bytes > protocol.MaxStreamBytes+protocol.MaxAppendBytes {
		t.Errorf("it holds %d bytes, and should hold just enough to fill the stream", o.bytes)
	}
	o.takeAll(t)
	for i := range 1000 {
		o.addLine(fmt.Sprint("line ", i))
	}
	_, lines := o.takeAll(t)
	if lines[0] != fmt.Sprintf("[%d lines left out]", 1001-len(lines)) || lines[len(lines)-1] != "line 999" || len(strings.Join(lines, "\n")) > protocol.MaxProgressBytes {
		t.Errorf("got %q", lines)
	}
}
