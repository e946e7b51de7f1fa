package jsonio

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/protocol"
)

// requestLimits stop at a list's limit. An item of two bytes can take hundreds in memory, so a check afterwards is too late.
var requestLimits = json.JoinUnmarshalers(
	json.UnmarshalFunc(wholeNumber),
	AtMost[protocol.Draft](protocol.MaxResults),
	AtMost[protocol.BatchItem](protocol.MaxBatch),
	AtMost[protocol.Chunk](protocol.MaxAppendBytes/protocol.Chunk{}.Size()),
	AtMost[protocol.File](protocol.MaxFiles),
	AtMost[string](protocol.MaxListItems),
	AtMost[int](protocol.MaxListItems),
	AtMost[protocol.JSON](protocol.MaxListItems),
	AtMost[protocol.Kind](protocol.MaxListItems),
	AtMost[protocol.Mode](protocol.MaxListItems),
	AtMost[protocol.State](protocol.MaxListItems),
)

// DecodeRequest is Decode for what a caller sends to the bus. It refuses a list that is over its limit.
var DecodeRequest = RequestDecoder()

// RequestDecoder is DecodeRequest for an interface that has lists of its own.
func RequestDecoder(limits ...*json.Unmarshalers) func(data []byte, v any) error {
	all := json.JoinOptions(options, json.WithUnmarshalers(json.JoinUnmarshalers(append(limits, requestLimits)...)))
	return func(data []byte, v any) error { return decode(data, v, all) }
}

// tooLong is the error for a list that has more items than its limit.
type tooLong struct {
	place jsontext.Pointer
	limit int
}

func (tooLong) Error() string { return "the list is too long" }

// AtMost is a limit on every list of Item.
func AtMost[Item any](limit int) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(in *jsontext.Decoder, list *[]Item) error {
		if in.PeekKind() != '[' {
			return errors.ErrUnsupported // null, or a mistake that the library names
		}
		if _, err := in.ReadToken(); err != nil {
			return err
		}
		if *list = (*list)[:0]; *list == nil {
			*list = []Item{}
		}
		for in.PeekKind() != ']' {
			if len(*list) == limit {
				return tooLong{in.StackPointer().Parent(), limit}
			}
			*list = append(*list, *new(Item))
			if err := json.UnmarshalDecode(in, &(*list)[len(*list)-1]); err != nil {
				return err
			}
		}
		_, err := in.ReadToken()
		return err
	})
}
