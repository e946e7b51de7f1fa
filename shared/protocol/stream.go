package protocol

// The limits of streams and progress.
const (
	MaxStreamBytes   = 8 << 20  // over all of a task's attempts
	MaxAppendBytes   = 32 << 10 // in the chunks of one renewal
	MaxProgressBytes = 4 << 10  // in the lines of one fact_progress event
)

// Chunk is a part of what a holder tells while it works. It has text, or progress, or is cut.
type Chunk struct {
	Text     string `json:"text,omitzero"     cbor:"1,keyasint,omitempty"` // the next part of the answer
	Progress string `json:"progress,omitzero" cbor:"2,keyasint,omitempty"` // one line

	// The bus sets these. Text of another attempt starts the answer again.
	Attempt int  `json:"attempt,omitzero" cbor:"3,keyasint,omitempty"`
	Cut     bool `json:"cut,omitzero"     cbor:"4,keyasint,omitempty"` // the stream is full, and ends here
}

// Size is what the chunk counts toward the limits. It allows for the record around it, so that tiny chunks are bounded too.
func (c Chunk) Size() int { return len(c.Text) + len(c.Progress) + 16 }

// StreamPage answers GET /facts/{id}/stream.
type StreamPage struct {
	Chunks []Chunk `json:"chunks"`
	Next   int     `json:"next"`  // where to read on from
	Ended  bool    `json:"ended"` // the fact has ended, and these are its last chunks
}
