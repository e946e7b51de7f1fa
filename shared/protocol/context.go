package protocol

// The bounds of a task's context.
const (
	MaxContextFacts = 10_000
	MaxTurns        = 100
)

// Context answers GET /facts/{id}/context: what a task refers to, for its worker to read.
type Context struct {
	// Inputs are the facts that the payload's input_fact_ids name. One that has results stands for them.
	Inputs []string `json:"inputs"`
	// History is the answered turns that came before it in its thread, oldest first.
	History []TurnIDs `json:"history"`
	// Files are those of the task and of all these facts, with any binary payload, under names that do not clash.
	Files []File `json:"files"`
}

// TurnIDs is one exchange of a thread.
type TurnIDs struct {
	Task    string   `json:"task"`
	Results []string `json:"results"`
}
