package a2abus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/errordetails"

	"factbus/shared/jsonio"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

var errorOfCode = map[refusal.Code]error{
	refusal.NotFound:   a2a.ErrTaskNotFound,
	refusal.WrongState: a2a.ErrTaskNotCancelable,
	refusal.Invalid:    a2a.ErrInvalidParams,
	refusal.TooLarge:   a2a.ErrInvalidParams,
	refusal.Conflict:   a2a.ErrInvalidParams,
	refusal.Isolated:   a2a.ErrUnauthorized,
}

// translate gives a refusal its A2A code. Each method's error passes through it, so that none of the store's reaches a client.
func (a agent) translate(ctx context.Context, err *error) {
	if _, translated := errors.AsType[*a2a.Error](*err); *err == nil || translated {
		return
	}
	why := a.bus.Refuse(ctx, "an A2A call", *err)
	*err = a2a.NewError(cmp.Or(errorOfCode[why.Code], a2a.ErrServerError), why.Message)
}

func refuse(kind error, format string, args ...any) error {
	return a2a.NewError(kind, fmt.Sprintf(format, args...))
}

// envelope is as much of a JSON-RPC request as it takes to choose a version, or to refuse it.
type envelope struct {
	ID     protocol.JSON `json:"id"`
	Method string        `json:"method"`
}

func (e envelope) refuse(w http.ResponseWriter, code int, kind error, message string) {
	details := []any{errordetails.NewErrorInfo(a2a.ErrorReason(kind), a2a.ProtocolDomain, nil)}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(jsonio.Encode(map[string]any{ // a client that has gone needs no answer
		"jsonrpc": "2.0", "id": e.ID, "error": map[string]any{"code": code, "message": message, "data": details},
	}))
}
