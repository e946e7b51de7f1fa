package handlers

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"path"
	"slices"
	"strings"

	"factbus/shared/worker"
)

// mostSent bounds the files of one request, which holds them in base64. Models take about as much.
const mostSent = 32 << 20

// imageTypes are those that the API defines.
var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// userContent is the task as its last message: text, with any text files in it, and a list of parts only if there are images or PDFs.
func userContent(ctx context.Context, task *worker.Task) (any, error) {
	for _, file := range task.Attachments {
		if kind := file.BareType(); !file.IsText() && kind != "application/pdf" && !slices.Contains(imageTypes, kind) {
			return nil, worker.Never(fmt.Errorf("a model takes UTF-8 text, PDFs, and PNG, JPEG, GIF and WebP images\nThe file %q is %s", file.Name, kind))
		}
	}
	contents, err := task.ReadAttachments(ctx, mostSent, "a model")
	if err != nil {
		return nil, err
	}
	type object = map[string]any
	var text strings.Builder
	var parts []object
	text.WriteString(task.Prompt())
	for i, file := range task.Attachments {
		if file.IsText() {
			fmt.Fprintf(&text, "\n\n<file name=%q>\n%s\n</file>", file.Name, bytes.TrimPrefix(contents[i], []byte("\uFEFF")))
			continue
		}
		data := "data:" + file.BareType() + ";base64," + base64.StdEncoding.EncodeToString(contents[i])
		if slices.Contains(imageTypes, file.BareType()) { // the part has no place for a name, which the prompt may use
			parts = append(parts, object{"type": "text", "text": fmt.Sprintf("The image %q:", file.Name)}, object{"type": "image_url", "image_url": object{"url": data}})
		} else {
			parts = append(parts, object{"type": "file", "file": object{"filename": path.Base(file.Name), "file_data": data}})
		}
	}
	switch {
	case len(parts) == 0:
		return text.String(), nil
	case text.Len() == 0: // some servers refuse an empty text
		return parts, nil
	}
	return slices.Insert(parts, 0, object{"type": "text", "text": text.String()}), nil
}
