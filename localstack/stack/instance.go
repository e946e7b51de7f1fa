package stack

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"sync"
	"time"
)

// An instance is one process of a function. It has a server to itself, which plays Lambda's
// runtime API and every AWS endpoint, so each SDK call is known to belong to one invocation.
type instance struct {
	*pool
	ctx   context.Context // ends with the process
	kill  func()
	ready func()
	work  chan *Invocation

	recording sync.Mutex
	current   *Invocation
}

func (p *pool) start() (_ *instance, took time.Duration, _ error) {
	if err := p.stack.ctx.Err(); err != nil {
		return nil, 0, err
	}
	ready := make(chan struct{})
	in := &instance{pool: p, work: make(chan *Invocation), ready: sync.OnceFunc(func() { close(ready) })}
	in.ctx, in.kill = context.WithCancel(p.stack.ctx)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /2018-06-01/runtime/invocation/next", in.next)
	mux.HandleFunc("POST /2018-06-01/runtime/invocation/{id}/{outcome}", in.finish)
	mux.HandleFunc("POST /{$}", in.callTable)
	mux.HandleFunc("/{stage}/@connections/{socket}", in.callSocket)
	mux.HandleFunc("/"+Bucket+"/{key}", in.callBucket)
	server := httptest.NewServer(mux)

	process := exec.CommandContext(in.ctx, Binary(p.function.Name))
	process.Stdout, process.Stderr = &p.stack.log, &p.stack.log
	for name, value := range p.function.Environment.Variables {
		process.Env = append(process.Env, name+"="+value)
	}
	process.Env = append(append(process.Env, p.stack.Moto.Env()...),
		"AWS_LAMBDA_RUNTIME_API="+server.Listener.Addr().String(), "AWS_ENDPOINT_URL="+server.URL, "FACTBUS_SOCKETS_URL="+server.URL+stage)
	began := time.Now()
	p.stack.running.Go(func() {
		if err := process.Run(); in.ctx.Err() == nil {
			fmt.Fprintf(&p.stack.log, "ERROR %s ended: %v\n", p.function.Name, err)
		}
		in.kill()
		server.Close()
	})
	select {
	case <-ready:
		return in, time.Since(began), nil
	case <-in.ctx.Done():
		return nil, 0, fmt.Errorf("%s did not start", p.function.Name)
	}
}

func (in *instance) run(call *Invocation) (outcome, error) {
	call.deadline = time.Now().Add(time.Duration(in.function.Timeout) * time.Second)
	defer time.AfterFunc(time.Until(call.deadline), in.kill).Stop()
	in.setCurrent(call)
	defer in.setCurrent(nil)
	for work := in.work; ; work = nil {
		select {
		case work <- call:
		case result := <-call.answer:
			return result, nil
		case <-in.ctx.Done():
			return outcome{}, fmt.Errorf("%s ended, or ran out of time", call.Function)
		}
	}
}

func (in *instance) setCurrent(call *Invocation) {
	in.recording.Lock()
	defer in.recording.Unlock()
	in.current = call
}

func (in *instance) next(w http.ResponseWriter, r *http.Request) {
	in.ready()
	select {
	case call := <-in.work:
		w.Header().Set("Lambda-Runtime-Aws-Request-Id", rand.Text())
		w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(call.deadline.UnixMilli(), 10))
		_, _ = w.Write(call.Event) // run notices a process that has gone
	case <-r.Context().Done():
	}
}

func (in *instance) finish(w http.ResponseWriter, r *http.Request) {
	payload, err := io.ReadAll(r.Body)
	w.WriteHeader(http.StatusAccepted)
	in.recording.Lock()
	defer in.recording.Unlock()
	if in.current != nil {
		in.current.answer <- outcome{payload: payload, failed: err != nil || r.PathValue("outcome") != "response"}
	}
}
