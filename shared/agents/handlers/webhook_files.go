package handlers

import (
	"bytes"
	"context"
	"fmt"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
	"factbus/shared/worker"
)

// filesField is the member that carries files, in a webhook's request and in its answer.
const filesField = "factbus_files"

type inlineFile struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type,omitzero"`
	Data      []byte `json:"data"` // in base64
}

func withFiles(ctx context.Context, task *worker.Task, body protocol.JSON) (protocol.JSON, error) {
	contents, err := task.ReadAttachments(ctx, mostSent, "a webhook")
	if len(contents) == 0 {
		return body, err
	}
	files := make([]inlineFile, len(contents))
	for i, file := range task.Attachments {
		files[i] = inlineFile{file.Name, file.MediaType, contents[i]}
	}
	return payload.With(body, filesField, files), nil
}

// takeFiles gives the result the files in an answer, and returns the rest.
func takeFiles(ctx context.Context, task *worker.Task, answer protocol.JSON) (protocol.JSON, error) {
	var found struct {
		Files []inlineFile `json:"factbus_files"`
	}
	if err := jsonio.Decode(answer, &found); err != nil {
		return nil, fmt.Errorf("%s must be a list of {name, data}, with the data in base64\n%w", filesField, err)
	}
	for _, file := range found.Files {
		if err := task.Attach(ctx, file.Name, bytes.NewReader(file.Data)); err != nil {
			return nil, err
		}
	}
	return payload.Without(answer, filesField), nil
}
