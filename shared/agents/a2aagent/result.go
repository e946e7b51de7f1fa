package a2aagent

import (
	"errors"
	"slices"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/payload"
	"factbus/shared/support/a2aparts"
)

var (
	errMissed      = errors.New("its stream ended early, and its finished task does not hold the rest of the answer")
	errOnlyThought = errors.New("it completed with only its reasoning, and no answer")
)

// result is a completed task's artifacts, or else what the agent said.
func (t *remoteTask) result() (parts a2a.ContentParts, err error) {
	for _, a := range t.artifacts {
		if t.missed && !a.whole {
			return nil, errMissed
		}
		parts = append(parts, joinText(a.parts, "")...) // a streamed text comes in chunks
	}
	if len(parts) == 0 {
		parts, err = t.spokenAnswer()
	}
	if len(parts) == 0 && err == nil && t.thought {
		return nil, errOnlyThought
	}
	return parts, err
}

// spokenAnswer has to tell notes of progress from pieces of one text, which A2A sends in the same way.
// A closing message is the answer, unless the messages before it were plainly pieces that it does not repeat.
func (t *remoteTask) spokenAnswer() (a2a.ContentParts, error) {
	pieces, closing := t.said, t.note
	if t.id == "" { // the messages were all that there was
		closing = nil
	}
	recorded := len(t.history) > 0 && strings.HasPrefix(textOf(slices.Concat(t.history...)), textOf(slices.Concat(t.said...)))
	if recorded {
		pieces = t.history
	}
	lost := t.missed && len(t.said) > 0 && !recorded
	joined := joinPieces(pieces)
	whole, last := strings.TrimSpace(textOf(joined)), textOf(closing)
	switch {
	case len(closing) > 0 && (!areFragments(append(slices.Clip(pieces), closing)) || strings.Contains(last, whole)):
		return closing, nil
	case lost:
		return nil, errMissed
	case len(t.said) == 0 && len(pieces) > 1 && !areFragments(pieces): // a record of whole messages ends with the answer
		return pieces[len(pieces)-1], nil
	case last != "" && strings.HasSuffix(whole, strings.TrimSpace(last)):
		return joined, nil
	}
	return joinText(slices.Concat(joined, closing), ""), nil
}

// areFragments reports whether messages were cut from one text, as a space at one of the cuts shows.
func areFragments(pieces []a2a.ContentParts) bool {
	for i := 1; i < len(pieces); i++ {
		if strings.HasSuffix(textOf(pieces[i-1]), " ") || strings.HasPrefix(textOf(pieces[i]), " ") {
			return true
		}
	}
	return false
}

// extends reports whether a message repeats too much of the one before for that to be chance, and goes on from it.
func extends(later, earlier a2a.ContentParts) bool {
	const beyondChance = 100 // bytes
	before := textOf(earlier)
	rest, repeats := strings.CutPrefix(textOf(later), before)
	return repeats && rest != "" && len(before) > beyondChance && len(earlier) == 1
}

// joinPieces puts messages end to end, unless each one is the text so far.
func joinPieces(pieces []a2a.ContentParts) a2a.ContentParts {
	grows := len(pieces) > 1 && len(textOf(pieces[len(pieces)-1])) > len(textOf(pieces[0]))
	for i := 1; grows && i < len(pieces); i++ {
		before := textOf(pieces[i-1])
		grows = before != "" && strings.HasPrefix(textOf(pieces[i]), before)
	}
	if grows {
		return pieces[len(pieces)-1]
	}
	return joinText(slices.Concat(pieces...), "")
}

// noteText is what the agent says about its task's state.
func (t *remoteTask) noteText() string {
	if len(t.note) == 0 {
		return ""
	}
	return payload.Text(a2aparts.Payload(joinText(t.note, " ")))
}
