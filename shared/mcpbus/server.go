// Package mcpbus is the bus as an MCP server. Its tools call the operations in process, and hold no rule.
// Package api must not import it, or every function on AWS would carry the MCP library.
package mcpbus

import (
	"context"
	_ "embed"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/api"
	"factbus/shared/bus"
	"factbus/shared/jsonio"
	"factbus/shared/protocol"
)

// declarations are what a model reads. Some hosts show it one tool alone, so each description stands by itself.
//
//go:embed tools.json
var declarations []byte

func implementation() *mcp.Implementation {
	return &mcp.Implementation{Name: "factbus", Version: protocol.Version}
}

// newServer offers the tools, with one handler behind them all.
func newServer(handler mcp.ToolHandler) *mcp.Server {
	var declared []*mcp.Tool
	if err := json.Unmarshal(declarations, &declared); err != nil {
		panic(err)
	}
	server := mcp.NewServer(implementation(), &mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}})
	for _, tool := range declared {
		server.AddTool(tool, handler)
	}
	return server
}

// caller is the claw behind one request.
type caller struct {
	bus *bus.Bus
	who protocol.Credentials
	ctx context.Context // the HTTP request's, since the library's own outlives a client that hangs up
}

type callerKey struct{}

// web keeps no session, so any process can answer any request.
var web = sync.OnceValue(func() http.Handler {
	server := newServer(callTool)
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:                  true,
		JSONResponse:               true,
		MaxRequestBodyBytes:        protocol.MaxRequestBytes,
		DisableLocalhostProtection: true, // the pass has seen to that, and lets a bus with keys stand behind a proxy
	})
})

// Routes declares /mcp/{name}. GET is there to be answered 405, by which a client knows that no stream is offered.
func Routes(b *bus.Bus) []api.Route {
	serve := api.Endpoint{Stream: func(w http.ResponseWriter, r *http.Request) error {
		claw, err := declaredClaw(r.PathValue("id"), r.URL.RawQuery)
		if err != nil {
			return err
		}
		who, err := b.Lasting(r.Context(), claw)
		if err != nil {
			return err
		}
		web().ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller{b, who, r.Context()})))
		return nil
	}}
	return []api.Route{
		{Pattern: "POST /mcp/{id}", Function: "mcp", Needs: protocol.Agent, Summary: "Serve MCP to the claw of this name", Endpoint: serve},
		{Pattern: "GET /mcp/{id}", Function: "mcp", Needs: protocol.Agent, Summary: "Tell an MCP client that there is no stream", Endpoint: serve},
	}
}

// callTool gives a refusal to the model as the tool's answer, since it says what to do.
func callTool(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	c := ctx.Value(callerKey{}).(caller)
	answer, err := tools[request.Params.Name](c, request.Params.Arguments)
	if err == nil {
		return textResult(string(jsonio.Encode(answer)), false), nil
	}
	return textResult(c.bus.Refuse(c.ctx, "a tool", err).Message, true), nil
}

func textResult(text string, isError bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: isError}
}
