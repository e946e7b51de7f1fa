package bus

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
)

// Format is the version of the stored data and of an export.
const Format = 1

// meta is the record that every format keeps readable.
type meta struct {
	Format int    `cbor:"1,keyasint" json:"format"`
	Secret []byte `cbor:"2,keyasint" json:"secret"` // signs the facts
	// Importing is set while an import is unfinished, which lets it be run again.
	Importing bool `cbor:"3,keyasint,omitempty" json:"-"`
}

func (m *meta) check() error {
	if m.Format > Format {
		return fmt.Errorf("the data has format %d, and this factbus reads up to format %d; upgrade factbus", m.Format, Format)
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
		if m.Importing && b.config.Restarted {
			return errors.New("an import into it did not finish, so some of its data is missing; run factbus import again with the whole file")
		}
		b.secret = m.Secret
		return m.check()
	})
}
