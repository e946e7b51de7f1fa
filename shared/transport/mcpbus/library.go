package mcpbus

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/protocol"
	"factbus/shared/transport/jsonrpc"
)

// This file hands one checked call to the MCP library, which knows what each version of the protocol asks for.

const versionHeader = "Mcp-Protocol-Version"

// declarations are what a model reads. Some hosts show it one tool alone, so each description stands by itself.
//
//go:embed tools.json
var declarations []byte

// methods include some that the server does not declare, since hosts call them anyway and an empty answer does no harm.
var methods = []string{
	"initialize", "server/discover", "ping", "tools/list", "tools/call",
	"prompts/list", "resources/list", "resources/templates/list", "resources/read", "logging/setLevel",
}

// These find, in a context, the functions that run the request's tool and read its resource.
type (
	toolKey     struct{}
	resourceKey struct{}
)

// library keeps no session, so any process can answer any request.
var library = sync.OnceValue(func() http.Handler {
	var declared []*mcp.Tool
	if err := json.Unmarshal(declarations, &declared); err != nil {
		panic(err)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "factbus", Version: protocol.Version},
		&mcp.ServerOptions{Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}}})
	files := &mcp.ResourceTemplate{Name: "file", Description: "A file of a fact, by the uri under which that lists it", URITemplate: uriTemplate}
	server.AddResourceTemplate(files, func(ctx context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return ctx.Value(resourceKey{}).(func(uri string) (*mcp.ReadResourceResult, error))(r.Params.URI)
	})
	for _, tool := range declared {
		server.AddTool(tool, func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return ctx.Value(toolKey{}).(func(name string) *mcp.CallToolResult)(tool.Name), nil
		})
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:                  true,
		JSONResponse:               true,
		MaxRequestBodyBytes:        -1,   // the body has been read within our own limit
		DisableLocalhostProtection: true, // the pass has seen to that, and lets a bus with keys stand behind a proxy
	})
})

func (e exchange) askLibrary(ctx context.Context, request jsonrpc.Request, p params) reply {
	ctx = context.WithValue(ctx, toolKey{}, func(name string) *mcp.CallToolResult {
		return e.backend.callTool(request.ID, name, p.Arguments, e.progressTo(p.Meta.ProgressToken))
	})
	ctx = context.WithValue(ctx, resourceKey{}, func(uri string) (*mcp.ReadResourceResult, error) { return e.backend.readResource(request.ID, uri) })
	body, restoreID := request.ForLibrary()
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, "/", bytes.NewReader(body)) // the method and the URL are valid
	if r.Header = e.header; r.Header == nil {
		r.Header = postHeader()
		r.Header.Set(versionHeader, p.Meta.Version)
		r.Header.Set("Mcp-Method", request.Method)
		r.Header.Set("Mcp-Name", cmp.Or(p.Name, p.URI))
	}
	out := &recorder{header: http.Header{}, status: http.StatusOK}
	library().ServeHTTP(out, r)
	if protocol.JSON(out.Bytes()).Kind() != '{' { // it refuses some requests in plain text
		return reply{out.status, request.Refusal(jsonrpc.Errorf(jsonrpc.InvalidRequest, "%.300s", strings.TrimSpace(out.String())))}
	}
	return reply{out.status, restoreID(out.Bytes())}
}

func postHeader() http.Header {
	return http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
}

// recorder is a response that is kept in memory.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
