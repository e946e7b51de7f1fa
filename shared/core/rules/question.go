package rules

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/jsonio"
)

// usualDeadline keeps the questions that nobody answers from piling up for ever.
const usualDeadline = 30 * 24 * time.Hour

// The words for an approval. Anything else is refused, since "yes, but not yet" is no yes.
var (
	yeses = []string{"yes", "y", "approve", "approved", "是"}
	noes  = []string{"no", "n", "reject", "deny", "否"}
)

// IsQuestion reports whether the fact is a question to a person. It is a broadcast, so that nobody can claim it.
func (h *Head) IsQuestion() bool { return h.Type == protocol.QuestionType }

// IsForAll reports whether any number of claws may answer the fact.
func (h *Head) IsForAll() bool { return h.Mode == protocol.Broadcast && !h.IsQuestion() }

// asQuestion fills in what a question always has.
func asQuestion(d protocol.Draft) (protocol.Draft, error) {
	q := d.Question
	d.Type, d.Kind, d.Mode, d.TTLSeconds = protocol.QuestionType, protocol.Request, protocol.Broadcast, nil
	var asked struct {
		Text string `json:"text"`
	}
	switch {
	case jsonio.Decode(d.Payload, &asked) != nil || strings.TrimSpace(asked.Text) == "":
		return d, invalid(`a question needs a payload with its text, such as {"text": "Which seat?"}`)
	case q.Approval && len(q.Choices) > 0:
		return d, invalid("an approval is answered yes or no, and takes no choices")
	}
	for i, choice := range q.Choices {
		if strings.TrimSpace(choice) == "" || slices.IndexFunc(q.Choices, sameWord(choice)) != i {
			return d, invalid("choice %d, %.60q, is empty or repeats another", i+1, choice)
		}
	}
	if q.Default != nil {
		if _, _, err := readAnswer(q, *q.Default); err != nil {
			return d, refusal.Within("default", err)
		}
	}
	return d, firstFault(checkWords("choices", q.Choices), checkAtLeast("deadline_seconds", q.DeadlineSeconds, 1))
}

func sameWord(word string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(strings.TrimSpace(word), strings.TrimSpace(other)) }
}

// readAnswer returns the answer as the question's asker gets it, and whether it is a no. A no may go on with a reason.
func readAnswer(q *protocol.Question, text string) (answer string, declined bool, _ error) {
	text = strings.TrimSpace(text)
	switch choice := slices.IndexFunc(q.Choices, sameWord(text)); {
	case text == "":
		return "", false, invalid("the answer is empty")
	case choice >= 0:
		return q.Choices[choice], false, nil
	case len(q.Choices) > 0:
		return "", false, invalid("%.60q is none of the choices: %s", text, strings.Join(q.Choices, ", "))
	case !q.Approval:
		return text, false, nil
	case slices.ContainsFunc(yeses, sameWord(strings.TrimRight(text, ".!"))):
		return "yes", false, nil
	}
	if end := strings.IndexAny(text+",", ",:;.!，："); slices.ContainsFunc(noes, sameWord(text[:end])) {
		return text, true, nil
	}
	return "", false, invalid(`an approval is answered "yes", "no" or "no: REASON", not %.60q`, text)
}

// CheckAnswerer refuses an approval from the side that asks for it. parent is the task that asks, if it is kept,
// and within the task that the request is made for, if any.
func (f Fact) CheckAnswerer(key *Key, parent, within *Head) error {
	// A task whose own publisher holds it, such as a run, is that person's program, and no worker.
	askedByWorker := parent != nil && parent.Holder != parent.Source
	switch {
	case !f.IsQuestion():
		return refusal.New(refusal.WrongState, "fact %s is no question; `factbus inbox` lists the open ones", f.ID)
	case key.IsNarrow() && (f.Caller != key.ID || f.Question.Approval):
		return refusal.New(refusal.Forbidden, "answering question %s needs a key with the role agent", f.ID)
	case !f.Question.Approval:
		return nil
	case within != nil && cmp.Or(within.Root, within.ID) == f.Root:
		return refusal.New(refusal.Forbidden, "a task cannot approve itself, or any other of its tree; a person must answer question %s", f.ID)
	case askedByWorker && key.ID == f.KeyID && key.Role != protocol.Admin:
		return refusal.New(refusal.Forbidden, "the task that asks has this key, and cannot approve itself; answer with another key, or one with the role admin")
	}
	return nil
}

// Answer ends an open question. It returns the draft of the result, or nil after a no.
func (f Fact) Answer(text string, by protocol.Answerer, now Time) (*Draft, error) {
	if f.AnsweredBy != nil && f.State.Ended() {
		return nil, refusal.New(refusal.WrongState, "question %s was already answered by %s", f.ID, f.AnsweredBy)
	}
	if f.State != protocol.Published {
		return nil, f.wrongState()
	}
	answer, declined, err := readAnswer(f.Question, text)
	if err = firstFault(err, checkWord("by", by.Name)); err != nil {
		return nil, err
	}
	if declined {
		f.die(protocol.Declined, now)
		f.AnsweredBy, f.LastError = &by, cut(by.String()+" said: "+answer, protocol.MaxTextBytes)
		return nil, nil
	}
	// A person has no claw, so the answer's source is an id that none has.
	result, err := CheckDraft(protocol.Draft{
		Type: protocol.ResultType(f.Type), Kind: protocol.Resolution, Mode: protocol.Broadcast, Payload: payload.OfText(answer), ParentID: f.ID,
	}, protocol.DeriveID("person"), &Key{ID: by.Key.ID, Name: by.Key.Name})
	if err != nil {
		return nil, err
	}
	f.enter(protocol.Resolved, now)
	f.AnsweredBy, f.Results, f.LastError = &by, 1, ""
	return &result, nil
}
