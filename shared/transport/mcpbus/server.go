// Package mcpbus is the bus as an MCP server. Its tools call the operations in process, and hold no rule.
// Package rest must not import it, or every function on AWS would carry the MCP library.
package mcpbus

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/transport/rest"
)

// sessionHeader keeps one session's request ids apart from another's. The bus gives out none, and the relay makes up its own.
const sessionHeader = "Mcp-Session-Id"

// Routes declares /mcp/{name}. GET is there to be answered 405, by which a client knows that no stream is offered.
func Routes(b *bus.Bus) []rest.Route {
	endpoint := rest.Streaming(rest.AsCaller, func(as bus.Caller, w http.ResponseWriter, r *http.Request) error { return serve(b, as, w, r) })
	route := func(pattern, summary string) rest.Route {
		return rest.Route{Pattern: pattern, Function: "mcp", Summary: summary, Endpoint: endpoint}
	}
	return []rest.Route{
		route("POST /mcp/{id}", "Serve MCP to the claw of this name"),
		route("POST /mcp/{id}/{$}", "The same as /mcp/{id}"),
		route("GET /mcp/{id}", "Tell an MCP client that there is no stream"),
		route("GET /mcp/{id}/{$}", "The same as /mcp/{id}"),
	}
}

func serve(b *bus.Bus, as bus.Caller, w http.ResponseWriter, r *http.Request) error {
	claw, err := declaredClaw(r.PathValue("id"), r.URL.RawQuery)
	if err != nil {
		return err
	}
	who, err := as.Lasting(r.Context(), claw)
	if err == nil {
		as, err = as.ForClaimsOf(r.Context(), who)
	}
	if err != nil {
		return err
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		w.WriteHeader(http.StatusMethodNotAllowed)
		return nil
	}
	body, err := rest.ReadBody(w, r, protocol.MaxMessageBytes)
	if err != nil {
		return err
	}
	c := caller{bus: b, as: as, who: who, ctx: r.Context(), call: bus.CallName{Session: r.Header.Get(sessionHeader)}}
	e, out := exchange{backend: c, header: r.Header}, &response{w: w}
	if b.HoldsSockets() { // a function's answer leaves only when it is whole
		e.notify = out.notify
	}
	out.finish(e.answer(r.Context(), body))
	return nil
}

// caller is the claw behind one request.
type caller struct {
	bus  *bus.Bus
	as   bus.Caller
	who  protocol.Credentials
	call bus.CallName
	ctx  context.Context // the HTTP request's, since the library's own outlives a client that hangs up

	progress func(line string) // nil unless the host wants it
}

// callTool gives a refusal to the model as the tool's answer, since it says what to do.
func (c caller) callTool(id protocol.JSON, name string, arguments protocol.JSON, progress func(string)) *mcp.CallToolResult {
	c.call.ID, c.progress = string(id), progress
	answer, err := tools[name](c, arguments)
	if err != nil {
		return textResult(c.bus.Refuse(c.ctx, "a tool", err).Message, true)
	}
	if file, ok := answer.(mcp.Content); ok {
		return &mcp.CallToolResult{Content: []mcp.Content{file}}
	}
	return textResult(string(jsonio.Encode(answer)), false)
}

// cancel outlives its request, since a host need not wait for the answer to a notification.
func (c caller) cancel(id protocol.JSON) error {
	c.call.ID = string(id)
	if err := c.as.CancelCall(context.WithoutCancel(c.ctx), c.who, c.call); err != nil {
		return c.bus.Refuse(c.ctx, "a cancel", err)
	}
	return nil
}

func textResult(text string, isError bool) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: isError}
}
