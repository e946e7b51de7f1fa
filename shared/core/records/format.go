package records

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

// Meta is the record that every format keeps readable.
type Meta struct {
	Format int    `cbor:"1,keyasint"`
	Secret []byte `cbor:"2,keyasint"` // signs the facts
	// Importing is set while an import is unfinished. Only the export that has ImportID may finish it.
	Importing bool   `cbor:"3,keyasint,omitempty"`
	ImportID  string `cbor:"4,keyasint,omitempty"`
	// Upgrading is set while the facts after UpgradedTo in the log may still be of format 1.
	Upgrading  bool   `cbor:"5,keyasint,omitempty"`
	UpgradedTo string `cbor:"6,keyasint,omitempty"`
}

// CheckFormat refuses data that a later release wrote.
func CheckFormat(format int) error {
	if format > Format {
		return fmt.Errorf("the data has format %d, and this factbus reads up to format %d; upgrade factbus", format, Format)
	}
	return nil
}

func (db *DB) openFormat(ctx context.Context) error {
	return db.Run(ctx, func(t *Tx) error {
		m := Load[Meta](t, MetaKey)
		if m == nil {
			m = &Meta{Format: Format, Secret: []byte(rand.Text())}
			t.Put(MetaKey, m)
		}
		db.Secret = m.Secret
		return CheckFormat(m.Format)
	})
}
