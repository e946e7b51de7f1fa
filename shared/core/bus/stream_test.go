package bus_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"factbus/shared/core/records"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

func (c *claw) append(id string, attempt, sequence int, chunks ...protocol.Chunk) error {
	hold := protocol.Hold{Credentials: c.Credentials, Attempt: &attempt}
	return errorOf(c.w.Renew(c.w.ctx, id, protocol.RenewRequest{Hold: hold, Sequence: sequence, Chunks: chunks}))
}

func (w *world) streamOf(id string) (chunks []protocol.Chunk) {
	for page := (protocol.StreamPage{}); !page.Ended; {
		page = must(w.Stream(w.ctx, id, page.Next, 0))
		chunks = append(chunks, page.Chunks...)
	}
	return chunks
}

func streamed() protocol.Draft {
	d := needing("x")
	d.Stream = true
	return d
}

func TestAStreamHasEachChunkOnceUnderItsAttemptAndGoesWithItsFact(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		c, id := w.poller(1, "x"), caller.give(streamed())
		w.ok(c.claimFor(id, 5))
		for range 2 {
			w.ok(c.append(id, 1, 1, protocol.Chunk{Text: "a", Attempt: 9}, protocol.Chunk{Progress: "b"}))
		}
		w.refused(refusal.Invalid, c.append(id, 1, 2, protocol.Chunk{Cut: true}))
		w.refused(refusal.TooLarge, c.append(id, 1, 2, protocol.Chunk{Text: strings.Repeat("x", protocol.MaxAppendBytes)}))
		w.jump(6 * time.Second)
		w.refused(refusal.NotYours, c.append(id, 1, 2, protocol.Chunk{Text: "lapsed"}))
		w.ok(c.claim(id))
		w.refused(refusal.NotYours, c.append(id, 1, 2, protocol.Chunk{Text: "replaced"}))
		want := []protocol.Chunk{{Attempt: 1, Text: "a"}, {Attempt: 1, Progress: "b"}}
		for i := range 250 {
			w.ok(c.append(id, 2, i+1, protocol.Chunk{Text: "c"}))
			want = append(want, protocol.Chunk{Attempt: 2, Text: "c"})
		}
		w.ok(c.resolve(id))
		same(w, "the stream", w.streamOf(id), want)

		var file bytes.Buffer
		w.catchUp()
		w.ok(w.Export(w.ctx, &file))
		other := newWorld(w.t)
		must(other.Import(other.ctx, &file))
		same(w, "imported", other.streamOf(id), want)

		pieces := records.PiecesOf(must(w.Settled(w.ctx, id)).Head, 0, 1000)
		w.jump(300 * day)
		w.sweep()
		for _, record := range must(w.pebble.Get(w.ctx, pieces...)) {
			same(w, "a piece that is left", record.Value, nil)
		}
	})
}

func TestAFullStreamIsCutAndItsTaskGoesOn(t *testing.T) {
	w := newWorld(t)
	c, id := w.poller(1, "x"), w.connect(1, "nothing").give(streamed())
	w.ok(c.claim(id))
	chunk := protocol.Chunk{Text: strings.Repeat("x", protocol.MaxAppendBytes-protocol.Chunk{}.Size())}
	const fit = protocol.MaxStreamBytes / protocol.MaxAppendBytes
	for i := range fit + 3 {
		w.ok(c.append(id, 1, i+1, chunk))
	}
	w.ok(c.resolve(id))
	chunks := w.streamOf(id)
	same(w, "chunks", []any{len(chunks), chunks[fit]}, []any{fit + 1, protocol.Chunk{Attempt: 1, Cut: true}})
}

func TestWithoutAStreamOneEventBringsAllTheLinesOfARenewal(t *testing.T) {
	withCaller(t, func(w *world, caller *claw) {
		c, id := w.poller(1, "x"), caller.listening().give(needing("x"))
		w.ok(c.claim(id))
		for _, sequence := range []int{1, 1, 2} {
			w.ok(c.append(id, 1, sequence, protocol.Chunk{Progress: "one"}, protocol.Chunk{Text: "unasked"}, protocol.Chunk{Progress: "two"}))
		}
		events := caller.events(protocol.FactProgress)
		same(w, "events", []any{len(events), events[1].Detail, events[1].Fact.Progress}, []any{2, "one\ntwo", "two"})
		w.ok(c.resolve(id))
		same(w, "stored", len(w.streamOf(id)), 0)
	})
}
