package bus

import (
	"context"
	"errors"
	"io"
	"mime"
	"path"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// Download is a URL that soon expires, or else bytes that can seek and must be closed.
type Download struct {
	URL   string
	Bytes io.ReadCloser
	// Disposition has a browser save the file, and never show it.
	Disposition string
}

// Download reads a blob through a fact that names it, so whoever may see the fact may read it.
func (g Guest) Download(ctx context.Context, factID, blobID string) (d Download, err error) {
	file, err := g.file(ctx, factID, blobID)
	if err != nil {
		return d, err
	}
	d.Disposition = mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(file.Name)})
	blobs, key, err := g.bus.db.BlobAt(blobID)
	if presigner, ok := blobs.(store.Presigner); ok {
		d.URL, err = presigner.DownloadURL(ctx, key, d.Disposition)
	} else if err == nil {
		d.Bytes, err = g.open(ctx, file)
	}
	return d, err
}

func (g Guest) file(ctx context.Context, factID, blobID string) (protocol.File, error) {
	f, err := g.Settled(ctx, factID)
	if err != nil {
		return protocol.File{}, err
	}
	file, ok := f.FileOf(blobID)
	if !ok {
		return file, refusal.New(refusal.NotFound, "fact %s has no file with the blob_id %.64q", factID, blobID)
	}
	return file, nil
}

func (g Guest) open(ctx context.Context, file protocol.File) (io.ReadCloser, error) {
	data, err := g.bus.db.OpenBlob(ctx, file.BlobID)
	if errors.Is(err, store.ErrNoBlob) {
		return nil, refusal.New(refusal.NotFound, "the bytes of file %q are gone: its fact has just been removed, or the bus's files were not restored with its data", file.Name)
	}
	return data, err
}
