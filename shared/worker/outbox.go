package worker

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// An outbox holds what a handler has told, until a renewal takes it. It never makes the handler wait, and is bounded by the bus's limits.
type outbox struct {
	streams bool // the task has a stream, which the bus has not yet been sent enough to fill
	chunks  []protocol.Chunk
	bytes   int // of chunks
	total   int // of all that it has held

	partial []byte // the start of a character
	binary  bool   // the answer is no text, so the rest of it comes only as the result
	leftOut int    // lines of progress
}

func (o *outbox) addText(p []byte) {
	if !o.streams || o.binary || o.isFull() {
		return
	}
	text := slices.Concat(o.partial, p)
	whole := 0
	for whole < len(text) && utf8.FullRune(text[whole:]) {
		r, size := utf8.DecodeRune(text[whole:])
		if o.binary = r == utf8.RuneError && size == 1; o.binary {
			return
		}
		whole += size
	}
	const most = protocol.MaxAppendBytes / 8
	for rest := text[:whole]; len(rest) > 0 && !o.isFull(); {
		end := min(len(rest), most)
		for end < len(rest) && !utf8.RuneStart(rest[end]) {
			end--
		}
		if last := len(o.chunks) - 1; last >= 0 && o.chunks[last].Text != "" && len(o.chunks[last].Text)+end <= most {
			o.chunks[last].Text += string(rest[:end])
			o.count(end)
		} else {
			o.add(protocol.Chunk{Text: string(rest[:end])})
		}
		rest = rest[end:]
	}
	o.partial = slices.Clone(text[whole:])
}

func (o *outbox) addLine(line string) {
	if line = strings.ToValidUTF8(payload.Shorten(protocol.MaxTextBytes, line), "\uFFFD"); line == "" || o.streams && o.isFull() {
		return
	}
	o.add(protocol.Chunk{Progress: line})
	// Without a stream, only the latest lines that fit one event are kept.
	for !o.streams && o.bytes > protocol.MaxProgressBytes && len(o.chunks) > 1 {
		o.bytes, o.chunks, o.leftOut = o.bytes-o.chunks[0].Size(), o.chunks[1:], o.leftOut+1
	}
}

func (o *outbox) add(c protocol.Chunk) {
	o.chunks = append(o.chunks, c)
	o.count(c.Size())
}

func (o *outbox) count(bytes int) { o.bytes, o.total = o.bytes+bytes, o.total+bytes }

// isFull reports whether the bus will have cut the stream, once it has all that is here.
func (o *outbox) isFull() bool { return o.total > protocol.MaxStreamBytes }

// take removes as many chunks as one renewal holds.
func (o *outbox) take() (taken []protocol.Chunk) {
	if o.leftOut > 0 {
		taken, o.leftOut = append(taken, protocol.Chunk{Progress: fmt.Sprintf("[%d lines left out]", o.leftOut)}), 0
	}
	for room := protocol.MaxAppendBytes - 64; len(o.chunks) > 0 && o.chunks[0].Size() <= room; {
		size := o.chunks[0].Size()
		taken, o.chunks, o.bytes, room = append(taken, o.chunks[0]), o.chunks[1:], o.bytes-size, room-size
	}
	if len(o.chunks) == 0 && o.isFull() {
		o.streams = false
	}
	return taken
}
