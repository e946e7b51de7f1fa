package a2aagent

import "io"

// passOn streams a chunk of an artifact, as result will join it. It stops for good once the agent replaces
// what it has sent, or goes back to an earlier artifact, since the stream can then no longer become the answer.
func (t *remoteTask) passOn(to *keptArtifact, chunk content, replaces bool) {
	text := textOf(chunk.parts)
	switch {
	case t.stream == nil || text == "":
		return
	case to == t.streamed && replaces, to != t.artifacts[len(t.artifacts)-1]:
		t.stream = nil
		return
	case to != t.streamed && t.streamed != nil:
		text = "\n\n" + text
	}
	t.streamed = to
	_, _ = io.WriteString(t.stream, text) // a task takes all
}
