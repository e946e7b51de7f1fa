package backup

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/store"
	"factbus/shared/support/content"
)

// A blob is one line and then the lines of its bytes, before the first fact that names it. One that no fact names is left out.

// pieceBytes fits a line in base64.
const pieceBytes = 256 << 10

// writeBlobs reports false for a fact that has been removed since the records were read or copied, and has taken a blob with it.
func (e *exporter) writeBlobs(f rules.Fact) (kept bool, _ error) {
	for _, file := range f.Attachments() {
		if e.blobs.Contains(file.BlobID) {
			continue
		}
		err := e.writeBlob(&rules.Blob{ID: file.BlobID, Digest: file.Digest})
		if errors.Is(err, store.ErrRemoved) {
			return false, nil
		}
		if errors.Is(err, store.ErrNoBlob) {
			now := e.live.Begin(e.ctx)
			if h := now.Head(f.ID); h == nil || h.Follows(f.Head) {
				return false, now.Err
			}
		}
		if err != nil {
			return false, fmt.Errorf("file %q of fact %s cannot be exported: %w", file.Name, f.ID, err)
		}
		e.blobs.Add(file.BlobID, struct{}{})
	}
	return true, nil
}

func (e *exporter) writeBlob(blob *rules.Blob) error {
	from, err := e.db.OpenBlob(e.ctx, blob.ID)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := e.write(line{Blob: blob}); err != nil {
		return err
	}
	got, err := content.Copy(pieceWriter{e}, from)
	if err == nil && got != blob.Digest {
		return errors.New("its bytes are damaged; restore them, or delete the fact")
	}
	return err
}

// pieceWriter writes lines of bytes. It encodes them by hand in one buffer, since gigabytes of garbage would swell the process.
type pieceWriter struct{ *exporter }

func (w pieceWriter) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, pieceBytes) {
		w.piece = append(base64.StdEncoding.AppendEncode(append(w.piece[:0], `{"bytes":"`...), piece), '"')
		w.piece = append(append(w.piece, w.checksum.next(w.piece)...), '\n')
		if _, err := w.out.Write(w.piece); err != nil {
			return 0, err
		}
	}
	return len(data), nil
}

// incoming is the blob whose bytes are being read. They flow through a pipe into the store.
type incoming struct {
	pipe   *io.PipeWriter
	left   int64
	stored chan error
}

// takeBlob handles a line that is a blob or its bytes.
func (in *importer) takeBlob(l line) error {
	switch {
	case l.Blob != nil && in.incoming == nil:
		in.counts.add(l)
		if err := in.beginBlob(l.Blob); err != nil {
			return err
		}
	case l.Bytes == nil || in.incoming == nil || int64(len(l.Bytes)) > in.incoming.left:
		return errors.New("a blob's bytes are not as many as its size")
	default:
		in.incoming.left -= int64(len(l.Bytes))
		if _, err := in.incoming.pipe.Write(l.Bytes); err != nil {
			return in.endBlob(err)
		}
	}
	if in.incoming.left > 0 {
		return nil
	}
	return in.endBlob(nil)
}

func (in *importer) beginBlob(stated *rules.Blob) error {
	blob, err := records.Transact(in.ctx, in.db, func(t *records.Tx) (*rules.Blob, error) {
		if known := t.Blob(stated.ID); known != nil && known.State != rules.BlobDiscarded { // from an earlier line, or an earlier run
			return known, nil
		}
		blob, err := rules.NewBlob(stated.ID, stated.Digest, "", t.Now)
		t.SaveBlob(blob)
		return blob, err
	})
	if err != nil {
		return err
	}
	from, pipe := io.Pipe()
	stored := make(chan error, 1)
	in.incoming = &incoming{pipe: pipe, left: stated.Size, stored: stored}
	go func() {
		defer from.Close()
		stored <- in.storeBlob(blob, from)
	}()
	return nil
}

func (in *importer) storeBlob(blob *rules.Blob, from io.Reader) error {
	if blob.State == rules.BlobStored {
		_, err := io.Copy(io.Discard, from)
		return err
	}
	if err := in.db.PutBlob(in.ctx, blob, from); err != nil {
		return err
	}
	return in.db.MarkStored(in.ctx, blob.ID)
}

// endBlob waits for the store, which keeps nothing if there is a cause.
func (in *importer) endBlob(cause error) error {
	ended := in.incoming
	if in.incoming = nil; ended == nil {
		return nil
	}
	ended.pipe.CloseWithError(cause)
	return <-ended.stored
}

// checkBlobs refuses a fact whose blobs did not come before it.
func checkBlobs(t *records.Tx, f *rules.Fact) error {
	for _, file := range f.Attachments() {
		if err := t.Blob(file.BlobID).CheckNaming(file); err != nil {
			return fmt.Errorf("the export lacks file %q of fact %s", file.Name, f.ID)
		}
	}
	return nil
}
