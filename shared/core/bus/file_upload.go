package bus

import (
	"context"
	"errors"
	"io"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// An upload has three steps: it is begun, its bytes are sent, and it is finished. Only then can a fact name it.

// BeginUpload makes a blob that takes only the bytes described, and says where to send them.
func (c Caller) BeginUpload(ctx context.Context, r protocol.UploadRequest) (protocol.Upload, error) {
	blob, err := c.beginUpload(ctx, r)
	if err != nil {
		return protocol.Upload{}, err
	}
	upload := protocol.Upload{BlobID: blob.ID, URL: "/blobs/" + blob.ID}
	blobs, key, err := c.bus.db.BlobAt(blob.ID)
	if presigner, ok := blobs.(store.Presigner); ok {
		upload.URL, upload.Headers, err = presigner.UploadURL(ctx, key, blob.Digest)
	}
	return upload, err
}

func (c Caller) beginUpload(ctx context.Context, r protocol.UploadRequest) (*rules.Blob, error) {
	blob, err := rules.NewBlob(rules.NewID(), r.Digest, c.bus.key.ID, c.bus.db.Clock().Now)
	if err != nil {
		return nil, err
	}
	blobs, _, err := c.bus.db.BlobAt(blob.ID)
	if err != nil {
		return nil, err
	}
	return blob, c.bus.run(ctx, func(t *tx) error {
		if err := t.checkRoomToUpload(blobs, r); err != nil {
			return err
		}
		if t.Blob(blob.ID) == nil { // otherwise the commit got through, and its answer was lost
			t.SaveBlob(blob)
		}
		return nil
	})
}

// ReceiveUpload takes a blob's bytes, for a bus whose clients do not send them straight to its store.
func (c Caller) ReceiveUpload(ctx context.Context, id string, from io.Reader) error {
	blob, err := c.ownBlob(ctx, id)
	if err != nil {
		return err
	}
	switch err := c.bus.db.PutBlob(ctx, blob, from); {
	case errors.Is(err, store.ErrMismatch):
		return refusal.New(refusal.Invalid, "the bytes that came do not have the size %d and the sha256 %s, so none were kept; did the file change?", blob.Size, blob.SHA256)
	case errors.Is(err, store.ErrFull):
		return noRoomFor(blob.Size)
	default:
		return err
	}
}

// FinishUpload checks that the bytes are durable, so that publishing never has to.
func (c Caller) FinishUpload(ctx context.Context, id string) (protocol.Blob, error) {
	blob, err := c.ownBlob(ctx, id)
	if err != nil {
		return protocol.Blob{}, err
	}
	blobs, key, err := c.bus.db.BlobAt(id)
	if err != nil {
		return protocol.Blob{}, err
	}
	switch has, err := blobs.Has(ctx, key); {
	case err != nil:
		return protocol.Blob{}, err
	case !has:
		return protocol.Blob{}, refusal.New(refusal.WrongState, "the bytes of blob %s have not come; PUT them to its url first", id)
	}
	return blob.Show(), c.bus.db.MarkStored(ctx, id)
}

func (c Caller) ownBlob(ctx context.Context, id string) (*rules.Blob, error) {
	return transact(ctx, c.bus, func(t *tx) (*rules.Blob, error) {
		if blob := t.Blob(id); blob.IsOpenTo(c.bus.key.ID) {
			return blob, nil
		}
		return nil, rules.NoSuchBlob(refusal.NotFound, id)
	})
}

// checkFiles lets a draft name the blobs that its key uploaded, and those of the facts that it may see. A narrow key's sight has been checked.
func (t *tx) checkFiles(d rules.Draft) error {
	files := d.Attachments()
	t.Fetch(records.BlobKeys(files)...)
	for _, file := range files {
		blob := t.Blob(file.BlobID)
		if !blob.IsOpenTo(t.key.ID) && !t.shows(file) {
			blob = nil
		}
		if err := blob.CheckNaming(file); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) shows(file protocol.File) bool {
	f, ok := t.Fact(file.FactID)
	if ok {
		_, ok = f.FileOf(file.BlobID)
	}
	return ok
}
