package mcpbus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/jsonio"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Relay serves the tools to a host that speaks only stdio, by passing each call to a bus's /mcp/{name}.
type Relay struct {
	BusURL, Key string
	Claw        protocol.ConnectRequest
}

// Check reaches the bus once, which also registers the claw.
func (r Relay) Check(ctx context.Context) error {
	return r.visit(ctx, func(*mcp.ClientSession) error { return nil })
}

// Serve runs until the host closes standard input, or ctx ends.
func (r Relay) Serve(ctx context.Context) error {
	err := newServer(r.call).Run(ctx, &mcp.StdioTransport{})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (r Relay) call(ctx context.Context, request *mcp.CallToolRequest) (result *mcp.CallToolResult, _ error) {
	params := &mcp.CallToolParams{Name: request.Params.Name}
	if len(request.Params.Arguments) > 0 {
		params.Arguments = request.Params.Arguments
	}
	err := r.visit(ctx, func(session *mcp.ClientSession) (err error) {
		result, err = session.CallTool(ctx, params)
		return err
	})
	if err != nil {
		return textResult(err.Error(), true), nil
	}
	return &mcp.CallToolResult{Content: result.Content, IsError: result.IsError}, nil
}

// visit has a session of its own, which is cheap, and leaves nothing to mend after the bus restarts.
func (r Relay) visit(ctx context.Context, do func(*mcp.ClientSession) error) error {
	session, err := mcp.NewClient(implementation(), nil).Connect(ctx, &mcp.StreamableClientTransport{
		Endpoint: URL(r.BusURL, r.Claw), HTTPClient: &http.Client{Transport: keyed(r.Key)}, DisableStandaloneSSE: true,
	}, nil)
	if err == nil {
		defer session.Close() //nolint:errcheck // the bus keeps no session
		err = do(session)
	}
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return refused
	}
	if err != nil {
		return fmt.Errorf("the bus at %s did not answer: %w", r.BusURL, err)
	}
	return nil
}

// keyed adds a key to requests, and keeps the words of a refusal, which the library would drop.
type keyed string

func (key keyed) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if key != "" {
		request.Header.Set("Authorization", "Bearer "+string(key))
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil || response.StatusCode <= http.StatusBadRequest {
		return response, err
	}
	defer response.Body.Close()
	refused := new(refusal.Error)
	if text, _ := io.ReadAll(response.Body); jsonio.Decode(text, refused) != nil || refused.Code == "" {
		return nil, errors.New(response.Status)
	}
	return nil, refused
}
