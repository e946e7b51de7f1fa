package storetest

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"testing"
	"testing/iotest"

	"factbus/shared/store"
	"factbus/shared/support/content"
)

// Blobs holds an empty store.Blobs to its contract.
func Blobs(t *testing.T, blobs store.Blobs) {
	data := make([]byte, 3<<20+1)
	rand.Read(data)
	holds := func(t *testing.T, key string, want []byte) {
		t.Helper()
		has, hasErr := blobs.Has(t.Context(), key)
		from, err := blobs.Open(t.Context(), key)
		var got []byte
		if err == nil {
			defer from.Close()
			got, err = io.ReadAll(from)
		}
		if hasErr != nil || has != (want != nil) || !bytes.Equal(got, want) || has && err != nil || !has && !errors.Is(err, store.ErrNoBlob) {
			t.Fatalf("it has the blob: %v (%v), with %d bytes (%v); want %d bytes", has, hasErr, len(got), err, len(want))
		}
	}

	for key, want := range map[string][]byte{"empty": {}, "short": data[:1], "long": data} {
		t.Run("a blob that is "+key+" is kept until it is deleted", func(t *testing.T) {
			holds(t, key, nil)
			for range 2 {
				if err := blobs.Put(t.Context(), key, content.DigestOf(want), iotest.HalfReader(bytes.NewReader(want))); err != nil {
					t.Fatal(err)
				}
				holds(t, key, want)
			}
			for range 2 {
				if err := blobs.Delete(t.Context(), key); err != nil {
					t.Fatal(err)
				}
				holds(t, key, nil)
			}
		})
	}

	errCut := errors.New("cut")
	for name, bad := range map[string]struct {
		from func() io.Reader
		want error
	}{
		"other bytes":    {func() io.Reader { return bytes.NewReader(make([]byte, len(data))) }, store.ErrMismatch},
		"too few bytes":  {func() io.Reader { return bytes.NewReader(data[:len(data)-1]) }, store.ErrMismatch},
		"too many bytes": {func() io.Reader { return io.MultiReader(bytes.NewReader(data), rand.Reader) }, store.ErrMismatch},
		"a cut stream":   {func() io.Reader { return io.MultiReader(bytes.NewReader(data[:1<<20]), iotest.ErrReader(errCut)) }, errCut},
	} {
		t.Run("a put of "+name+" changes nothing", func(t *testing.T) {
			key := rand.Text()
			for _, before := range [][]byte{nil, data} {
				if err := blobs.Put(t.Context(), key, content.DigestOf(data), bad.from()); !errors.Is(err, bad.want) {
					t.Fatalf("got %v, want %v", err, bad.want)
				}
				holds(t, key, before)
				if err := blobs.Put(t.Context(), key, content.DigestOf(data), bytes.NewReader(data)); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}
