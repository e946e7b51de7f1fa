package batch

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/content"
)

// This file makes an item's task.

func (b *Batch) do(ctx context.Context, place int, item Item, started func()) (Outcome, error) {
	j := job{draft: b.config.Task, started: started}
	if item.File == "" {
		j.draft.Payload = b.payloadOf(item.Input)
		j.draft.IdempotencyKey = b.keyOf(strconv.Itoa(place), j.draft.Type, string(j.draft.Payload))
	} else {
		digest, err := b.digestOf(item.File)
		if err != nil {
			return Outcome{}, err
		}
		j.draft.IdempotencyKey = b.keyOf(strconv.Itoa(place), j.draft.Type, b.config.Prompt, filepath.Base(item.File), digest.SHA256)
		j.upload = func(d *protocol.Draft) error { return b.upload(ctx, d, item.File) }
	}
	outcome, err := b.see(ctx, j, strconv.Itoa(place+1))
	outcome.Item = item
	return outcome, err
}

func (b *Batch) payloadOf(input protocol.JSON) protocol.JSON {
	if input.Kind() == '"' {
		input = protocol.JSON(`{"text":` + string(input) + `}`)
	}
	if b.config.Prompt == "" {
		return input
	}
	return payload.OfText(b.config.Prompt + "\n\n" + payload.Text(input))
}

// upload makes the file the payload, or attaches it to the prompt.
func (b *Batch) upload(ctx context.Context, d *protocol.Draft, path string) error {
	defer b.transfers.take()()
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if b.config.Prompt == "" {
		return b.setInput(ctx, d, file)
	}
	attached, err := b.bus.Upload(ctx, filepath.Base(path), file)
	d.Payload, d.Files = payload.OfText(b.config.Prompt), []protocol.File{attached}
	return err
}

func (b *Batch) setInput(ctx context.Context, d *protocol.Draft, from io.Reader) error {
	data, err := content.Read(from)
	if err != nil {
		return err
	}
	defer data.Close()
	return b.bus.SetInput(ctx, d, data)
}

func (b *Batch) digestOf(path string) (protocol.Digest, error) {
	defer b.transfers.take()()
	file, err := os.Open(path)
	if err != nil {
		return protocol.Digest{}, err
	}
	defer file.Close()
	return content.Copy(io.Discard, file)
}
