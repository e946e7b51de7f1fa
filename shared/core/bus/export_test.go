package bus_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"factbus/shared/protocol"
)

// busyWriter lets the bus go on while an export streams.
type busyWriter struct {
	bytes.Buffer
	meanwhile func()
}

func (b *busyWriter) Write(data []byte) (int, error) {
	b.meanwhile()
	return b.Buffer.Write(data)
}

// bulky makes an export write after every few facts.
var bulky = protocol.JSON(`{"text":"` + strings.Repeat("x", 20<<10) + `"}`)

func withSnapshots(w *world) { w.config.Store = w.pebble }

func (w *world) everything() []*protocol.Fact {
	return must(w.Query(w.ctx, protocol.Query{Limit: new(protocol.MaxQueryLimit)})).Items
}

func (w *world) workOnce(c *claw) bool {
	w.settle()
	task := must(w.Next(w.ctx, protocol.NextRequest{ClaimRequest: protocol.ClaimRequest{Credentials: c.Credentials}}))
	if task != nil {
		w.ok(c.resolve(task.ID, protocol.Draft{Type: "result", Mode: protocol.Broadcast}, protocol.Draft{Type: "result", Mode: protocol.Broadcast}))
	}
	return task != nil
}

func TestAnExportOfABusyBusRestoresWorkThatCanFinish(t *testing.T) {
	t.Parallel()
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		var options []func(*world)
		oneInstant := seed%4 == 0
		if oneInstant {
			options = append(options, withSnapshots)
		}
		w := newWorld(t, options...)
		c := w.connect(1)
		var tasks []string
		for i := range 60 {
			d := protocol.Draft{Type: "task", Kind: protocol.Request, Payload: bulky, Priority: new(random.IntN(8))}
			if i > 0 && random.IntN(2) == 0 {
				d.After = []string{tasks[random.IntN(i)], tasks[random.IntN(i)]}
			}
			tasks = append(tasks, c.publish(d))
		}
		file := &busyWriter{meanwhile: func() {
			for range random.IntN(8) {
				w.workOnce(c)
			}
		}}
		w.ok(w.Export(w.ctx, file))

		restored := newWorld(t)
		restored.jump(time.Hour)
		must(restored.Import(w.ctx, file))
		for _, f := range restored.everything() {
			if oneInstant && f.State.Ended() {
				t.Fatalf("the export shows work that was done after its start")
			}
			for _, input := range f.After {
				if f.State != protocol.Created {
					restored.expect(input, "resolved")
				}
			}
		}
		for restored.workOnce(&claw{Credentials: c.Credentials, w: restored}) {
		}
		for _, id := range tasks {
			restored.expect(id, "resolved")
		}
		same(restored, "facts, with two results each", len(restored.everything()), 3*len(tasks))
	}
}

func TestAChangedExportIsRefusedBeforeTheChangeIsStored(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	for range 40 {
		c.publish(protocol.Draft{Type: "task", Payload: protocol.JSON(`{"pay":10}`)})
	}
	var whole, other strings.Builder
	w.ok(w.Export(w.ctx, &whole))
	w.ok(w.Export(w.ctx, &other))
	for name, change := range map[string]func(lines []string) []string{
		"a payload":  func(l []string) []string { l[30] = strings.Replace(l[30], `"pay":10`, `"pay":99`, 1); return l },
		"a state":    func(l []string) []string { l[30] = strings.Replace(l[30], `"published"`, `"resolved"`, 1); return l },
		"a repeat":   func(l []string) []string { l[30] = l[29]; return l },
		"a swap":     func(l []string) []string { l[30], l[31] = l[31], l[30]; return l },
		"a deletion": func(l []string) []string { return slices.Delete(l, 30, 31) },
	} {
		restored := newWorld(t)
		_, err := restored.Import(w.ctx, strings.NewReader(strings.Join(change(strings.Split(whole.String(), "\n")), "\n")))
		if err == nil || !strings.HasPrefix(err.Error(), "line 31: its checksum") {
			t.Fatalf("%s gave %v", name, err)
		}
		if _, err = restored.Import(w.ctx, strings.NewReader(other.String())); err == nil {
			t.Fatal("two exports were mixed")
		}
		must(restored.Import(w.ctx, strings.NewReader(whole.String())))
		for _, f := range restored.everything() {
			same(restored, "a fact", []any{f.State, string(f.Payload)}, []any{protocol.Published, `{"pay":10}`})
		}
	}
}
