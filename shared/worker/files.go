package worker

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
)

// BulkHandler is a Handler that streams long payloads, and so takes them at any size. Its task's payload stays in PayloadFile,
// unless it has inputs and is at most client.BulkBytes. The payloads of inputs and earlier turns stay files if they are longer than that.
type BulkHandler interface {
	Handler
	HandlesBulk()
}

// BulkFunc makes a BulkHandler of a function.
type BulkFunc func(ctx context.Context, task *Task) (protocol.JSON, error)

// Handle implements Handler.
func (f BulkFunc) Handle(ctx context.Context, task *Task) (protocol.JSON, error) { return f(ctx, task) }

// HandlesBulk implements BulkHandler.
func (BulkFunc) HandlesBulk() {}

// attached is what a handler has added to its result.
type attached struct {
	mu     sync.Mutex
	folder payload.Folder
	output protocol.Draft // its payload only
}

// ReadAttachments returns the bytes of each of the Attachments, for a handler that must send them in one message.
// If they are over a limit in all, the task fails for good, and its error names what takes no more.
func (t *Task) ReadAttachments(ctx context.Context, limit int64, taker string) (contents [][]byte, _ error) {
	var size int64
	for _, file := range t.Attachments {
		size += file.Size
	}
	if size > limit {
		return nil, Never(fmt.Errorf("the task's files are %d bytes in all, and %s takes %d MiB at most", size, taker, limit>>20))
	}
	for _, file := range t.Attachments {
		data, err := t.Bus.ReadFile(ctx, file)
		if err != nil {
			return nil, err
		}
		contents = append(contents, data)
	}
	return contents, nil
}

// Attach uploads a file for the task's result.
func (t *Task) Attach(ctx context.Context, name string, from io.Reader) error {
	file, err := t.Bus.Upload(ctx, name, from)
	if err == nil {
		t.AttachFiles(file)
	}
	return err
}

// AttachFiles adds files to the task's result that are on the bus already: uploaded ones, or those of any fact. Nothing is copied.
func (t *Task) AttachFiles(files ...protocol.File) {
	t.attached.mu.Lock()
	defer t.attached.mu.Unlock()
	t.attached.folder.Add(files...)
}

// Output reads a program's output of any size, text or binary, and returns the payload for Handle to return.
func (t *Task) Output(ctx context.Context, from io.Reader) (protocol.JSON, error) {
	data, err := content.Read(from)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	return t.OutputOf(ctx, data)
}

// OutputOf is Output for what has been read already.
func (t *Task) OutputOf(ctx context.Context, data *content.Content) (protocol.JSON, error) {
	d := t.result(nil)
	if err := t.Bus.SetOutput(ctx, &d, data); err != nil {
		return nil, err
	}
	return t.OutputFile(d.Payload, d.PayloadFile), nil
}

// OutputFile returns a payload for Handle to return, which stands for a file that is on the bus already, such as another fact's PayloadFile.
func (t *Task) OutputFile(start protocol.JSON, whole *protocol.File) protocol.JSON {
	t.attached.mu.Lock()
	defer t.attached.mu.Unlock()
	t.attached.output = protocol.Draft{Payload: start, PayloadFile: whole}
	return start
}

// result is the draft for what a handler returned.
func (t *Task) result(returned protocol.JSON) protocol.Draft {
	t.attached.mu.Lock()
	defer t.attached.mu.Unlock()
	d := protocol.Draft{Type: protocol.ResultType(t.Type), Mode: protocol.Broadcast, Payload: returned, Files: slices.Clone(t.attached.folder.Files)}
	if bytes.Equal(returned, t.attached.output.Payload) {
		d.PayloadFile = t.attached.output.PayloadFile
	}
	return d
}
