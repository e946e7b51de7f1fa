package records

import (
	"context"
	"io"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

var errNoBlobs = refusal.New(refusal.Invalid, "this bus has no place for files or long payloads; give its DynamoDB table an S3 bucket with --bucket")

// BlobAt returns where a blob's bytes are kept.
func (db *DB) BlobAt(id string) (_ store.Blobs, key string, _ error) {
	if db.config.Blobs == nil {
		return nil, "", errNoBlobs
	}
	if db.Space() != "" { // two spaces have the same blob once one was imported from the other's export
		id = db.Space() + id
	}
	return db.config.Blobs, id, nil
}

// Blob returns nil if there is none.
func (t *Tx) Blob(id string) *rules.Blob { return Load[rules.Blob](t, Blobs.Key(id)) }

// BlobKeys are the records of the files' blobs.
func BlobKeys(files []protocol.File) (keys []store.Key) {
	for _, f := range files {
		keys = append(keys, Blobs.Key(f.BlobID))
	}
	return keys
}

// SaveBlob stages a blob's record. One that no fact names has a deadline.
func (t *Tx) SaveBlob(b *rules.Blob) {
	entries := []store.Entry{listed(Blobs, b.ID)}
	if b.Facts == 0 {
		entries = append(entries, due(b.Due, "blob/"+b.ID))
	}
	t.Put(Blobs.Key(b.ID), b, entries...)
}

func (t *Tx) eachBlob(body *rules.Body, change func(*rules.Blob)) {
	if body == nil {
		return
	}
	t.Fetch(BlobKeys(body.Attachments())...)
	for _, f := range body.Attachments() {
		if b := t.Blob(f.BlobID); b != nil {
			change(b)
			t.SaveBlob(b)
		}
	}
}

// OpenBlob reads a blob's bytes.
func (db *DB) OpenBlob(ctx context.Context, id string) (io.ReadCloser, error) {
	blobs, key, err := db.BlobAt(id)
	if err != nil {
		return nil, err
	}
	return blobs.Open(ctx, key)
}

// PutBlob stores the bytes of a blob whose record is durable.
func (db *DB) PutBlob(ctx context.Context, b *rules.Blob, from io.Reader) error {
	blobs, key, err := db.BlobAt(b.ID)
	if err != nil {
		return err
	}
	return blobs.Put(ctx, key, b.Digest, from)
}

// MarkStored lets facts name a blob whose bytes are durable.
func (db *DB) MarkStored(ctx context.Context, id string) error {
	return db.Run(ctx, func(t *Tx) error {
		switch b := t.Blob(id); {
		case b == nil || b.State == rules.BlobDiscarded:
			return rules.NoSuchBlob(refusal.NotFound, id)
		case b.State == rules.BlobAwaited:
			b.State = rules.BlobStored
			t.SaveBlob(b)
		}
		return nil
	})
}

// ReviewBlob deletes the bytes of a blob that is garbage. While its upload could still be repeated the record stays, to delete them once more.
func (db *DB) ReviewBlob(ctx context.Context, id string) error {
	began := db.Clock().Now
	discarded, err := Transact(ctx, db, func(t *Tx) (bool, error) {
		b := t.Blob(id)
		if b.IsGarbage(t.Now) && b.State != rules.BlobDiscarded {
			b.State = rules.BlobDiscarded
			t.SaveBlob(b)
		}
		return b.IsGarbage(t.Now), nil
	})
	if !discarded {
		return err
	}
	if err := db.deleteBlob(ctx, id); err != nil {
		return err
	}
	return db.Run(ctx, func(t *Tx) error {
		if b := t.Blob(id); b != nil && began < b.Until {
			b.Due = b.Until
			t.SaveBlob(b)
		} else if b != nil {
			t.Remove(Blobs.Key(id))
		}
		return nil
	})
}

// PurgeBlobs deletes the blobs of a space that was deleted. It reports whether some upload may yet arrive, and so must be deleted again.
func (db *DB) PurgeBlobs(ctx context.Context) (awaited bool, _ error) {
	err := Visit(ctx, db, Blobs, func(id string, b *rules.Blob) error {
		underWay := b.IsUnderWay(db.Clock().Now)
		if err := db.deleteBlob(ctx, id); err != nil || underWay {
			awaited = true
			return err
		}
		return db.removeAll(ctx, []store.Key{Blobs.Key(id)})
	}, Catalog(Blobs))
	return awaited, err
}

func (db *DB) deleteBlob(ctx context.Context, id string) error {
	blobs, key, err := db.BlobAt(id)
	if err != nil {
		return err
	}
	return blobs.Delete(ctx, key)
}
