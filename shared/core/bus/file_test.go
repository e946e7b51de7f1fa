package bus_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
	"factbus/shared/store/blobfolder"
	"factbus/shared/support/content"
	"factbus/shared/support/jsonio"
)

// shelf is a real folder of blobs, in which a test can act just before a delete or an open.
type shelf struct {
	store.Blobs
	dir    string
	before func()
}

func newShelf(t *testing.T) *shelf {
	dir := filepath.Join(t.TempDir(), "files")
	return &shelf{Blobs: must(blobfolder.Open(dir)), dir: dir, before: func() {}}
}

func (s *shelf) use(w *world) { w.config.Blobs = s }

func (s *shelf) Delete(ctx context.Context, key string) error {
	s.before()
	return s.Blobs.Delete(ctx, key)
}

func (s *shelf) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	s.before()
	return s.Blobs.Open(ctx, key)
}

func (s *shelf) count() int {
	entries, _ := os.ReadDir(s.dir)
	return max(0, len(entries)-1) // less the folder of partial ones
}

func withFiles(t *testing.T, test func(w *world, c *claw, s *shelf)) {
	t.Parallel()
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		s := newShelf(t)
		w := newWorld(t, append(home, s.use)...)
		test(w, w.connect(1, "nothing"), s)
	})
}

func (w *world) upload(name, text string) protocol.File {
	return must(w.StoreFile(w.ctx, name, "", []byte(text)))
}

func (w *world) read(id string) string {
	return string(must(w.ReadFile(w.ctx, w.fact(id).Files[0])))
}

func (w *world) sweepAfter(d time.Duration) {
	w.jump(d + w.store.Lag)
	w.sweep()
}

func carrying(files ...protocol.File) protocol.Draft {
	return protocol.Draft{Type: "job", Kind: protocol.Request, Files: files}
}

func TestABlobGoesWithTheLastFactThatNamesIt(t *testing.T) {
	withFiles(t, func(w *world, c *claw, s *shelf) {
		file := w.upload("a", "text")
		first, second := c.publish(carrying(file)), c.publish(carrying(file))
		must(w.Delete(w.ctx, first))
		w.sweepAfter(2 * day)
		same(w, "the file", w.read(second), "text")
		must(w.Delete(w.ctx, second))
		w.sweepAfter(0)
		same(w, "blobs", s.count(), 0)
	})
}

func TestRetentionRemovesFactsThatHaveAllTheFilesTheyMay(t *testing.T) {
	withFiles(t, func(w *world, c *claw, s *shelf) {
		for range 2 {
			var files []protocol.File
			for i := range protocol.MaxFiles {
				files = append(files, w.upload(fmt.Sprint(i), ""))
			}
			c.finish(c.task(), protocol.Draft{Type: "result", Mode: protocol.Broadcast, Files: files})
		}
		w.sweepAfter(time.Hour)
		same(w, "blobs", s.count(), 2*protocol.MaxFiles)
		w.sweepAfter(w.config.Policy.KeepFacts)
		w.sweepAfter(0)
		same(w, "facts and blobs", len(w.everything())+s.count(), 0)
	})
}

func TestABlobThatNoFactNamesGoesAfterADayAndCannotBeNamedMeanwhile(t *testing.T) {
	withFiles(t, func(w *world, c *claw, s *shelf) {
		file := w.upload("a", "text")
		w.sweepAfter(rules.KeepUnnamed - time.Minute)
		same(w, "blobs", s.count(), 1)
		var late error
		s.before = func() { _, late = c.tryPublish(carrying(file)) }
		w.sweepAfter(time.Minute)
		w.refused(refusal.Invalid, late)
		same(w, "blobs", s.count(), 0)
	})
}

func TestBytesThatComeAfterTheirBlobHasGoneAreDeletedToo(t *testing.T) {
	withFiles(t, func(w *world, c *claw, s *shelf) {
		file := w.upload("a", "text")
		must(w.Delete(w.ctx, c.publish(carrying(file))))
		w.sweepAfter(0)
		w.ok(s.Put(w.ctx, file.BlobID, file.Digest, strings.NewReader("text"))) // as a URL that is still good allows
		w.sweepAfter(rules.KeepUnnamed)
		same(w, "blobs", s.count(), 0)
	})
}

func TestAFactNamesOnlyAWholeBlobUnderASafeName(t *testing.T) {
	withFiles(t, func(w *world, c *claw, s *shelf) {
		file := protocol.File{Name: "a", Digest: content.DigestOf([]byte("text"))}
		file.BlobID = must(w.BeginUpload(w.ctx, protocol.UploadRequest{Digest: file.Digest})).BlobID
		w.refused(refusal.Invalid, w.ReceiveUpload(w.ctx, file.BlobID, strings.NewReader("test")))
		w.refused(refusal.WrongState, errorOf(w.FinishUpload(w.ctx, file.BlobID)))
		w.refused(refusal.Invalid, errorOf(c.tryPublish(carrying(file))))
		same(w, "blobs", s.count(), 0)
		w.ok(w.ReceiveUpload(w.ctx, file.BlobID, strings.NewReader("text")))
		must(w.FinishUpload(w.ctx, file.BlobID))

		for _, name := range []string{"", ".", "../a", "a/../../b", "/a", `a\b`, "a\n", "a/", strings.Repeat("a", 256)} {
			renamed := file
			renamed.Name = name
			w.refused(refusal.Invalid, errorOf(c.tryPublish(carrying(renamed))))
		}
		longer := file
		longer.Size++
		w.refused(refusal.Invalid, errorOf(c.tryPublish(carrying(longer))))
		w.refused(refusal.Invalid, errorOf(c.tryPublish(carrying(file, file))))
		longer.Size = protocol.MaxFileBytes + 1
		w.refused(refusal.TooLarge, errorOf(w.BeginUpload(w.ctx, protocol.UploadRequest{Digest: longer.Digest})))

		same(w, "the file", w.read(c.publish(carrying(file))), "text")
		w.refused(refusal.NotFound, errorOf(w.Download(w.ctx, c.task(), file.BlobID)))
	})
}

func TestALongPayloadShowsItsStartAndItsInputs(t *testing.T) {
	withFiles(t, func(w *world, c *claw, _ *shelf) {
		inputs, long := []string{c.task()}, strings.Repeat("长", 50_000)
		for _, whole := range []protocol.JSON{payload.OfText(long), payload.With(payload.OfText(long), "n", 1)} {
			whole = payload.With(whole, protocol.InputsField, inputs)
			d := protocol.Draft{Type: "long", Payload: whole, IdempotencyKey: rules.NewID()}
			f := w.fact(c.publish(must(w.Spill(w.ctx, d))))
			for _, part := range []string{"长长长…", inputs[0], `"url":"` + f.PayloadFile.Path()} {
				same(w, "it shows "+part, strings.Contains(string(f.Payload), part), true)
			}
			same(w, "it is whole again", bytes.Equal(must(w.WholePayload(w.ctx, f)).Payload, whole), true)
			same(w, "a repeat", c.publish(must(w.Spill(w.ctx, d))), f.ID)
			d.Payload = bytes.Replace(whole, []byte(`长"`), []byte(`短"`), 1)
			w.refused(refusal.Conflict, errorOf(c.tryPublish(must(w.Spill(w.ctx, d)))))
		}
		must(w.PutSchema(w.ctx, "typed", protocol.SchemaRequest{Version: "1", Schema: protocol.JSON(`{"type":"object"}`)}))
		w.refused(refusal.TooLarge, errorOf(c.tryPublish(must(w.Spill(w.ctx, protocol.Draft{Type: "typed", Payload: payload.OfText(long)})))))
	})
}

func TestFilesMakeNoEventLargerThanAPayloadCould(t *testing.T) {
	withFiles(t, func(w *world, c *claw, _ *shelf) {
		filled := func(d protocol.Draft, size int) protocol.Draft {
			d.Payload = payload.OfText(strings.Repeat("x", size-len(`{"text":""}`)))
			return d
		}
		d, file := carrying(), w.upload("a", "")
		for i := range protocol.MaxFiles {
			file.Name = fmt.Sprint(strings.Repeat(`"`, 250), i)
			d.Files = append(d.Files, file)
		}
		room := payload.Room(d.Files)
		w.refused(refusal.TooLarge, errorOf(c.tryPublish(filled(d, room+1))))
		size := func(d protocol.Draft) int { return len(jsonio.Encode(w.fact(c.publish(d)))) }
		same(w, "it is no larger", size(filled(d, room)) <= size(filled(carrying(), protocol.MaxPayloadBytes)), true)
	})
}

func TestAnExportCarriesEachBlobOnceAndAnImportThatIsCutGoesOn(t *testing.T) {
	long := strings.Repeat("long", 1<<19)
	from, to := newShelf(t), newShelf(t)
	w, fresh := newWorld(t, from.use), newWorld(t, to.use)
	c, file := w.connect(1), w.upload("a", long)
	w.upload("unnamed", "x")
	first, second := c.publish(carrying(file, w.upload("empty", ""))), c.publish(carrying(file))
	var backup bytes.Buffer
	w.ok(w.Export(w.ctx, &backup))

	cut := backup.Bytes()[:backup.Len()/2]
	_, err := fresh.Import(w.ctx, bytes.NewReader(cut[:bytes.LastIndexByte(cut, '\n')]))
	same(w, "a cut import fails, and its blobs", fmt.Sprint(err != nil, to.count()), "true 0")
	same(w, "blobs", must(fresh.Import(w.ctx, &backup)).Blobs, 2)
	must(fresh.Delete(w.ctx, first))
	fresh.sweepAfter(2 * day)
	same(w, "the file is whole, and the blobs", fmt.Sprint(fresh.read(second) == long, to.count()), "true 1")

	w.ok(os.WriteFile(filepath.Join(from.dir, file.BlobID), []byte("damaged"), 0o600))
	same(w, "an export of a damaged blob fails", w.Export(w.ctx, io.Discard) != nil, true)
	w.ok(os.Remove(filepath.Join(from.dir, file.BlobID)))
	same(w, "an export of a lost blob fails", w.Export(w.ctx, io.Discard) != nil, true)
}

func TestASpacesBlobsAreExportedWithItAndGoWithIt(t *testing.T) {
	from, to := newShelf(t), newShelf(t)
	w, fresh := newWorld(t, from.use), newWorld(t, to.use)
	must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin}))
	acme := w.team("acme")
	id := acme.publish(carrying(must(acme.StoreFile(w.ctx, "a", "", []byte("text")))))
	var backup bytes.Buffer
	w.ok(w.Export(w.ctx, &backup))
	must(fresh.Import(w.ctx, &backup))
	moved := acme.on(fresh)
	same(w, "the file", string(must(moved.ReadFile(w.ctx, must(moved.Fact(w.ctx, id, 0)).Files[0]))), "text")

	late := must(acme.BeginUpload(w.ctx, protocol.UploadRequest{Digest: content.DigestOf(nil)}))
	_, key, _ := acme.Records().BlobAt(late.BlobID)
	must(must(w.Operator().Owner()).DeleteSpace(w.ctx, "acme"))
	w.sweepAfter(time.Hour)
	same(w, "blobs", from.count(), 0)
	w.ok(from.Put(w.ctx, key, content.DigestOf(nil), strings.NewReader("")))
	w.sweepAfter(day)
	same(w, "blobs, after an upload that was under way", from.count(), 0)
}

func TestAnExportLeavesOutAFactThatGoesMeanwhileWithItsBlob(t *testing.T) {
	s := newShelf(t)
	w, fresh := newWorld(t, s.use), newWorld(t)
	c := w.connect(1)
	going, staying := c.publish(carrying(w.upload("a", "text"))), c.task()
	s.before = func() {
		s.before = func() {}
		must(w.Delete(w.ctx, going))
		w.sweepAfter(0)
	}
	var backup bytes.Buffer
	w.ok(w.Export(w.ctx, &backup))
	must(fresh.Import(w.ctx, &backup))
	same(w, "facts", ids(fresh.everything()), []string{staying})
}
