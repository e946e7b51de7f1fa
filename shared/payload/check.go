package payload

import (
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// CheckObject validates a payload or a schema, which must be valid JSON, and returns it compact.
func CheckObject(field string, value protocol.JSON) (protocol.JSON, error) {
	compact, depth := jsonio.Compact(value)
	switch {
	case len(compact) == 0 || compact[0] == 'n':
		return protocol.JSON("{}"), nil
	case compact[0] != '{':
		return nil, refusal.New(refusal.Invalid, `%s must be an object, such as {"text": "…"}`, field)
	case len(compact) > protocol.MaxPayloadBytes:
		return nil, refusal.New(refusal.TooLarge, "%s is %d bytes; the limit is %d (96 KiB). Upload it as payload_file, or store the data elsewhere and send its URL",
			field, len(compact), protocol.MaxPayloadBytes)
	case depth > protocol.MaxPayloadDepth:
		return nil, refusal.New(refusal.Invalid, "%s is nested %d deep; the limit is %d", field, depth, protocol.MaxPayloadDepth)
	}
	return compact, nil
}
