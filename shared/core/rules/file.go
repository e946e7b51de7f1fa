package rules

import (
	"crypto/sha256"
	"fmt"
	"mime"
	"slices"
	"strings"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// checkFiles validates what a draft says of its files. Whether the blobs exist is checked as it is accepted.
func checkFiles(files []protocol.File, payloadFile *protocol.File) error {
	if err := payload.CheckFileCount(len(files)); err != nil {
		return err
	}
	for i, f := range files {
		err := checkFile(f)
		if slices.ContainsFunc(files[:i], func(other protocol.File) bool { return other.Name == f.Name }) {
			err = invalid("two files are named %q", f.Name)
		}
		if err != nil {
			return refusal.Within(fmt.Sprintf("files[%d]", i), err)
		}
	}
	if payloadFile == nil {
		return nil
	}
	return refusal.Within("payload_file", checkFile(*payloadFile))
}

func checkFile(f protocol.File) error {
	if kind, _, err := mime.ParseMediaType(f.MediaType); f.MediaType != "" && (err != nil || !strings.Contains(kind, "/")) {
		return invalid("media_type must look like image/png, not %.60q", f.MediaType)
	}
	return firstFault(payload.CheckFileName(f.Name), checkWord("media_type", f.MediaType), checkIDs("blob_id", f.BlobID), checkDigest(f.Digest))
}

func checkDigest(d protocol.Digest) error {
	switch {
	case d.Size < 0:
		return invalid("size must be at least 0, not %d", d.Size)
	case d.Size > protocol.MaxFileBytes:
		return refusal.New(refusal.TooLarge, "size is %d bytes; the limit is %d (%d GiB)", d.Size, protocol.MaxFileBytes, protocol.MaxFileBytes>>30)
	case len(d.SHA256) != 2*sha256.Size || strings.Trim(d.SHA256, "0123456789abcdef") != "":
		return invalid("sha256 must be the hash of the bytes, as 64 hex digits in lower case")
	}
	return nil
}

// checkRoom keeps a fact's events within a gateway's message.
func checkRoom(d protocol.Draft) error {
	if room := payload.Room(protocol.AllFiles(d.Files, d.PayloadFile)); len(d.Payload) > room {
		return refusal.New(refusal.TooLarge, "payload is %d bytes, and beside these files the limit is %d; send it as payload_file", len(d.Payload), room)
	}
	return nil
}

// filesOf returns copies that are read through a fact, or with no id as they are stored.
func filesOf(factID string, files []protocol.File, payloadFile *protocol.File) ([]protocol.File, *protocol.File) {
	all := slices.Clone(protocol.AllFiles(files, payloadFile))
	for i := range all {
		if all[i].FactID = factID; all[i].MediaType == "" {
			all[i].MediaType = protocol.BinaryType
		}
	}
	if payloadFile != nil {
		payloadFile = &all[len(files)]
	}
	if len(files) == 0 {
		return nil, payloadFile
	}
	return all[:len(files):len(files)], payloadFile
}

// Attachments lists a fact's files, and its payload's.
func (b *Body) Attachments() []protocol.File { return protocol.AllFiles(b.Files, b.PayloadFile) }

// FileOf returns the file under which the fact names a blob.
func (b *Body) FileOf(blobID string) (file protocol.File, ok bool) {
	for _, file := range b.Attachments() {
		if file.BlobID == blobID {
			return file, true
		}
	}
	return file, false
}

// pointToWhole tells a reader that shows a model nothing but the payload, as the plugin does, where the rest of it is.
func (f Fact) pointToWhole() {
	if _, file := filesOf(f.ID, nil, f.PayloadFile); file != nil {
		f.Payload = payload.With(payload.Without(f.Payload, protocol.WholeField), protocol.WholeField, map[string]any{
			"url": file.Path(), "size": file.Size, "note": "this is only the start; GET the url, below the bus's own, for all of it",
		})
	}
}

// sameFiles compares by name and content, since each upload of the same bytes is another blob.
func sameFiles(a, b []protocol.File) bool {
	return slices.EqualFunc(a, b, func(x, y protocol.File) bool { return x.Name == y.Name && x.Digest == y.Digest })
}
