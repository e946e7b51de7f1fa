package mcpbus

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// lookEvery is well within the second that a worker leaves between two reports of progress.
const lookEvery = 100 * time.Millisecond

// progressTo returns nil unless the host has asked for progress, and can be sent it.
func (e exchange) progressTo(token protocol.JSON) func(line string) {
	if e.notify == nil || token.Kind() != '"' && token.Kind() != '0' {
		return nil
	}
	count := 0
	return func(line string) {
		count++
		e.notify(jsonio.Encode(map[string]any{
			"jsonrpc": "2.0", "method": "notifications/progress", "params": map[string]any{"progressToken": token, "progress": count, "message": line},
		}))
	}
}

// tellProgress passes on the lines that some tasks report, until stop is called.
func (c caller) tellProgress(ids ...string) (stop func()) {
	if c.progress == nil {
		return func() {}
	}
	type report struct {
		lines string
		count int
	}
	told := map[string]report{}
	look := func() {
		for _, id := range ids {
			f, err := c.as.Settled(c.ctx, id)
			if err != nil { // the call itself tells of that
				continue
			}
			latest := report{f.Progress, f.ProgressLines}
			if before, seen := told[id]; latest != before && latest.lines != "" && (seen || f.State == protocol.Claimed) {
				for line := range strings.SplitSeq(latest.lines, "\n") {
					c.progress(id + ": " + line)
				}
			}
			told[id] = latest
		}
	}
	stopped := make(chan struct{})
	var looking sync.WaitGroup
	looking.Go(func() {
		defer look()
		for tick := time.Tick(lookEvery); ; {
			look()
			select {
			case <-stopped:
				return
			case <-tick:
			}
		}
	})
	return func() {
		close(stopped)
		looking.Wait()
	}
}

// A response is plain JSON, unless a notification makes it a stream of events.
type response struct {
	w         http.ResponseWriter
	mu        sync.Mutex
	streaming bool
}

func (r *response) notify(message []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.streaming = true
	r.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(r.w, "event: message\ndata: %s\n\n", bytes.TrimSpace(message))
	_ = http.NewResponseController(r.w).Flush() // a client that has gone needs no answer
}

func (r *response) finish(out reply) {
	if r.streaming {
		r.notify(out.body)
		return
	}
	if out.body != nil {
		r.w.Header().Set("Content-Type", "application/json")
	}
	r.w.WriteHeader(out.status)
	_, _ = r.w.Write(out.body) // likewise
}

// readAnswer returns a response's JSON, or the last of its events. Those before that go to progress.
func readAnswer(response *http.Response, progress func(line string)) ([]byte, error) {
	if response.Header.Get("Content-Type") != "text/event-stream" {
		return io.ReadAll(response.Body)
	}
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return nil, err
		}
		var notification struct{ Params *struct{ Message string } }
		switch data, isData := bytes.CutPrefix(line, []byte("data: ")); {
		case !isData:
		case json.Unmarshal(data, &notification) != nil || notification.Params == nil:
			return data, nil
		case progress != nil:
			progress(notification.Params.Message)
		}
	}
}
