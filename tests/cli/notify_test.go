package cli_test

import (
	"strings"
	"testing"

	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

func TestANotificationOutlivesItsBusAndIsSigned(t *testing.T) {
	hook := outside.NewWebhook(t)
	hook.Down.Store(true)
	flags := []string{"--data", t.TempDir(), "--notify", hook.URL}
	u := newUser(t, flags...)
	u.Start("factbus", "question", "Which seat?")
	refused, status := hook.Next(), ""
	drive.Eventually(t, "the failure shows", func() bool {
		status = u.output("webhook")
		return strings.Contains(status, "503")
	})
	u.bus.Kill()
	same(t, strings.Contains(u.bus.Greeting+u.bus.Log()+status, outside.WebhookToken), false)

	hook.Down.Store(false)
	u.Shell = drive.On(t, harness.Serve(t, flags...).URL)
	taken := hook.Next()
	for !taken.Taken {
		taken = hook.Next()
	}
	same(t, taken.Get("webhook-id")+taken.Body, refused.Get("webhook-id")+refused.Body)
	same(t, strings.Contains(taken.Body, "Which seat?"), true)
	same(t, taken.IsSignedWith(u.output("webhook", "--secret")), true)
}

func TestAWrongWebhookIsRefusedAndNotShown(t *testing.T) {
	u := newUser(t)
	u.run("webhook").Expect(1, "no webhook")
	for _, wrong := range []string{"hooks.example/t0ken", "Acme=http://127.0.0.1/t0ken", "http://127.0.0.1/t0ken http://127.0.0.1/t0ken"} {
		p := u.run("serve", "--listen", "127.0.0.1:0", "--data", t.TempDir(), "--notify", wrong)
		p.Expect(1, "--notify: webhook")
		same(t, strings.Contains(p.Stderr.String(), "t0ken"), false)
	}
}
