package bus

import (
	"cmp"
	"context"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// Post sends JSON to a webhook. Its error is logged and shown, so it must not hold the URL.
type Post func(ctx context.Context, url string, header map[string]string, body []byte) error

// Notify posts what is due to the webhook of the space with a name: a message of each type at most.
// It is safe to run at any pace, and in several processes at once. It may take rules.PostPatience, so it runs apart from Sweep.
func (b *Bus) Notify(ctx context.Context, space string, post Post) error {
	t := b.begin(ctx)
	id, ok := t.SpaceID(space)
	if !ok {
		return t.Err
	}
	return records.Each(protocol.NotificationTypes, func(kind protocol.NotificationType) error { return b.in(id).notify(ctx, space, kind, post) })
}

func (b *Bus) notify(ctx context.Context, space string, kind protocol.NotificationType, post Post) error {
	m, err := transact(ctx, b, func(t *tx) (*rules.Message, error) {
		o := t.Outbox(kind)
		if o.NextAt > t.Now {
			return nil, nil
		}
		if o.Message == nil {
			if o.Message = t.gather(space, kind); o.Message == nil {
				return nil, nil
			}
		}
		o.Begin(t.Now)
		t.SaveOutbox(o)
		return o.Message, nil
	})
	if m == nil {
		return err
	}
	now := b.db.Clock().Now
	posts, log := m.Body != nil && !m.IsStale(now), b.logIn(b.db.Space())
	var failure error
	if url := b.config.Webhooks[space]; posts {
		briefly, cancel := context.WithTimeout(ctx, rules.PostPatience)
		defer cancel()
		failure = post(briefly, url, rules.NewWebhookSecret(b.db.Secret, url).Sign(m, now), m.Body)
	} else if m.Body != nil {
		log.WarnContext(ctx, "a notification is dropped, as its webhook has failed for days", "webhook_id", m.ID)
	}
	if failure != nil {
		log.WarnContext(ctx, "a notification will be posted again", "webhook_id", m.ID, "error", failure)
	} else if err := b.db.RemovePendings(ctx, m.Covers); err != nil {
		return err
	}
	return b.run(ctx, func(t *tx) error {
		o := t.Outbox(kind)
		switch {
		case o.Message == nil || o.Message.ID != m.ID:
			return nil
		case failure != nil:
			o.Failed(failure, t.Now)
		default:
			o.Settle(posts, t.Now)
		}
		t.SaveOutbox(o)
		return nil
	})
}

// gather makes a message of the oldest facts that have yet to be posted, or returns nil if there are none.
func (t *tx) gather(space string, kind protocol.NotificationType) *rules.Message {
	hits, err := t.Store.Scan(t.Context, records.PendingsOf(kind), rules.MostInMessage)
	t.Err, t.SkipDamaged = cmp.Or(t.Err, err), true
	covers := records.Pendings.IDsIn(hits)
	t.Fetch(records.KeysOf(records.Pendings, covers)...)
	var pendings []*rules.Pending
	var named, ids []string
	for _, id := range covers {
		if p := records.Load[rules.Pending](t.Tx, records.Pendings.Key(id)); p != nil { // the index may still list one that was posted
			pendings, named = append(pendings, p), append(named, p.Fact)
		}
	}
	if len(pendings) == 0 {
		return nil
	}
	var first []rules.Fact
	for i, h := range t.Heads(named) {
		if !pendings[i].Stands(h, t.Now) {
			continue
		}
		if ids = append(ids, h.ID); len(first) < rules.MostDescribed {
			if f, ok := t.Whole(h); ok {
				first = append(first, f)
			}
		}
	}
	m := &rules.Message{ID: "msg_" + rules.NewID(), Covers: covers, MadeAt: t.Now}
	if len(ids) > 0 {
		m.Body = rules.Notification(kind, space, ids, first, t.Now)
	}
	return m
}

// Webhook tells how the notifications of the admin's space stand, and the secret that signs them.
func (a Admin) Webhook(ctx context.Context) (protocol.Webhook, error) {
	const enough = 10_000
	url, ok := a.bus.config.Webhooks[a.bus.key.SpaceName]
	if !ok {
		return protocol.Webhook{}, refusal.New(refusal.NotFound, "this space has no webhook; the bus's operator names one with `serve --notify`, or the stack's parameter Notify")
	}
	waiting, err := a.bus.db.Count(ctx, enough, records.Catalog(records.Pendings))
	if err != nil {
		return protocol.Webhook{}, err
	}
	return transact(ctx, a.bus, func(t *tx) (protocol.Webhook, error) {
		shown := protocol.Webhook{Secret: rules.NewWebhookSecret(t.Secret, url).Show(), Waiting: min(waiting, enough)}
		for _, kind := range protocol.NotificationTypes {
			o := t.Outbox(kind)
			shown.LastSent, shown.LastError = max(shown.LastSent, o.SentAt.Seconds()), cmp.Or(shown.LastError, o.LastError)
		}
		return shown, nil
	})
}
