package mcpbus

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/jsonrpc"
)

// remote is the bus, as the relay reaches it. Each request stands alone, so nothing needs mending after the bus restarts.
type remote struct {
	Relay
	session string
	ctx     context.Context
	host    context.Context // it ends when the host leaves

	progress func(line string) // nil unless the host wants it
}

func (r remote) callTool(id protocol.JSON, name string, arguments protocol.JSON, progress func(string)) *mcp.CallToolResult {
	params := map[string]any{"name": name, "arguments": arguments}
	if r.progress = progress; progress != nil {
		params["_meta"] = map[string]any{"progressToken": 1}
	}
	// A host that has left reads no answer, and on AWS the call would not notice a closed connection.
	cancelled := make(chan error, 1)
	stop := context.AfterFunc(r.host, func() { cancelled <- r.cancel(id) })
	result, err := post[mcp.CallToolResult](r, id, "tools/call", params)
	if !stop() {
		<-cancelled
	}
	if err != nil {
		return textResult(err.Error(), true)
	}
	return &mcp.CallToolResult{Content: result.Content, IsError: result.IsError}
}

func (r remote) readResource(id protocol.JSON, uri string) (*mcp.ReadResourceResult, error) {
	return post[mcp.ReadResourceResult](r, id, "resources/read", map[string]any{"uri": uri})
}

func (r remote) cancel(id protocol.JSON) error {
	_, err := post[struct{}](r, nil, "notifications/cancelled", map[string]any{"requestId": id})
	return err
}

func post[Result any](r remote, id protocol.JSON, method string, params any) (*Result, error) {
	body := jsonio.Encode(jsonrpc.Request{Version: "2.0", ID: id, Method: method, Params: jsonio.Encode(params)})
	request, err := http.NewRequestWithContext(r.ctx, http.MethodPost, URL(r.BusURL, r.Claw), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = postHeader()
	request.Header.Set(sessionHeader, r.session)
	if r.Key != "" {
		request.Header.Set("Authorization", "Bearer "+r.Key)
	}
	response, err := http.DefaultTransport.RoundTrip(request) // a client would take the key along a redirect
	if err != nil {
		return nil, fmt.Errorf("the bus at %s did not answer: %w", r.BusURL, err)
	}
	defer response.Body.Close()
	text, err := readAnswer(response, r.progress)
	if err != nil {
		return nil, fmt.Errorf("the answer of the bus at %s was cut short: %w", r.BusURL, err)
	}
	var answer struct {
		Result *Result
		Error  *jsonrpc.Error
	}
	switch refused := new(refusal.Error); {
	case id == nil && response.StatusCode == http.StatusAccepted:
		return new(Result), nil
	case json.Unmarshal(text, &answer) == nil && answer.Result != nil:
		return answer.Result, nil
	case jsonio.Decode(text, refused) == nil && refused.Code != "":
		return nil, refused
	case answer.Error != nil:
		return nil, errors.New(answer.Error.Message)
	}
	return nil, fmt.Errorf("the bus at %s answered %s, and not in MCP", r.BusURL, response.Status)
}
