package a2aagent

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"factbus/shared/agents/blame"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

var errTooLarge = errors.New("it sent more than 16 MiB or a million JSON values; have it store large data elsewhere and send the URL")

// agentError is an error that the agent itself gave.
type agentError struct {
	text    string
	lasting bool // asking again would not help
	inA2A   bool // and not as any web server might
}

func (e *agentError) Error() string { return e.text }

// lastingCodes say that the request is malformed, the task is unknown, or the operation is not offered.
var lastingCodes = []int{-32600, -32601, -32602, -32001, -32004}

// errorOf reads the "error" member of a JSON-RPC or a REST answer.
func errorOf(member protocol.JSON) *agentError {
	var known struct {
		Code    int           `json:"code"`
		Message string        `json:"message"`
		Data    protocol.JSON `json:"data"`
	}
	text := string(member)
	if jsonio.Decode(member, &known) == nil && known.Message != "" {
		text = strings.TrimSpace(fmt.Sprintf("%s (error %d) %s", known.Message, known.Code, []byte(known.Data)))
	}
	return &agentError{payload.Shorten(protocol.MaxTextBytes, text), slices.Contains(lastingCodes, known.Code), true}
}

func httpError(response *http.Response) error {
	text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
	said := &agentError{text: payload.Shorten(protocol.MaxTextBytes, strings.TrimSpace(string(text)))}
	var answer envelope
	if decode(text, &answer) == nil && answer.failed() {
		said = errorOf(answer.Error)
	}
	status := response.StatusCode
	passes := status >= http.StatusInternalServerError || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
	return blame.Response(&agentError{strings.TrimSuffix(response.Status+": "+said.text, ": "), said.lasting || !passes, said.inA2A}, response, text)
}

// costsAnAttempt overrules what an error says of whose fault it is.
func costsAnAttempt(err error) error { return &worker.Failure{Outcome: protocol.Failed, Err: err} }

// isRefusal reports whether the agent would not take the message, and did not merely ask for time.
func isRefusal(err error) bool {
	failure, ok := errors.AsType[*worker.Failure](err)
	return ok && isLasting(err) && failure.Outcome != protocol.Throttled
}

func isLasting(err error) bool {
	said, ok := errors.AsType[*agentError](err)
	return ok && said.lasting || errors.Is(err, errTooLarge)
}
