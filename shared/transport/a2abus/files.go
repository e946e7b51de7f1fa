package a2abus

import (
	"context"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/a2aparts"
)

// storeParts gives a draft the message's parts. Its files, and a text that is too long for a fact, are uploaded.
func (a agent) storeParts(ctx context.Context, d protocol.Draft, m *a2a.Message) (protocol.Draft, error) {
	rest, files := a2aparts.TakeFiles(m.Parts)
	if err := payload.CheckFileCount(len(files)); err != nil {
		return d, err
	}
	for _, file := range files {
		stored, err := a.as.StoreFile(ctx, file.Name, file.MediaType, file.Data)
		if err != nil {
			return d, err
		}
		d.Files = append(d.Files, stored)
	}
	if d.Payload = a2aparts.Payload(rest); len(m.ReferenceTasks) > 0 {
		d.Payload = payload.With(d.Payload, protocol.InputsField, m.ReferenceTasks)
	}
	return a.as.Spill(ctx, d)
}

// partsOf returns a fact's payload and files. Each comes within its part while there is room, which it uses up, and otherwise as a URL.
func (a agent) partsOf(ctx context.Context, f *protocol.Fact, room *int64) (_ a2a.ContentParts, err error) {
	fits := func(file protocol.File) bool {
		if file.Size > *room {
			return false
		}
		*room -= file.Size
		return true
	}
	if long := f.PayloadFile; long != nil && long.IsText() && fits(*long) {
		if f, err = a.as.WholePayload(ctx, f); err != nil {
			return nil, err
		}
	}
	var parts, files a2a.ContentParts
	if f.PayloadFile == nil {
		parts = a2aparts.Of(f.Payload)
	}
	for _, file := range f.Attachments() {
		var content a2a.PartContent = a2a.URL(a.busURL + file.Path())
		if fits(file) {
			data, err := a.as.ReadFile(ctx, file)
			if err != nil {
				return nil, err
			}
			content = a2a.Raw(data)
		}
		files = append(files, a2aparts.FilePart(file, content))
	}
	return a2aparts.WithFiles(parts, files), nil
}
