package bus

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
)

// Format is the version of the stored data and of an export.
const Format = 2

// ErrImporting means that the store holds only a part of an export.
var ErrImporting = errors.New("an import into it did not finish, so some of its data is missing; run factbus import again with the whole file")

// meta is the record that every format keeps readable.
type meta struct {
	Format int    `cbor:"1,keyasint"`
	Secret []byte `cbor:"2,keyasint"` // signs the facts
	// Importing is set while an import is unfinished. Only the export that has ImportID may finish it.
	Importing bool   `cbor:"3,keyasint,omitempty"`
	ImportID  string `cbor:"4,keyasint,omitempty"`
	// Upgrading is set while the facts after UpgradedTo in the log may still be of format 1.
	Upgrading  bool   `cbor:"5,keyasint,omitempty"`
	UpgradedTo string `cbor:"6,keyasint,omitempty"`
}

func checkFormat(format int) error {
	if format > Format {
		return fmt.Errorf("the data has format %d, and this factbus reads up to format %d; upgrade factbus", format, Format)
	}
	return nil
}

func (b *Bus) openFormat(ctx context.Context) error {
	return b.run(ctx, func(t *tx) error {
		m := load[meta](t, metaKey)
		if m == nil {
			m = &meta{Format: Format, Secret: []byte(rand.Text())}
			t.put(metaKey, m)
		}
		b.secret = m.Secret
		return checkFormat(m.Format)
	})
}
