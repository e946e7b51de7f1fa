package batch

import (
	"bufio"
	"context"
	"io"

	"factbus/shared/protocol"
	"factbus/shared/support/content"
)

// Join is a step over all of a batch's outcomes. Give it to Map to write to, and then to Then. Close it afterwards.
type Join struct {
	*bufio.Writer
	capability string
	text       scratch
}

// NewJoin returns a step whose task is the prompt, if there is one, and then all that is written to it.
func NewJoin(capability, prompt string) (*Join, error) {
	text, err := newScratch()
	if err == nil && prompt != "" {
		_, err = text.WriteString(prompt + "\n\n")
	}
	return &Join{bufio.NewWriter(text), capability, text}, err
}

// Close frees the disk.
func (j *Join) Close() { j.text.remove() }

// Then does the step, once for the same outcomes, and writes its own as one more line. A long task travels as a file.
func (b *Batch) Then(ctx context.Context, join *Join, to io.Writer) (Outcome, error) {
	if err := join.Flush(); err != nil {
		return Outcome{}, err
	}
	digest, err := content.Copy(io.Discard, join.text.reader())
	if err != nil {
		return Outcome{}, err
	}
	d := b.config.Task
	d.Type, d.NeedCapabilities, d.IdempotencyKey = protocol.RequestType(join.capability), []string{join.capability}, b.keyOf("then", join.capability, digest.SHA256)
	upload := func(d *protocol.Draft) error { return b.setInput(ctx, d, join.text.reader()) }
	outcome, err := b.see(ctx, job{draft: d, upload: upload, started: func() {}}, "then")
	if outcome.Then = join.capability; err == nil {
		b.Tokens.Add(int64(outcome.Usage.Tokens()))
		_, err = to.Write(outcome.line())
	}
	return outcome, err
}
