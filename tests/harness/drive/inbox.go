package drive

import "strings"

// AwaitQuestion waits until the inbox has a question with a text, and returns its id.
func (s Shell) AwaitQuestion(text string) (id string) {
	s.t.Helper()
	Eventually(s.t, "somebody asks "+text, func() bool {
		for line := range strings.Lines(s.Output("factbus", "inbox")) {
			if strings.Contains(line, text) {
				id = strings.Fields(line)[0]
			}
		}
		return id != ""
	})
	return id
}
