package aws

import (
	"strings"
	"testing"

	"factbus/localstack/stack"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

func TestSchedulesBatchesAndNotificationsOnTheStack(t *testing.T) {
	hook := outside.NewWebhook(t)
	s := stack.For(t, stack.Options{Parameters: map[string]string{"Notify": hook.URL}})
	shell := drive.On(t, s.BusURL(s.AdminKey))
	shell.Worker("--capability", "check", "--", "sh", "-c", "grep good || exit 65")

	shell.Run("", "factbus", "schedule", "add", "s", "--every", "30s", "check", "good").Expect(1, "at most every 1m")
	shell.Run("", "factbus", "schedule", "add", "s", "--cron", "0 2 1 1 *", "--tz", "Asia/Tokyo", "check", "good").Expect(0, "02:00:00 JST")
	shell.Run("", "factbus", "get", "--wait", shell.Output("factbus", "schedule", "run", "s")).Expect(0, "good")
	shell.Run("good 1\nbad\ngood 3\n", "factbus", "map", "check").Expect(2, `"result":"good 3"`, "1 of 3 items failed")

	if post := hook.Next(); !strings.Contains(post.Body, "1 new dead letter") || !post.IsSignedWith(shell.Output("factbus", "webhook", "--secret")) {
		t.Errorf("the webhook got %v", post)
	}
}
