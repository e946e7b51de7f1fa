package records

import (
	"cmp"
	"context"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/store"
)

// noteForWebhook stages word of a fact's step, if a person should hear of it and its space has a webhook.
func (t *Tx) noteForWebhook(before, after *rules.Head) {
	if len(t.config.Webhooks) == 0 || t.Quiet {
		return
	}
	if p := rules.PendingFor(before, after); p != nil && t.hasWebhook() {
		t.KnownAbsent(Pendings.Key(pendingID(p)))
		t.AddPending(p)
	}
}

func (t *Tx) hasWebhook() bool {
	for name := range t.config.Webhooks {
		if id, ok := t.SpaceID(name); ok && id == t.Space() {
			return true
		}
	}
	return false
}

// SpaceID finds a space by its name, which is "" for the default one.
func (t *Tx) SpaceID(name string) (id string, ok bool) {
	if name == "" {
		return "", true
	}
	if s := t.SpaceNamed(name); s != nil {
		return s.ID, true
	}
	return "", false
}

func pendingID(p *rules.Pending) string { return string(p.Type) + "/" + SortKey(p.At, p.Fact) }

// AddPending stages a fact that has yet to be posted.
func (t *Tx) AddPending(p *rules.Pending) {
	id := pendingID(p)
	t.Fetch(Pendings.Key(id))
	t.Put(Pendings.Key(id), p, listed(Pendings, id))
}

// PendingsOf lists those of a type, oldest first.
func PendingsOf(kind protocol.NotificationType) store.Range {
	return startingWith(Pendings, string(kind)+"/")
}

// RemovePendings deletes some, which may be more than one commit takes.
func (db *DB) RemovePendings(ctx context.Context, ids []string) error {
	return db.removeAll(ctx, KeysOf(Pendings, ids))
}

// Outbox returns an empty one if none is stored.
func (t *Tx) Outbox(kind protocol.NotificationType) *rules.Outbox {
	return cmp.Or(Load[rules.Outbox](t, Outboxes.Key(string(kind))), &rules.Outbox{Type: kind})
}

// SaveOutbox stages one.
func (t *Tx) SaveOutbox(o *rules.Outbox) {
	key := Outboxes.Key(string(o.Type))
	t.Fetch(key)
	t.Put(key, o, listed(Outboxes, string(o.Type)))
}
