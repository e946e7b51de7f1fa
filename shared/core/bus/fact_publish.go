package bus

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/time/rate"

	"factbus/shared/core/records"
	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/store"
)

// Publish accepts a fact. A resend, or a known idempotency key, gets the first fact and isNew false.
func (c Caller) Publish(ctx context.Context, r protocol.PublishRequest) (fact *protocol.Fact, isNew bool, err error) {
	b := c.bus
	if !b.config.HoldsSockets || b.inBatch {
		f, isNew, err := b.publish(ctx, r)
		if err != nil {
			return nil, false, err
		}
		return f.Show(b.db.Clock()), isNew, nil
	}
	unsynced := b.unsynced()
	f, isNew, err := unsynced.publish(ctx, r)
	var made []*assignment
	if err == nil {
		if fact = f.Show(b.db.Clock()); isNew {
			made = unsynced.placeAtOnce(ctx, f)
		}
	}
	if len(made) > 0 {
		return fact, isNew, b.deliver(ctx, made...)
	}
	return fact, isNew, cmp.Or(b.db.Durable(ctx), err)
}

func (b *Bus) publish(ctx context.Context, r protocol.PublishRequest) (fact rules.Fact, isNew bool, err error) {
	asked, err := rules.CheckDraft(r.Draft, r.SourceClawID, b.key)
	if err != nil {
		return fact, false, err
	}
	call, repeatable := asked.ID(b.db.Clock().Now)
	var counted bool   // against the rate limit, which a second attempt must not do again
	var proposed int64 // the sequence number of this call's last attempt
	fact, err = transact(ctx, b, func(t *tx) (none rules.Fact, _ error) {
		id := call
		if !repeatable && proposed == 0 {
			t.KnownAbsent(records.Heads.Key(id), records.Bodies.Key(id))
		}
		source, err := t.authenticate(protocol.Credentials{ClawID: r.SourceClawID, Token: r.Token}, draftKeys(asked, id)...)
		if err != nil {
			return none, err
		}
		draft, err := t.narrow(asked, t.sight(asked.ParentID), nil)
		if err != nil {
			return none, err
		}
		var earlier *rules.Head
		if draft.ParentAttempt != nil {
			if id, earlier, err = t.placeChild(source, draft, call); err != nil {
				return none, err
			}
			draft.Call = call
		}
		if t.Head(id) != nil {
			first, ok := t.Fact(id)
			if !ok {
				return none, t.Err
			}
			isNew = first.Sequence == proposed // the commit got through, and its answer was lost
			if earlier != nil {
				return first, nil
			}
			return first, draft.CheckRepeat(first, r.Sent)
		}
		if draft.OnlyRepeat {
			return none, refusal.New(refusal.NotFound, "only_repeat is set, and this would be a new fact")
		}
		if err := source.CheckStanding(t.Clock); err != nil {
			return none, err
		}
		if err := t.checkRoomToPublish(draft); err != nil {
			return none, err
		}
		if !counted && !source.SelfPaced {
			if err := t.checkRate(source.ID); err != nil {
				return none, err
			}
			counted = true
		}
		if err := t.checkSchema(source, draft); err != nil {
			return none, err
		}
		f, err := t.accept(source, draft, id, false)
		if err != nil {
			return none, err
		}
		isNew, proposed = true, f.Sequence
		return f, f.CheckHash(draft.ContentHash, r.Sent)
	})
	return fact, isNew, err
}

// draftKeys are the records that accepting a draft is known to need.
func draftKeys(d rules.Draft, id string) []store.Key {
	needed := append(records.KeysOf(records.Heads, d.After), records.Heads.Key(id), records.Types.Key(d.Type), records.Queues.Key(d.LikelyQueue()))
	if d.ParentID != "" {
		needed = append(needed, records.Heads.Key(d.ParentID), records.Bodies.Key(d.ParentID))
	}
	needed = append(needed, records.BlobKeys(d.Attachments())...)
	if d.SubjectKey != "" {
		needed = append(needed, records.Subjects.Key(d.Subject()))
	}
	if d.Supersedes != "" {
		needed = append(needed, records.Heads.Key(d.Supersedes))
	}
	return needed
}

// accept stages a new fact, and all that it supersedes.
func (t *tx) accept(source *rules.Claw, d rules.Draft, id string, isResult bool) (rules.Fact, error) {
	a := rules.Acceptance{ID: id, Now: t.Now, IsResult: isResult, Doubted: source.IsDoubted(t.Now), Secret: t.Secret}
	if d.ParentID != "" {
		var ok bool
		if a.Parent, ok = t.Fact(d.ParentID); !ok {
			return rules.Fact{}, rules.UnknownFact("parent_fact_id", d.ParentID)
		}
	}
	if d.ParentID != "" && (d.Question != nil || d.Mode == protocol.Exclusive && (!isResult || protocol.IsTask(d.Kind, d.Mode))) {
		if err := t.checkAncestors(a.Parent); err != nil {
			return rules.Fact{}, err
		}
	}
	if err := t.checkFiles(d); err != nil {
		return rules.Fact{}, err
	}
	inputs, err := t.inputs(d.After)
	if err != nil {
		return rules.Fact{}, err
	}
	a.Sequence = t.NextSequence(t.Now)
	for _, input := range inputs { // an export relies on this order, and another process's clock may run ahead
		a.Sequence = max(a.Sequence, input.Sequence+1)
	}
	f, err := d.Accept(a)
	if err != nil {
		return f, err
	}
	if err := t.supersede(f, d.Key.IsNarrow()); err != nil {
		return f, err
	}
	if err := t.noteAwaited(source, f.Head); err != nil {
		return f, err
	}
	t.await(f.Head, inputs)
	t.stopIfSpent(f.Head)
	t.Insert(f)
	return f, nil
}

func (t *tx) supersede(f rules.Fact, isNarrow bool) error {
	if f.Supersedes != "" {
		old := t.Head(f.Supersedes)
		if old == nil {
			return rules.UnknownFact("supersedes", f.Supersedes)
		}
		if err := f.CheckSupersedes(old); err != nil {
			return err
		}
		if err := old.Supersede(f.Head); err != nil {
			return err
		}
		t.SaveHead(old)
	}
	if f.Subject == "" || isNarrow { // a narrow key's reading could replace another key's task
		return nil
	}
	// Racing readings all write the subject, so each one that commits has seen the one before.
	subject := records.Subjects.Key(f.Subject)
	if latest := records.Load[string](t.Tx, subject); latest != nil && f.ReplacesSubject(t.autoSupersedes(f)) {
		if old := t.Head(*latest); old != nil && old.Supersede(f.Head) == nil {
			t.SaveHead(old)
		}
	}
	t.Put(subject, &f.ID)
	return nil
}

func (t *tx) checkRate(claw string) error {
	perSecond := t.policy.PublishRate
	if perSecond == 0 {
		return nil
	}
	limiter, ok := t.limiters.Get(t.scoped(claw))
	if !ok {
		fresh := rate.NewLimiter(rate.Limit(perSecond), t.policy.PublishBurst())
		limiter, _, _ = t.limiters.PeekOrAdd(t.scoped(claw), fresh)
		limiter = cmp.Or(limiter, fresh)
	}
	if !limiter.AllowN(t.config.Now(), 1) {
		return refusal.New(refusal.RateLimited, "this claw is publishing more than %d facts a second; wait a second and send this one again", perSecond).After(time.Second)
	}
	return nil
}
