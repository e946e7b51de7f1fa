package a2aagent

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2apb/v0/pbjson"

	"factbus/shared/agents/blame"
)

const requestPatience = 30 * time.Second // for a card, or one look at a task

// endpoint is where and how an agent is called.
type endpoint struct {
	web    *http.Client
	url    *url.URL
	tenant string
	rest   bool // and not JSON-RPC
	old    bool // 0.3, and not 1.0
}

// An operation has a name in each version of JSON-RPC, and a verb and a suffix to its path in REST.
type operation struct{ method, oldMethod, verb, suffix string }

var (
	sendMessage   = operation{"SendMessage", "message/send", http.MethodPost, ":send"}
	streamMessage = operation{"SendStreamingMessage", "message/stream", http.MethodPost, ":stream"}
	getTask       = operation{"GetTask", "tasks/get", http.MethodGet, ""}
	cancelTask    = operation{"CancelTask", "tasks/cancel", http.MethodPost, ":cancel"}
)

// send starts a task. Its answer is a stream of events, or one.
func (e endpoint) send(ctx context.Context, m *a2a.Message, streams bool) (io.ReadCloser, error) {
	op := sendMessage
	if streams {
		op = streamMessage
	}
	request := &a2a.SendMessageRequest{Tenant: e.tenant, Message: m, Config: &a2a.SendMessageConfig{ReturnImmediately: !streams}}
	var params any = request
	if e.old && e.rest {
		text, err := pbjson.ToProtoSendMessageRequest(request)
		if err != nil {
			return nil, err
		}
		params = json.RawMessage(text)
	} else if e.old {
		params = a2av0.FromV1SendMessageRequest(request)
	}
	return e.call(ctx, op, "message", params)
}

// onTask gets or cancels a task, and returns it.
func (e endpoint) onTask(ctx context.Context, op operation, id string) (*event, error) {
	ctx, cancel := context.WithTimeout(ctx, requestPatience)
	defer cancel()
	var params any = a2a.GetTaskRequest{Tenant: e.tenant, ID: a2a.TaskID(id)}
	if e.rest {
		params = struct{}{} // the path says it all
	}
	body, err := e.call(ctx, op, "tasks/"+url.PathEscape(id), params)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	text, err := readWhole(body)
	if err != nil {
		return nil, err
	}
	return readEvent(text)
}

func (e endpoint) call(ctx context.Context, op operation, resource string, params any) (io.ReadCloser, error) {
	method, prefix, accept := op.method, url.PathEscape(e.tenant), "application/json"
	if e.old {
		method, prefix = op.oldMethod, a2av0.RESTPathPrefix
	}
	if op == streamMessage {
		accept = "text/event-stream"
	}
	if e.rest {
		return e.open(ctx, op.verb, e.url.JoinPath(prefix, resource+op.suffix), params, accept)
	}
	return e.open(ctx, http.MethodPost, e.url, map[string]any{"jsonrpc": "2.0", "id": rand.Text(), "method": method, "params": params}, accept)
}

// open returns the body of a 2xx answer. Its errors leave out the address, whose path may hold a key.
func (e endpoint) open(ctx context.Context, verb string, address *url.URL, body any, accept string) (io.ReadCloser, error) {
	var text bytes.Buffer
	header := http.Header{"Accept": {accept}}
	if verb == http.MethodPost {
		header.Set("Content-Type", "application/json")
		if err := json.NewEncoder(&text).Encode(body); err != nil {
			return nil, err
		}
	}
	if header.Set(a2a.SvcParamVersion, string(a2a.Version)); e.old {
		header.Set(a2a.SvcParamVersion, string(a2av0.Version))
	}
	request, err := http.NewRequestWithContext(ctx, verb, address.String(), &text)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	request.Header = header
	response, err := blame.Do(e.web, request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		defer response.Body.Close()
		return nil, httpError(response)
	}
	return response.Body, nil
}
