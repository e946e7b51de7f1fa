package bus_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"factbus/shared/core/records"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// A hook stands in for every webhook, and keeps each try.
type hook struct {
	mu    sync.Mutex
	down  bool
	tries []hookTry
}

type hookTry struct {
	url, id string
	protocol.Notification
}

func (h *hook) post(_ context.Context, url string, header map[string]string, body []byte) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	try := hookTry{url: url, id: header["webhook-id"]}
	must(0, jsonio.Decode(body, &try.Notification))
	if h.tries = append(h.tries, try); h.down {
		return errors.New("it is down")
	}
	return nil
}

// visit lets so many steps of time go by, with a round of notifications after each.
func (h *hook) visit(w *world, steps int, step time.Duration) {
	for range steps {
		w.jump(step)
		for space := range w.config.Webhooks {
			w.ok(w.Notify(w.ctx, space, h.post))
		}
	}
}

func (h *hook) named() (ids []string) {
	for _, try := range h.tries {
		ids = append(ids, try.Data.FactIDs...)
	}
	return ids
}

func withWebhooks(w *world) { w.config.Webhooks = map[string]string{"": "ours", "acme": "theirs"} }

func (c *claw) deadLetter() string {
	id := c.task()
	c.w.ok(c.cancel(id))
	return id
}

func (c *claw) askAPerson(text string) string {
	return c.publish(protocol.Draft{Payload: payload.OfText(text), Question: &protocol.Question{Approval: true}})
}

func TestANotificationIsTriedUntilItIsTaken(t *testing.T) {
	inBothHomes(t, func(t *testing.T, home ...func(*world)) {
		w, h := newWorld(t, append(home, withWebhooks)...), &hook{down: true}
		c := w.connect(1)
		first := c.deadLetter()
		h.visit(w, 30, time.Second)
		second := c.deadLetter()
		w.restart(time.Hour)
		same(w, "the status", must(w.Webhook(w.ctx)).LastError, "it is down")
		failed := len(h.tries)
		same(w, "it backs off", failed > 3 && failed < 8, true)

		h.down = false
		h.visit(w, 30, time.Second)
		for _, try := range h.tries[:failed+1] {
			same(w, "a try", try, h.tries[0])
		}
		h.tries = h.tries[failed:]
		same(w, "what was taken", h.named(), []string{first, second})
		same(w, "what waits", must(w.Webhook(w.ctx)).Waiting, 0)
	})
}

func TestAWebhookThatNeverAnswersLetsNothingPileUp(t *testing.T) {
	w, h := newWorld(t, withWebhooks), &hook{down: true}
	c := w.connect(1)
	for range 3 {
		c.deadLetter()
		h.visit(w, 1, time.Second)
	}
	h.visit(w, 8, 12*time.Hour)
	same(w, "what waits", must(w.Webhook(w.ctx)).Waiting, 0)
}

func TestAFloodMakesFewMessagesAndHoldsUpNoQuestion(t *testing.T) {
	w, h := newWorld(t, withWebhooks), new(hook)
	c := w.connect(1)
	var want []string
	for range 600 {
		want = append(want, c.deadLetter(), c.deadLetter(), c.deadLetter())
		h.visit(w, 1, time.Second)
	}
	want = append(want, c.askAPerson("Merge?"))
	h.visit(w, 1, time.Second)
	same(w, "the question is out", slices.Contains(h.named(), want[len(want)-1]), true)
	h.visit(w, 10, time.Minute)
	same(w, "each fact once", slices.Sorted(slices.Values(h.named())), slices.Sorted(slices.Values(want)))
	same(w, "few messages", len(h.tries) < 15, true)
}

func TestAnAgentsTextIsInertInAChat(t *testing.T) {
	w, h := newWorld(t, withWebhooks), new(hook)
	c := w.connect(1)
	must(w.Answer(w.ctx, c.askAPerson("This one is answered before the post"), protocol.AnswerRequest{Answer: "yes"}))
	text := "`@everyone <!channel> [pay](https://evil.example)\n# www.evil.example\u202e\\" + strings.Repeat("long ", 1000)
	for range 7 {
		c.askAPerson(text)
	}
	h.visit(w, 1, time.Second)
	n := h.tries[0]
	same(w, "facts named and described", []int{len(n.Data.FactIDs), len(n.Data.Facts)}, []int{7, 5})
	same(w, "a program gets the text as it is", n.Data.Facts[0].Text[:100], text[:100])
	same(w, "it fits Discord", utf8.RuneCountInString(n.Content) <= 2000, true)
	for _, active := range []string{"@everyone", "<", "://", "evil.example", "\n#", "\u202e", `\`} {
		same(w, "it holds "+active, strings.Contains(n.Text, active), false)
	}
	for i, part := range strings.Split(n.Text, "`") {
		same(w, "the agent's words are outside a code span", i%2 == 0 && strings.Contains(part, "everyone"), false)
	}
}

func TestASpacesNewsGoesOnlyToItsOwnWebhook(t *testing.T) {
	w, h := newWorld(t, withWebhooks), new(hook)
	must(w.CreateKey(w.ctx, protocol.KeyRequest{Role: protocol.Admin}))
	kill := func(space string) (team, string) {
		team := w.team(space)
		return team, must(team.Cancel(w.ctx, team.publish(protocol.Draft{}), team.Credentials)).FactID
	}
	acme, theirs := kill("acme")
	silent, _ := kill("silent")
	same(w, "stored for a space without one", must(silent.Records().Count(w.ctx, 1, records.Catalog(records.Pendings))), 0)
	same(w, "they share a secret", must(acme.Webhook(w.ctx)).Secret == must(w.Webhook(w.ctx)).Secret, false)

	var file bytes.Buffer
	w.ok(w.Export(w.ctx, &file))
	restored := newWorld(t, withWebhooks)
	must(restored.Import(w.ctx, &file))
	h.visit(restored, 3, time.Second)
	same(w, "what was posted after an import", h.named(), []string{theirs})
	same(w, "where", h.tries[0].url, "theirs")
}
