package mcpbus

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/jsonrpc"
)

// largestBatch is small, since each call may answer with megabytes. Only MCP 2025-03-26 has batches.
const largestBatch = 20

// A backend does what needs the bus: in this process, or over HTTP for the relay.
type backend interface {
	callTool(id protocol.JSON, name string, arguments protocol.JSON, progress func(line string)) *mcp.CallToolResult
	readResource(id protocol.JSON, uri string) (*mcp.ReadResourceResult, error)
	cancel(id protocol.JSON) error
}

// An exchange answers one HTTP body, or one line of standard input.
type exchange struct {
	backend backend
	header  http.Header          // nil for a line
	notify  func(message []byte) // nil where nothing can be sent before the answer
}

// A reply has no body if it answers only notifications.
type reply struct {
	status int
	body   []byte
}

// params are those that matter outside the library.
type params struct {
	Name      string        `json:"name"`
	URI       string        `json:"uri"`
	Arguments protocol.JSON `json:"arguments"`
	RequestID protocol.JSON `json:"requestId"`
	Meta      struct {
		Version       string        `json:"io.modelcontextprotocol/protocolVersion"`
		ProgressToken protocol.JSON `json:"progressToken"`
	} `json:"_meta"`
}

func (e exchange) answer(ctx context.Context, text []byte) reply {
	if protocol.JSON(text).Kind() != '[' {
		return e.answerOne(ctx, text)
	}
	batch, why := splitBatch(text)
	if why != nil {
		return reply{http.StatusBadRequest, jsonrpc.Request{}.Refusal(why)}
	}
	answers := make([]protocol.JSON, len(batch))
	var calls sync.WaitGroup
	for i, one := range batch {
		calls.Go(func() { answers[i] = e.answerOne(ctx, one).body })
	}
	calls.Wait()
	if answers = slices.DeleteFunc(answers, func(a protocol.JSON) bool { return a == nil }); len(answers) == 0 {
		return reply{status: http.StatusAccepted}
	}
	return reply{http.StatusOK, jsonio.Encode(answers)}
}

func splitBatch(text []byte) (batch [][]byte, _ *jsonrpc.Error) {
	if err := jsonio.Decode(text, new(protocol.JSON)); err != nil {
		return nil, jsonrpc.Errorf(jsonrpc.ParseError, "%v", err)
	}
	d := decoderOf(text)
	_, _ = d.ReadToken() // the text is a valid list
	for d.PeekKind() != ']' && len(batch) <= largestBatch {
		one, _ := d.ReadValue()
		batch = append(batch, one.Clone())
	}
	if len(batch) == 0 || len(batch) > largestBatch {
		return nil, jsonrpc.Errorf(jsonrpc.InvalidRequest, "a batch must hold from 1 to %d messages", largestBatch)
	}
	return batch, nil
}

func (e exchange) answerOne(ctx context.Context, text []byte) reply {
	request, why := jsonrpc.Read(text)
	if why != nil {
		return reply{http.StatusBadRequest, request.Refusal(why)}
	}
	var p params
	err := jsonio.Decode(request.Params, &p)
	if request.ID == nil {
		return e.notified(request, p)
	}
	all, _ := jsonio.Measure(request.Params)
	inArguments, _ := jsonio.Measure(p.Arguments) // the library leaves these as text
	switch {
	case !slices.Contains(methods, request.Method):
		return e.unknownMethod(request)
	case err != nil:
		return reply{http.StatusOK, request.Refusal(jsonrpc.Errorf(jsonrpc.InvalidParams, "%v", err))}
	case all-inArguments > jsonrpc.MaxValues:
		return reply{http.StatusOK, request.Refusal(jsonrpc.Errorf(jsonrpc.InvalidParams, "params hold more than %d JSON values", jsonrpc.MaxValues))}
	}
	return e.askLibrary(ctx, request, p)
}

// notified acts only on a cancel, since no session is kept that another notification could change.
func (e exchange) notified(request jsonrpc.Request, p params) reply {
	if request.Method == "notifications/cancelled" && p.RequestID != nil {
		if err := e.backend.cancel(p.RequestID); err != nil {
			return reply{status: http.StatusServiceUnavailable}
		}
	}
	return reply{status: http.StatusAccepted}
}

func (e exchange) unknownMethod(request jsonrpc.Request) reply {
	status := http.StatusOK
	if e.header.Get(versionHeader) >= "2026-07-28" { // to an older client, a 404 means that its session has ended
		status = http.StatusNotFound
	}
	return reply{status, request.Refusal(jsonrpc.Errorf(jsonrpc.MethodNotFound, "there is no method %.60q; this server has only tools and resources", request.Method))}
}
