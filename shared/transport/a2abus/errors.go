package a2abus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/errordetails"

	"factbus/shared/refusal"
	"factbus/shared/transport/jsonrpc"
)

var errorOfCode = map[refusal.Code]error{
	refusal.NotFound:   a2a.ErrTaskNotFound,
	refusal.WrongState: a2a.ErrTaskNotCancelable,
	refusal.Invalid:    a2a.ErrInvalidParams,
	refusal.TooLarge:   a2a.ErrInvalidParams,
	refusal.Conflict:   a2a.ErrInvalidParams,
	refusal.Isolated:   a2a.ErrUnauthorized,
	refusal.Forbidden:  a2a.ErrUnauthorized,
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

// The codes that A2A adds to JSON-RPC's, for the calls that never reach the library.
const (
	unsupportedOperation   = -32004
	unsupportedContentType = -32005
	unsupportedVersion     = -32009
)

var kindOfCode = map[int]error{
	jsonrpc.ParseError:     a2a.ErrParseError,
	jsonrpc.InvalidRequest: a2a.ErrInvalidRequest,
	jsonrpc.InvalidParams:  a2a.ErrInvalidParams,
	unsupportedOperation:   a2a.ErrUnsupportedOperation,
	unsupportedContentType: a2a.ErrUnsupportedContentType,
	unsupportedVersion:     a2a.ErrVersionNotSupported,
}

func writeRefusal(w http.ResponseWriter, call jsonrpc.Request, why *jsonrpc.Error) {
	why.Data = []any{errordetails.NewErrorInfo(a2a.ErrorReason(kindOfCode[why.Code]), a2a.ProtocolDomain, nil)}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(call.Refusal(why)) // a client that has gone needs no answer
}
