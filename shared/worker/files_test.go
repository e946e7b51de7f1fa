package worker_test

import (
	"bytes"
	"context"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

func TestLongPromptsAndAnswersJustWork(t *testing.T) {
	r, long := newRig(t), strings.Repeat("长", 200_000)
	r.work(worker.Config{}, func(_ context.Context, task *worker.Task) (protocol.JSON, error) {
		return payload.With(payload.OfText(task.Prompt()), "turns", len(task.History)), nil
	})
	events := must(r.caller.Subscribe(t.Context()))
	defer events.Close()
	ask := func(body protocol.JSON) (id, answer string) {
		task := must(r.caller.Publish(t.Context(), protocol.Draft{Type: "thread.t", Kind: protocol.Request, NeedCapabilities: offer.CapabilityOffer, Payload: body}))
		if !bytes.Equal(task.Payload, body) {
			t.Errorf("Publish returned a payload of %d bytes", len(task.Payload))
		}
		return task.ID, string(must(r.Results(t.Context(), must(events.Await(t.Context(), task, nil))))[0].Payload)
	}
	first, answer := ask(payload.OfText(long))
	if answer != `{"text":"`+long+`","turns":0}` {
		t.Errorf("the answer has %d bytes: %.100s", len(answer), answer)
	}
	if _, answer = ask(payload.With(payload.OfText(long), worker.InputsField, []string{first})); strings.Count(answer, long) != 2 || !strings.HasSuffix(answer, `"turns":1}`) {
		t.Errorf("the join's answer has %d bytes", len(answer))
	}
}

func TestAHandlerReadsFilesAndAttachesItsOwn(t *testing.T) {
	r := newRig(t)
	r.work(worker.Config{}, func(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
		task.AttachFiles(task.Attachments...)
		return nil, task.Attach(ctx, "loud", bytes.NewReader(bytes.ToUpper(must(task.Bus.ReadFile(ctx, task.Attachments[0])))))
	})
	id := r.give(protocol.Draft{Files: []protocol.File{must(r.Upload(t.Context(), "quiet", strings.NewReader("text")))}})
	var got []string
	for _, file := range must(r.Results(t.Context(), r.await(id, protocol.Resolved)))[0].Files {
		got = append(got, file.Name+":"+string(must(r.ReadFile(t.Context(), file))))
	}
	if strings.Join(got, " ") != "quiet:text loud:TEXT" {
		t.Errorf("got %s", got)
	}
}

func TestAPayloadTooLongForMemoryKillsTheTaskAtOnce(t *testing.T) {
	r := newRig(t)
	r.work(worker.Config{}, done)
	whole := must(r.Upload(t.Context(), "text", strings.NewReader(strings.Repeat("x", payload.MaxWholeBytes+1))))
	if f := r.await(r.give(protocol.Draft{PayloadFile: &whole}), protocol.Dead); f.Attempt != 1 || !strings.Contains(f.LastError, "48 MiB") {
		t.Errorf("it died after %d attempts: %s", f.Attempt, f.LastError)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestADownloadGoesOnAfterABreakAndKnowsDamage(t *testing.T) {
	r, data := newRig(t), strings.Repeat("0123456789abcde", 2<<20)
	id := r.give(protocol.Draft{Files: []protocol.File{must(r.Upload(t.Context(), "a", strings.NewReader(data)))}})
	file := must(r.Fact(t.Context(), id)).Files[0]

	proxy := httptest.NewServer(httputil.NewSingleHostReverseProxy(must(url.Parse(r.URL()))))
	defer proxy.Close()
	var got strings.Builder
	cut := sync.OnceFunc(proxy.CloseClientConnections)
	err := must(client.New(proxy.URL, "")).Download(t.Context(), file, writerFunc(func(p []byte) (int, error) { cut(); return got.Write(p) }))
	if err != nil || got.String() != data {
		t.Errorf("got %d bytes, and %v", got.Len(), err)
	}

	must(0, os.WriteFile(filepath.Join(r.dir, "files", file.BlobID), []byte("!"+data[1:]), 0o600))
	dir := t.TempDir()
	if err := r.Save(t.Context(), dir, []protocol.File{file}); err == nil || !strings.Contains(err.Error(), "damaged") || len(must(os.ReadDir(dir))) > 0 {
		t.Errorf("saving a damaged file gave %v, and left %v", err, must(os.ReadDir(dir)))
	}
}
