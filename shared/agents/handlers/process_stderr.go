package handlers

import (
	"bytes"
	"unicode/utf8"

	"factbus/shared/protocol"
)

// tail keeps the end of a stream, short enough to fit a fact's last_error, and tells of each line.
type tail struct {
	data []byte
	line func(string)
	open []byte // the line that has not ended
}

func (t *tail) Write(p []byte) (int, error) {
	const most = protocol.MaxTextBytes * 3 / 4
	t.data = append(t.data, p...)
	t.data = t.data[max(0, len(t.data)-most):]
	for _, b := range p {
		isEnd := b == '\n' || b == '\r'
		if isEnd || len(t.open) >= most && utf8.RuneStart(b) || len(t.open) >= most+utf8.UTFMax { // a long line goes in parts
			t.endLine()
		}
		if !isEnd {
			t.open = append(t.open, b)
		}
	}
	return len(p), nil
}

func (t *tail) endLine() {
	if line := bytes.TrimSpace(t.open); len(line) > 0 {
		t.line(string(line))
	}
	t.open = t.open[:0]
}
