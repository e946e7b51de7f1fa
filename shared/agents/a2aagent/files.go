package a2aagent

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/protocol"
	"factbus/shared/support/a2aparts"
	"factbus/shared/worker"
)

// mostSent bounds the files of one message, which holds them in base64.
const mostSent = 32 << 20

func fileParts(ctx context.Context, task *worker.Task) (parts a2a.ContentParts, _ error) {
	contents, err := task.ReadAttachments(ctx, mostSent, "an A2A message")
	for i, data := range contents {
		parts = append(parts, a2aparts.FilePart(task.Attachments[i], a2a.Raw(data)))
	}
	return parts, err
}

// attach gives the task's result the files of an answer, and returns the payload for the rest of it.
// A file that is given by a URL is fetched only from the agent's own origin. Any other stays a link.
func (a *Agent) attach(ctx context.Context, task *worker.Task, parts a2a.ContentParts) (protocol.JSON, error) {
	var others a2a.ContentParts
	for _, p := range parts {
		link, _ := p.Content.(a2a.URL)
		address, err := url.Parse(string(link))
		if err != nil || p.Filename == "" || origin(address) != origin(a.url) {
			others = append(others, p)
		} else if err := a.fetch(ctx, task, a2aparts.SafeName(p.Filename, p.MediaType), address); err != nil {
			return nil, fmt.Errorf("its file %.80q could not be fetched: %w", p.Filename, err)
		}
	}
	rest, files := a2aparts.TakeFiles(others)
	for _, file := range files {
		uploaded, err := task.Bus.Upload(ctx, file.Name, bytes.NewReader(file.Data))
		if err != nil {
			return nil, err
		}
		uploaded.MediaType = cmp.Or(file.MediaType, uploaded.MediaType)
		task.AttachFiles(uploaded)
	}
	return a2aparts.Payload(joinText(rest, "\n\n")), nil
}

func (a *Agent) fetch(ctx context.Context, task *worker.Task, name string, address *url.URL) error {
	body, err := a.open(ctx, http.MethodGet, address, nil, "*/*")
	if err != nil {
		return costsAnAttempt(err)
	}
	defer body.Close()
	return task.Attach(ctx, name, body)
}
