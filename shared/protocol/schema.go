package protocol

// SchemaRequest is the body of PUT /schemas/{type}.
type SchemaRequest struct {
	Version       string `json:"version"        cbor:"1,keyasint"`
	Description   string `json:"description"    cbor:"2,keyasint,omitempty"`
	Schema        JSON   `json:"schema"         cbor:"3,keyasint"`
	AutoSupersede bool   `json:"auto_supersede" cbor:"4,keyasint,omitempty"`
}

// Schema is one version of the JSON Schema that a type's payloads must fit.
type Schema struct {
	Type string `json:"fact_type"`
	SchemaRequest
	Fields   []Field  `json:"fields"`
	Required []string `json:"required_payload_fields"`
}

// Field sums up one top-level property of a Schema.
type Field struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Required    bool   `json:"required"`
	Description string `json:"description"`
}

// ValidateRequest is the body of POST /schemas/{type}/validate.
type ValidateRequest struct {
	Payload JSON `json:"payload"`
}

// Validation says whether a payload would be accepted.
type Validation struct {
	Valid         bool     `json:"valid"`
	Errors        []string `json:"errors"`
	Type          string   `json:"fact_type"`
	SchemaVersion string   `json:"schema_version"`
}
