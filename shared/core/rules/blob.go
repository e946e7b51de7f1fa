package rules

import (
	"time"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// KeepUnnamed is how long a blob waits for a fact to name it. It outlasts every URL by which its bytes may be sent.
const KeepUnnamed = 24 * time.Hour

// Blob is the record of one upload. It is written before the bytes and removed after them, so no bytes are ever without one.
//
// A fact that names the blob counts itself here in its own commit, and the sweeper marks the record before it deletes the bytes.
// Both are conditional on the record's version, so one of the two always loses.
type Blob struct {
	protocol.Digest
	ID    string `cbor:"3,keyasint"           json:"blob_id"`
	KeyID string `cbor:"4,keyasint,omitempty" json:"-"` // of its uploader

	State BlobState `cbor:"5,keyasint"           json:"-"`
	Facts int       `cbor:"6,keyasint,omitempty" json:"-"` // how many times facts name it
	// Until is when no more bytes can arrive. Due is when the sweeper next looks, if no fact names the blob.
	Until Time `cbor:"7,keyasint" json:"-"`
	Due   Time `cbor:"8,keyasint" json:"-"`
}

// BlobState only ever rises.
type BlobState uint8

// The states of a blob.
const (
	BlobAwaited BlobState = iota
	BlobStored
	BlobDiscarded
)

// NewBlob validates an upload that is about to begin.
func NewBlob(id string, digest protocol.Digest, keyID string, now Time) (*Blob, error) {
	until := now.Add(KeepUnnamed)
	return &Blob{ID: id, Digest: digest, KeyID: keyID, Until: until, Due: until}, firstFault(checkIDs("blob_id", id), checkDigest(digest))
}

// NoSuchBlob also answers a key that may not know of the blob.
func NoSuchBlob(code refusal.Code, id string) error {
	return refusal.New(code, "there is no blob %.64q; upload it, or give the fact_id of a fact that names it. One that no fact names goes after a day", id)
}

// IsOpenTo reports whether the blob, which may be nil, is still there for its uploader.
func (b *Blob) IsOpenTo(keyID string) bool {
	return b != nil && b.State != BlobDiscarded && b.KeyID == keyID
}

// CheckNaming refuses a file that is not this blob, whole. The blob may be nil.
func (b *Blob) CheckNaming(f protocol.File) error {
	switch {
	case b == nil || b.State == BlobDiscarded:
		return NoSuchBlob(refusal.Invalid, f.BlobID)
	case b.State == BlobAwaited:
		return invalid("the upload of blob %s is not finished; send its bytes, and then POST /blobs/%[1]s/finish", b.ID)
	case b.Digest != f.Digest:
		return invalid("blob %s has the size %d and the sha256 %s, and file %q says otherwise", b.ID, b.Size, b.SHA256, f.Name)
	}
	return nil
}

// Forget counts off a fact that is removed. The blob goes with the last.
func (b *Blob) Forget(now Time) {
	if b.Facts--; b.Facts == 0 {
		b.Due = now
	}
}

// IsUnderWay reports whether the blob's first upload may still be going on.
func (b *Blob) IsUnderWay(now Time) bool { return b.State == BlobAwaited && now < b.Until }

// IsGarbage reports whether the bytes are to be deleted now.
func (b *Blob) IsGarbage(now Time) bool { return b != nil && b.Facts == 0 && b.Due <= now }

// Show returns a blob that is stored.
func (b *Blob) Show() protocol.Blob { return protocol.Blob{BlobID: b.ID, Digest: b.Digest} }
