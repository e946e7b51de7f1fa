package protocol

import (
	"slices"
	"strings"
)

// The limits on files.
const (
	MaxFileBytes int64 = 2 << 30
	MaxFiles           = 64 // of one fact. Each is a write in the fact's commit, which holds 100
)

// The media types of a payload that travels as a file, unless it is binary, and of bytes that are not known.
const (
	TextType   = "text/plain; charset=utf-8"
	JSONType   = "application/json"
	BinaryType = "application/octet-stream"
)

// Digest says which bytes a blob holds.
type Digest struct {
	Size   int64  `json:"size"   cbor:"1,keyasint"`
	SHA256 string `json:"sha256" cbor:"2,keyasint"` // in lower-case hex
}

// File is a blob as a fact names it.
type File struct {
	Name      string `json:"name"                cbor:"3,keyasint"` // a relative path, with slashes
	MediaType string `json:"media_type,omitzero" cbor:"4,keyasint"`
	Digest
	BlobID string `json:"blob_id" cbor:"5,keyasint"`
	// FactID is the fact through which the file is read. In a draft it shows that the key may see a blob that another uploaded.
	FactID string `json:"fact_id,omitzero" cbor:"-"`
}

// Path is where the file is downloaded, below the bus's URL.
func (f File) Path() string { return "/facts/" + f.FactID + "/files/" + f.BlobID }

// IsText reports whether the media type says that the file is UTF-8 text.
func (f File) IsText() bool {
	return f.MediaType == JSONType || strings.HasSuffix(strings.ToLower(f.MediaType), "charset=utf-8")
}

// AllFiles lists files, and then the payload's file if there is one.
func AllFiles(files []File, payload *File) []File {
	if payload == nil {
		return files
	}
	return append(slices.Clip(files), *payload)
}

// Attachments lists the fact's files, and then its payload's file if it has one.
func (f *Fact) Attachments() []File { return AllFiles(f.Files, f.PayloadFile) }

// BareType is the media type without its parameters.
func (f File) BareType() string {
	kind, _, _ := strings.Cut(f.MediaType, ";")
	return kind
}

// WholeField is the member that the bus adds to the start of a payload, for a reader that knows nothing of files.
const WholeField = "whole_payload"

// UploadRequest is the body of POST /blobs.
type UploadRequest struct {
	Digest
}

// Upload answers an UploadRequest. The client PUTs the bytes to the URL with the headers, and then POSTs /blobs/{id}/finish.
type Upload struct {
	BlobID string `json:"blob_id"`
	// URL is a path below the bus's URL, which takes the key, or else a whole URL, which must not be sent the key.
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

// Blob is an upload that is finished, and that a fact can name.
type Blob struct {
	BlobID string `json:"blob_id"`
	Digest
}
