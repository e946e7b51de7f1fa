package rules

import (
	"slices"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Stream is the head's count of a stream. The chunks of each renewal are one piece, which is stored apart.
type Stream struct {
	Wanted bool `cbor:"1,keyasint" json:"wanted"`
	Pieces int  `cbor:"2,keyasint,omitempty" json:"pieces,omitzero"`
	Bytes  int  `cbor:"3,keyasint,omitempty" json:"bytes,omitzero"`
}

// CheckRenew validates a renewal.
func CheckRenew(r protocol.RenewRequest) error {
	if r.Usage != (protocol.Usage{}) {
		return invalid("usage goes with the resolve, fail or release that ends the attempt")
	}
	size := 0
	for _, c := range r.Chunks {
		if size += c.Size(); (c.Text == "") == (c.Progress == "") {
			return invalid("each of chunks must have either text or progress")
		}
	}
	if size > protocol.MaxAppendBytes {
		return refusal.New(refusal.TooLarge, "chunks come to %d bytes, and the limit is %d; send them in several renewals", size, protocol.MaxAppendBytes)
	}
	return CheckLease(r.LeaseSeconds)
}

// append takes in the chunks of the holder's renewal, unless it has them already. It returns the stream's next piece, if they make one.
func (h *Head) append(r protocol.RenewRequest) (piece []protocol.Chunk) {
	if len(r.Chunks) == 0 || r.Sequence > 0 && r.Sequence <= h.Appended {
		return nil
	}
	h.Appended = max(h.Appended, r.Sequence)
	h.noteProgress(r.Chunks)
	for _, c := range r.Chunks {
		if !h.Stream.Wanted || h.Stream.Bytes > protocol.MaxStreamBytes {
			break
		}
		if h.Stream.Bytes += c.Size(); h.Stream.Bytes > protocol.MaxStreamBytes {
			piece = append(piece, protocol.Chunk{Attempt: h.Attempt, Cut: true})
		} else {
			piece = append(piece, protocol.Chunk{Attempt: h.Attempt, Text: c.Text, Progress: c.Progress})
		}
	}
	if piece != nil {
		h.Stream.Pieces++
	}
	return piece
}

// noteProgress keeps the lines of one renewal, or the last of them that fit, for its event.
func (h *Head) noteProgress(chunks []protocol.Chunk) {
	var lines []string
	room := protocol.MaxProgressBytes
	for _, c := range slices.Backward(chunks) {
		if line := progressLine(c.Progress); line != "" {
			if h.ProgressLines, room = h.ProgressLines+1, room-len(line)-1; room >= 0 {
				lines = append(lines, line)
			}
		}
	}
	if slices.Reverse(lines); lines != nil {
		h.Progress = strings.Join(lines, "\n")
	}
}

func progressLine(text string) string {
	return strings.ReplaceAll(cut(text, maxProgressBytes), "\n", " ")
}

// LatestProgress is the last line.
func (h *Head) LatestProgress() string { return h.Progress[strings.LastIndexByte(h.Progress, '\n')+1:] }
