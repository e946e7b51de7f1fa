package reasoning

import "strings"

// Filter passes on the answer in a text that comes in pieces. Where it cannot tell answer from reasoning it holds
// the rest back, so its caller must still Strip the whole text.
type Filter struct {
	// Opened says that the text starts within reasoning, since the model's template puts the opening tag in the prompt.
	// Nothing else shows that until the closing tag has come.
	Opened bool

	state  filterState
	start  int    // of what has not been dealt with
	search int    // where to look on for a tag
	closer string // that ends the reasoning which is open
	began  bool   // there was reasoning, so white space before the answer goes too
}

type filterState uint8

const (
	undecided filterState = iota
	inReasoning
	inAnswer
	holdingBack
)

// longestTag is at least the length of any tag.
const longestTag = 64

// Next is given all the text so far, and returns the part of the answer that is new.
func (f *Filter) Next(text string) string {
	if f.start > len(text) {
		f.state = holdingBack
	}
	for before := holdingBack; f.state != before && f.state != holdingBack; {
		switch before = f.state; f.state {
		case undecided:
			f.decide(text)
		case inReasoning:
			f.findEnd(text)
		default:
			return f.pass(text)
		}
	}
	return ""
}

func (f *Filter) decide(text string) {
	rest := trimStart(text[f.start:])
	mayStart := func(mark string) bool { return strings.HasPrefix(mark, rest) }
	for opener, closer := range closers {
		if mayStart(opener) {
			return
		}
		if strings.HasPrefix(rest, opener) {
			f.state, f.closer, f.search = inReasoning, closer, len(text)-len(rest)+len(opener)
			return
		}
	}
	switch {
	case strings.HasPrefix(rest, "<|") || strings.HasPrefix(rest, "analysis") && !strings.HasPrefix(rest, "analysis ") && rest != "analysis": // Harmony
		f.state = holdingBack
	case mayStart("analysis"):
	case f.Opened && !f.began:
		f.state, f.closer = inReasoning, "</think>"
	case f.began:
		f.state, f.start = inAnswer, len(text)-len(rest)
	default:
		f.state = inAnswer
	}
}

// findEnd passes over a closing tag that may be talked about. A quote that has yet to close counts as one.
func (f *Filter) findEnd(text string) {
	if strings.HasPrefix(f.closer, "<|") { // Harmony ends its answer with a token too
		f.state = holdingBack
		return
	}
	for {
		found := strings.Index(text[f.search:], f.closer)
		if found < 0 {
			f.search = max(f.search, len(text)-longestTag)
			return
		}
		at := f.search + found
		end := at + len(f.closer)
		if after := text[end:]; len(after) < len(" tokens.") && (after == "" || after[0] == ' ') {
			return
		}
		line := text[strings.LastIndexByte(text[:at], '\n')+1 : at]
		quoted := strings.Count(line, `"`)%2 == 1 || strings.Count(line, "`")%2 == 1 || strings.Count(text[:at], "```")%2 == 1
		if f.search = end; !quoted && !isMention(text, at, f.closer) {
			f.state, f.start, f.began = undecided, end, true
			return
		}
	}
}

// pass stops at a closing tag that nothing opened, since what came before it may then have been reasoning.
func (f *Filter) pass(text string) string {
	for _, closer := range closers {
		if !f.began && strings.Contains(text[max(0, f.start-longestTag):], closer) {
			f.state = holdingBack
			return ""
		}
	}
	fresh := text[f.start:]
	f.start = len(text)
	return fresh
}
