package bus

import (
	"context"

	"factbus/shared/protocol"
)

// Identity tells the caller which key it has shown.
func (b *Bus) Identity(ctx context.Context) (protocol.Identity, error) {
	if err := b.Admit(ctx); err != nil {
		return protocol.Identity{}, err
	}
	var who protocol.Identity
	if who.KeyID, who.Role = Bearer(ctx); who.KeyID != "" {
		who.Name = passOf(ctx).key.Name
	}
	return who, nil
}
