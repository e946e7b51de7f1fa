package jsonio

import (
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"factbus/shared/protocol"
)

// requestOptions stop at a list's limit. An item of two bytes can take hundreds in memory, so a check afterwards is too late.
var requestOptions = json.JoinOptions(options, json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFunc(wholeNumber),
	atMost[protocol.Draft](protocol.MaxResults),
	atMost[protocol.BatchItem](protocol.MaxBatch),
	atMost[protocol.Chunk](protocol.MaxAppendBytes/protocol.Chunk{}.Size()),
	atMost[protocol.File](protocol.MaxFiles),
	atMost[string](protocol.MaxListItems),
	atMost[int](protocol.MaxListItems),
	atMost[protocol.JSON](protocol.MaxListItems),
	atMost[protocol.Kind](protocol.MaxListItems),
	atMost[protocol.Mode](protocol.MaxListItems),
	atMost[protocol.State](protocol.MaxListItems),
)))

// DecodeRequest is Decode for what a caller sends to the bus. It refuses a list that is over its limit.
func DecodeRequest(data []byte, v any) error { return decode(data, v, requestOptions) }

// tooLong is the error for a list that has more items than its limit.
type tooLong struct {
	place jsontext.Pointer
	limit int
}

func (tooLong) Error() string { return "the list is too long" }

func atMost[Item any](limit int) *json.Unmarshalers {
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
