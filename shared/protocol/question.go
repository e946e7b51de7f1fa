package protocol

import (
	"cmp"
	"strconv"
)

// QuestionType is the type of every question to a person. One is open while it is published.
const QuestionType = "factbus.question"

// Question makes a draft a question to a person, whose text is the payload's. Its answer is its result.
type Question struct {
	Choices []string `json:"choices,omitempty" cbor:"1,keyasint,omitempty"`
	// Approval asks for a yes or a no. After a no the question is dead, and so is whatever waits for it.
	Approval bool `json:"approval,omitzero" cbor:"2,keyasint,omitempty"`
	// After the deadline, 30 days if it is unset, the default is the answer. Without a default the question dies.
	DeadlineSeconds *float64 `json:"deadline_seconds,omitzero" cbor:"3,keyasint,omitempty"`
	Default         *string  `json:"default,omitzero"          cbor:"4,keyasint,omitempty"`
}

// AnswerRequest is the body of POST /facts/{id}/answer.
type AnswerRequest struct {
	Answer string `json:"answer"`
	// By is the person's own word for who they are. The bus adds their key.
	By string `json:"by,omitzero"`
}

// Answerer says who answered a question.
type Answerer struct {
	Name      string  `json:"name,omitzero"       cbor:"1,keyasint,omitempty"`
	Key       KeyName `json:"key,omitzero"        cbor:"2,keyasint,omitzero"`
	ByDefault bool    `json:"by_default,omitzero" cbor:"3,keyasint,omitempty"`
}

func (a Answerer) String() string {
	key := cmp.Or(a.Key.Name, a.Key.ID)
	switch {
	case a.ByDefault:
		return "the default"
	case a.Name != "" && key != "" && a.Name != key:
		return a.Name + " (key " + key + ")"
	}
	return cmp.Or(a.Name, key, "somebody")
}

// WaitRequest is the body of POST /facts/{id}/wait, by which a task's holder says that it waits for a fact to end.
// It needs the holder's key and no token, so that a program which the holder has started can send it.
type WaitRequest struct {
	Attempt *int   `json:"attempt,omitzero"`
	For     string `json:"for"`
	// Stop says that it has given up waiting.
	Stop bool `json:"stop,omitzero"`
}

// StepType is the type of the fact that records a step of a task's own.
const StepType = "factbus.step"

// IDOfStep is the id of that fact.
func IDOfStep(task *Fact, name string) string { return StepID(task.ID, task.Sequence, name) }

// StepID is IDOfStep for a task's id and sequence number.
func StepID(task string, sequence int64, name string) string {
	return DeriveID("step", task, strconv.FormatInt(sequence, 10), name)
}
