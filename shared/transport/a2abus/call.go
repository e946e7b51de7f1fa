package a2abus

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/transport/jsonrpc"
	"factbus/shared/transport/rest"
)

var (
	servedVersion    = regexp.MustCompile(`^((1\.0|0\.3)(\.\d+)?)?$`)
	streamingMethods = []string{"SendStreamingMessage", "SubscribeToTask", "message/stream", "tasks/resubscribe"}
)

// versionOf is the version that a client asks for, which it may do in a header or in the query.
func versionOf(r *http.Request) string {
	return cmp.Or(r.Header.Get(a2a.SvcParamVersion), r.URL.Query().Get(a2a.SvcParamVersion))
}

func (s server) serveCall(as bus.Caller, w http.ResponseWriter, r *http.Request) error {
	body, err := rest.ReadBody(w, r, protocol.MaxMessageBytes)
	if err != nil {
		return err
	}
	call, why := s.readCall(r, body)
	if why != nil {
		writeRefusal(w, call, why)
		return nil
	}
	claw, err := as.Connect(r.Context(), protocol.ConnectRequest{
		Name: "a2a", Description: "publishes the tasks of one key's A2A clients", Lasting: true, Filter: protocol.OwnFactsOnly(),
	})
	if err != nil {
		return err
	}
	serve := a2asrv.NewJSONRPCHandler
	if strings.Contains(call.Method, "/") { // surer than the header, which many 1.0 clients leave out
		serve = a2av0.NewJSONRPCHandler
	}
	body, restoreID := call.ForLibrary()
	r.Header.Add("Accept", "application/json") // so that a stream which never starts is refused as plain JSON
	r.Body = io.NopCloser(bytes.NewReader(body))
	a := agent{server: s, as: as, busURL: busURL(r), capability: r.PathValue("id"), who: protocol.Credentials{ClawID: claw.ClawID, Token: claw.Token}}
	serve(a, a2asrv.WithTransportKeepAlive(15*time.Second)).ServeHTTP(idRestorer{w, restoreID}, r)
	return nil
}

func (s server) readCall(r *http.Request, body []byte) (jsonrpc.Request, *jsonrpc.Error) {
	call, why := jsonrpc.Read(body)
	switch {
	case why != nil && why.Code == jsonrpc.ParseError && !strings.Contains(r.Header.Get("Content-Type"), "json"):
		return call, jsonrpc.Errorf(unsupportedContentType, "send a JSON-RPC request as application/json")
	case why != nil:
		return call, why
	case !servedVersion.MatchString(versionOf(r)):
		return call, jsonrpc.Errorf(unsupportedVersion, "this bus speaks A2A 1.0 and 0.3; set A2A-Version to one of them")
	case s.home == Function && slices.Contains(streamingMethods, call.Method):
		return call, jsonrpc.Errorf(unsupportedOperation, "this bus does not stream; send the message, and then get the task until it has ended")
	}
	if err := checkParams(call); err != nil {
		return call, jsonrpc.Errorf(jsonrpc.InvalidParams, "%.300v", err)
	}
	return call, nil
}

// idRestorer relies on the library writing each response, and each event of a stream, in one piece.
type idRestorer struct {
	http.ResponseWriter
	restore func([]byte) []byte
}

func (w idRestorer) Write(response []byte) (int, error) {
	if _, err := w.ResponseWriter.Write(w.restore(response)); err != nil {
		return 0, err
	}
	return len(response), nil
}

func (w idRestorer) Flush() {
	_ = http.NewResponseController(w.ResponseWriter).Flush() // if the client has gone, the next write fails
}
