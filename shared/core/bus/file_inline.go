package bus

import (
	"context"
	"fmt"
	"io"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/content"
)

// These serve the interfaces whose messages carry files within them, and so hold them in memory.

// MostInAnAnswer is how many bytes of files one answer may carry. A function's must stay under 6 MB, in base64 and with escapes.
func (g Guest) MostInAnAnswer() int64 {
	if g.bus.config.HoldsSockets {
		return 16 << 20
	}
	return 2 << 20
}

// StoreFile uploads bytes, and returns a file for a draft. If the media type is "", it is worked out.
func (c Caller) StoreFile(ctx context.Context, name, mediaType string, data []byte) (protocol.File, error) {
	if err := payload.CheckFileName(name); err != nil {
		return protocol.File{}, err
	}
	all := content.Of(data)
	file := all.AsFile(name)
	if mediaType != "" {
		file.MediaType = mediaType
	}
	blob, err := c.store(ctx, all)
	file.BlobID = blob.BlobID
	return file, err
}

// Spill moves a draft's payload into a file if it is too long for a fact.
func (c Caller) Spill(ctx context.Context, d protocol.Draft) (protocol.Draft, error) {
	return payload.Spill(d, func(whole []byte) (protocol.Blob, error) { return c.store(ctx, content.Of(whole)) })
}

func (c Caller) store(ctx context.Context, data *content.Content) (protocol.Blob, error) {
	blob, err := c.beginUpload(ctx, protocol.UploadRequest{Digest: data.Digest})
	if err != nil {
		return protocol.Blob{}, err
	}
	if err := c.bus.db.PutBlob(ctx, blob, data.Reader()); err != nil {
		return protocol.Blob{}, err
	}
	return blob.Show(), c.bus.db.MarkStored(ctx, blob.ID)
}

// ReadFile returns the bytes of a file as a fact shows it. It refuses one that is over payload.MaxWholeBytes.
func (g Guest) ReadFile(ctx context.Context, shown protocol.File) ([]byte, error) {
	file, err := g.file(ctx, shown.FactID, shown.BlobID)
	if err != nil {
		return nil, err
	}
	if file.Size > payload.MaxWholeBytes {
		return nil, refusal.New(refusal.TooLarge, "file %q is %d bytes, too many for a message; download it from %s", file.Name, file.Size, shown.Path())
	}
	from, err := g.open(ctx, file)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	data := make([]byte, file.Size)
	if _, err := io.ReadFull(from, data); err != nil {
		return nil, fmt.Errorf("blob %s: %w", file.BlobID, err)
	}
	if content.DigestOf(data) != file.Digest {
		return nil, fmt.Errorf("blob %s is damaged", file.BlobID)
	}
	return data, nil
}

// WholePayload returns a copy of a fact with all of a long payload. A binary one stays in its PayloadFile.
func (g Guest) WholePayload(ctx context.Context, f *protocol.Fact) (*protocol.Fact, error) {
	return payload.Whole(f, func(file protocol.File) ([]byte, error) { return g.ReadFile(ctx, file) })
}
