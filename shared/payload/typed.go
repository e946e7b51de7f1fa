package payload

import (
	"errors"

	"github.com/go-json-experiment/json"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// From makes a payload of a value: of a string its text, and of anything else the JSON object that it encodes as.
func From(value any) (protocol.JSON, error) {
	if text, ok := value.(string); ok {
		return OfText(text), nil
	}
	encoded, err := json.Marshal(value)
	if err == nil && protocol.JSON(encoded).Kind() != '{' {
		err = errors.New("a payload must be a string, or encode as a JSON object")
	}
	return encoded, err
}

// As is the reverse of From. Its error names the field that does not fit.
func As[T any](p protocol.JSON) (value T, err error) {
	if text, ok := any(&value).(*string); ok {
		*text = Text(Without(p, protocol.InputsField))
		return value, nil
	}
	return value, jsonio.Decode(p, &value)
}
