package protocol

import (
	"regexp"
	"strings"
)

// InputsField is the member of a payload that lists facts for the worker to fetch.
// So a task can be given more than one payload holds. An id of a fact with results stands for those results.
const InputsField = "input_fact_ids"

// ThreadPrefix and a thread's name make the type of each task in that conversation.
// A thread that is named by a fact's id goes on from that fact.
const ThreadPrefix = "thread."

var threadName = regexp.MustCompile(`^[\pL\pN_-]+$`)

// ThreadOf returns the name of the thread that tasks of a type are in, or "" if they are in none.
func ThreadOf(factType string) string {
	if name, ok := strings.CutPrefix(factType, ThreadPrefix); ok && threadName.MatchString(name) {
		return name
	}
	return ""
}
