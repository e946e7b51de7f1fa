// Package a2abus is the bus as an A2A server, for 1.0 and 0.3 clients. A task is a fact, and nothing else is kept,
// so any process can answer any request. Package api must not import it, or every function on AWS would carry the A2A library.
package a2abus

import (
	"bytes"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"factbus/shared/api"
	"factbus/shared/bus"
	"factbus/shared/client"
	"factbus/shared/jsonio"
	"factbus/shared/protocol"
)

// Home says whether a response may stay open.
type Home bool

// The homes.
const (
	OneMachine Home = true
	Function   Home = false // it cannot stream, and its gateway waits 29 s
)

type server struct {
	bus  *bus.Bus
	home Home
}

// Routes declares the agents and their cards. Some clients add a slash to an agent's URL.
func (home Home) Routes(b *bus.Bus) []api.Route {
	s := server{b, home}
	call := func(path, summary string) api.Route {
		return api.Route{Pattern: "POST " + path, Function: "a2a", Needs: protocol.Agent, Summary: summary, Endpoint: api.Endpoint{Stream: s.serveCall}}
	}
	card := func(path, summary string) api.Route {
		return api.Route{Pattern: "GET " + path + a2asrv.WellKnownAgentCardPath, Function: "a2a", Summary: summary, Endpoint: api.Endpoint{Stream: s.serveCard}}
	}
	return []api.Route{
		call("/a2a", "Serve A2A, by the skill that a message names"),
		call("/a2a/{$}", "The same as /a2a"),
		call("/a2a/{id}", "Serve A2A for one capability"),
		call("/a2a/{id}/{$}", "The same as /a2a/{id}"),
		card("", "Show the live capabilities as an A2A card"),
		card("/a2a", "The same as the bus's card"),
		card("/a2a/{id}", "Show one capability's A2A card"),
	}
}

var (
	servedVersion    = regexp.MustCompile(`^((1\.0|0\.3)(\.\d+)?)?$`)
	streamingMethods = []string{"SendStreamingMessage", "SubscribeToTask", "message/stream", "tasks/resubscribe"}
)

func (s server) serveCall(w http.ResponseWriter, r *http.Request) error {
	body, err := api.ReadBody(w, r)
	if err != nil {
		return err
	}
	var call envelope
	switch unread := jsonio.Decode(body, &call); { // the library refuses broken JSON
	case unread != nil && !strings.Contains(r.Header.Get("Content-Type"), "json"):
		call.refuse(w, -32005, a2a.ErrUnsupportedContentType, "send a JSON-RPC request as application/json")
		return nil
	case !servedVersion.MatchString(r.Header.Get(a2a.SvcParamVersion)):
		call.refuse(w, -32009, a2a.ErrVersionNotSupported, "this bus speaks A2A 1.0 and 0.3; set A2A-Version to one of them")
		return nil
	case s.home == Function && slices.Contains(streamingMethods, call.Method):
		call.refuse(w, -32004, a2a.ErrUnsupportedOperation, "this bus does not stream; send the message, and then get the task until it has ended")
		return nil
	}
	claw, err := s.bus.Connect(r.Context(), protocol.ConnectRequest{
		Name: "a2a", Description: "publishes the tasks of one key's A2A clients", Lasting: true, Filter: client.OwnFactsOnly(),
	})
	if err != nil {
		return err
	}
	serve := a2asrv.NewJSONRPCHandler
	if strings.Contains(call.Method, "/") { // surer than the header, which many 1.0 clients leave out
		serve = a2av0.NewJSONRPCHandler
	}
	r.Header.Add("Accept", "application/json") // so that a stream which never starts is refused as plain JSON
	r.Body = io.NopCloser(bytes.NewReader(body))
	a := agent{server: s, capability: r.PathValue("id"), who: protocol.Credentials{ClawID: claw.ClawID, Token: claw.Token}}
	serve(a, a2asrv.WithTransportKeepAlive(15*time.Second)).ServeHTTP(w, r)
	return nil
}
