package rules

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strconv"
	"time"

	"factbus/shared/protocol"
)

// A fact that a person should hear of gets a Pending in the commit that makes it so. Those of one type are gathered
// into a Message, which is stored in their Outbox before it is posted, and so is the same however often it is tried.

const (
	// MostInMessage bounds the facts of one message.
	MostInMessage = 1000
	// PostPatience is how long a post may take. Nobody else tries its message meanwhile.
	PostPatience = 10 * time.Second
	// giveUpAfter bounds what piles up for a webhook that never answers.
	giveUpAfter  = 3 * 24 * time.Hour
	longestRetry = 5 * time.Minute
)

// Pending is a fact that has yet to be posted.
type Pending struct {
	Type protocol.NotificationType `cbor:"1,keyasint" json:"type"`
	Fact string                    `cbor:"2,keyasint" json:"fact_id"`
	At   Time                      `cbor:"3,keyasint" json:"at_us"`
}

// PendingFor returns nil unless a step of a fact opens a question or makes a dead letter.
func PendingFor(before, after *Head) *Pending {
	switch {
	case Died(before, after):
		return &Pending{protocol.FactsDied, after.ID, after.Since}
	case after.IsQuestion() && after.State == protocol.Published && before.State != protocol.Published:
		return &Pending{protocol.QuestionsAsked, after.ID, after.Since}
	}
	return nil
}

// Stands reports whether it is still news: the fact, which may be gone, has not been answered or redispatched since.
func (p *Pending) Stands(h *Head, now Time) bool {
	return h != nil && h.Since == p.At && now.Sub(p.At) < giveUpAfter
}

// CheckImported validates a record.
func (p *Pending) CheckImported() error {
	return firstFault(checkChoice("type", protocol.NotificationTypes, p.Type), checkIDs("fact_id", p.Fact))
}

// Outbox is how the posts of one type stand.
type Outbox struct {
	Type    protocol.NotificationType `cbor:"1,keyasint"           json:"type"`
	Message *Message                  `cbor:"2,keyasint,omitempty" json:"message,omitzero"` // that is under way
	NextAt  Time                      `cbor:"3,keyasint,omitempty" json:"next_us,omitzero"`
	// Gap is the pause after the last message.
	Gap       time.Duration `cbor:"4,keyasint,omitempty" json:"-"`
	SentAt    Time          `cbor:"5,keyasint,omitempty" json:"sent_us,omitzero"`
	LastError string        `cbor:"6,keyasint,omitempty" json:"last_error,omitzero"`
}

// Message is a notification, and the records that it settles.
type Message struct {
	ID     string   `cbor:"1,keyasint"           json:"id"`
	Body   []byte   `cbor:"2,keyasint,omitempty" json:"body,omitzero"` // nil if none of them was still news
	Covers []string `cbor:"3,keyasint"           json:"covers"`
	MadeAt Time     `cbor:"4,keyasint"           json:"made_us"`
}

// CheckImported validates an outbox.
func (o *Outbox) CheckImported() error {
	return checkChoice("type", protocol.NotificationTypes, o.Type)
}

// Begin notes a try of the message. If the process ends during it, the next follows by itself.
func (o *Outbox) Begin(now Time) { o.NextAt = now.Add(PostPatience * 3 / 2) }

// IsStale reports whether the message has been tried for long enough.
func (m *Message) IsStale(now Time) bool { return now.Sub(m.MadeAt) > giveUpAfter }

// Failed puts off the next try for as long as the message has been failing, within bounds.
func (o *Outbox) Failed(why error, now Time) {
	o.NextAt = now.Add(min(max(now.Sub(o.Message.MadeAt), time.Second), longestRetry))
	o.LastError = cut(why.Error(), protocol.MaxNameBytes)
}

// Settle ends the message. While they follow one another the pause doubles, so that a flood makes few.
func (o *Outbox) Settle(posted bool, now Time) {
	m, longest := o.Message, 5*time.Minute
	if o.Message, o.NextAt = nil, 0; !posted {
		return
	}
	if o.Type == protocol.QuestionsAsked { // work waits for those
		longest = 15 * time.Second
	}
	if m.MadeAt.Sub(o.SentAt) > 2*o.Gap+time.Second || len(m.Covers) == MostInMessage {
		o.Gap = 0
	}
	o.Gap = min(max(2*o.Gap, time.Second), longest)
	o.SentAt, o.NextAt, o.LastError = now, now.Add(o.Gap), ""
}

// WebhookSecret signs the posts to one URL. It does not give the space's secret away.
type WebhookSecret []byte

// NewWebhookSecret returns the same for the same space and URL.
func NewWebhookSecret(spaceSecret []byte, url string) WebhookSecret {
	return WebhookSecret(spaceSecret).sum("secret of webhook " + url)
}

func (s WebhookSecret) sum(text string) []byte {
	mac := hmac.New(sha256.New, s)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// Show writes the secret as the libraries of Standard Webhooks take it.
func (s WebhookSecret) Show() string { return "whsec_" + base64.StdEncoding.EncodeToString(s) }

// Sign returns the headers of Standard Webhooks for a try of a message.
func (s WebhookSecret) Sign(m *Message, now Time) map[string]string {
	timestamp := strconv.FormatInt(int64(now.Seconds()), 10)
	signature := s.sum(fmt.Sprintf("%s.%s.%s", m.ID, timestamp, m.Body))
	return map[string]string{"webhook-id": m.ID, "webhook-timestamp": timestamp, "webhook-signature": "v1," + base64.StdEncoding.EncodeToString(signature)}
}
