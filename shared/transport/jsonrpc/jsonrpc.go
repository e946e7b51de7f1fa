// Package jsonrpc reads a JSON-RPC 2.0 request before the MCP or A2A library does.
// Those round a long id, and build whatever a body describes, at any cost.
package jsonrpc

import (
	"bytes"
	"crypto/rand"
	"fmt"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// The error codes that JSON-RPC defines.
const (
	ParseError     = -32700
	InvalidRequest = -32600
	MethodNotFound = -32601
	InvalidParams  = -32602
)

// The limits of a request.
const (
	MaxValues = 50_000 // more than a payload can hold
	MaxDepth  = 2 * protocol.MaxPayloadDepth
	longestID = 1 << 10 // bytes
)

// Request is a call, or a notification if it has no ID. Its ID is kept as it was written.
type Request struct {
	Version string        `json:"jsonrpc"`
	ID      protocol.JSON `json:"id,omitzero"`
	Method  string        `json:"method"`
	Params  protocol.JSON `json:"params"`
}

// Error is what a response holds in place of a result.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    any    `json:"data,omitzero"`
}

// Errorf makes an Error.
func Errorf(code int, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Read reads one request, and leaves its params as text. With an error it still returns the id, if there is a valid one.
func Read(text []byte) (r Request, _ *Error) {
	err := jsonio.Decode(text, &r)
	if refusal.CodeOf(err) == refusal.NotJSON {
		return Request{}, Errorf(ParseError, "%v", err)
	}
	if kind := r.ID.Kind(); r.ID != nil && kind != '"' && kind != '0' && kind != 'n' || len(r.ID) > longestID {
		return Request{}, Errorf(InvalidRequest, "id must be a string or a number, of at most %d bytes", longestID)
	}
	if r.Params == nil || r.Params.Kind() == 'n' {
		r.Params = protocol.JSON("{}")
	}
	switch _, depth := jsonio.Measure(r.Params); {
	case err != nil:
		return r, Errorf(InvalidRequest, "%v", err)
	case r.Version != "2.0" || r.Method == "":
		return r, Errorf(InvalidRequest, `a request needs "jsonrpc": "2.0" and a method`)
	case r.Params.Kind() != '{':
		return r, Errorf(InvalidParams, "params must be an object")
	case depth > MaxDepth:
		return r, Errorf(InvalidParams, "params nest more than %d deep; a payload may nest %d deep", MaxDepth, protocol.MaxPayloadDepth)
	}
	return r, nil
}

// Refusal is the response that answers the request with an error.
func (r Request) Refusal(why *Error) []byte {
	return jsonio.Encode(struct {
		Version string        `json:"jsonrpc"`
		ID      protocol.JSON `json:"id"`
		Error   *Error        `json:"error"`
	}{"2.0", r.ID, why})
}

// ForLibrary is the request under a stand-in id, and a function that puts the true id into a response.
func (r Request) ForLibrary() (request []byte, restoreID func(response []byte) []byte) {
	id, standIn := jsonio.Encode(r.ID), jsonio.Encode(rand.Text())
	r.ID = standIn
	return jsonio.Encode(r), func(response []byte) []byte { return bytes.ReplaceAll(response, standIn, id) }
}
