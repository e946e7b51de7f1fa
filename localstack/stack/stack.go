// Package stack runs template.yaml on loopback, with no Docker and no account: the real function
// binaries, each held to its policy, behind stand-ins for CloudFront and API Gateway, over moto.
package stack

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"factbus/infra/template"
	"factbus/localstack/moto"
	"factbus/shared/store/dynamostore"
)

// Options may be left empty.
type Options struct {
	Parameters map[string]string // of the template
	Log        io.Writer         // gets the functions' logs as they come
	NoSweeper  bool              // leaves it to the caller to Invoke it
	Observe    func(*Invocation) // is told of each call of a function, when it has ended
}

// Stack is a running stack.
type Stack struct {
	URL       string // the edge, without a key
	RestURL   string // the REST API's stage, which is reachable without the edge
	SocketURL string // the WebSocket API's stage, likewise

	ReaderKey, AgentKey, AdminKey string

	Moto      *moto.Moto
	Table     *dynamostore.Store
	Template  *template.Template
	Functions map[string]*template.Function

	options   Options
	ctx       context.Context
	stop      func()
	running   sync.WaitGroup
	servers   []*httptest.Server
	pools     map[string]*pool
	sockets   sync.Map // of *websocket.Conn, by connection id
	log       log
	intercept atomic.Pointer[Interceptor]
}

// BusURL is the plugin's busUrl for a key.
func (s *Stack) BusURL(key string) string { return s.URL + "/k/" + key }

// For starts a stack for one test. The test fails if a function oversteps its policy.
func For(t testing.TB, options Options) *Stack {
	t.Helper()
	s, err := Start(options)
	if moto.MayBeLeftOut(err) {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Log(s.Log())
		}
	})
	return s
}

// Start builds the functions and starts a stack with an empty table. See moto.MayBeLeftOut for its error.
func Start(options Options) (s *Stack, err error) {
	s = &Stack{options: options, log: log{copy: options.Log}}
	if s.Moto, err = moto.Start(); err != nil {
		return nil, err
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	for _, step := range []func() error{s.readTemplate, build, s.makeTable, s.startRest, s.startSockets, s.startEdge, s.followStream} {
		if err := step(); err != nil {
			return nil, errors.Join(err, s.Stop())
		}
	}
	if !options.NoSweeper {
		s.running.Go(s.tick)
	}
	return s, nil
}

func (s *Stack) readTemplate() (err error) {
	if s.Template, err = template.Read(s.options.Parameters); err != nil {
		return err
	}
	s.Functions, err = s.Template.Functions()
	s.pools = map[string]*pool{}
	for _, f := range s.Functions {
		s.pools[f.ID] = &pool{stack: s, function: f, room: make(chan struct{}, mostInstances)}
	}
	return err
}

func (s *Stack) serve(handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	s.servers = append(s.servers, server)
	return server.URL
}

// Stop ends every process. It fails if a function made a call that its policy does not allow.
func (s *Stack) Stop() error {
	s.log.close()
	s.stop()
	for _, server := range s.servers {
		server.CloseClientConnections()
		server.Close()
	}
	s.running.Wait()
	s.Moto.Stop()
	return s.log.denials()
}
