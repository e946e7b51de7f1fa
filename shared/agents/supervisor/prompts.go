package supervisor

import (
	"embed"
	"fmt"
	"strings"
	"text/template"

	"factbus/shared/agents/plan"
	"factbus/shared/protocol"
)

//go:embed prompts
var promptFiles embed.FS

var prompts = template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join, "cut": excerpt}).ParseFS(promptFiles, "prompts/*.txt"))

// excerpt keeps what is only background from crowding a prompt. It tells the model of a cut.
func excerpt(bytes int, text string) string {
	if len(text) <= bytes {
		return text
	}
	return fmt.Sprintf("%s [%d bytes cut]", strings.ToValidUTF8(text[:bytes], ""), len(text)-bytes)
}

// brief is what a prompt may speak of.
type brief struct {
	plan.Plan
	Skills  []protocol.Skill
	Files   []protocol.File
	Step    plan.Step
	Done    []Result
	Results []string // the ids of what is judged, or was refused
	Reasons string
	Prompt  string // that is asked again
}

// TaskLength shares out the room that the writer's prompt has for the steps' tasks.
func (b brief) TaskLength() int { return 24_000 / max(len(b.Done), 1) }

func (b brief) prompt(name string) string {
	var text strings.Builder
	if err := prompts.ExecuteTemplate(&text, name+".txt", b); err != nil {
		panic(err)
	}
	return strings.TrimSpace(text.String())
}
