package handlers

import (
	"net/http"
	"strings"

	"factbus/shared/agents/blame"
)

// openClawFailures are the words in which the openclaw command tells of a failure, since it passes on no status.
// The first that fits counts.
var openClawFailures = []struct {
	status  int
	phrases []string
}{
	{http.StatusPaymentRequired, []string{"returned a billing error", "insufficient_quota"}},
	{http.StatusTooManyRequests, []string{"rate limit reached", "rate-limited", "http 429", "temporarily overloaded", "model is at capacity"}},
	{http.StatusUnauthorized, []string{"authentication failed", "http 401", "missing api key", "auth profile is unavailable"}},
	{http.StatusNotFound, []string{"unknown agent id", "configured model is unavailable"}},
	{http.StatusServiceUnavailable, []string{"gateway not reachable", "gateway closed (", "http 502", "http 503", "http 504"}},
	{http.StatusRequestEntityTooLarge, []string{"prompt too large for the model"}},
}

// blameOpenClaw marks an error that holds OpenClaw's own words, and none of the model's.
func blameOpenClaw(err error) error {
	said := strings.ToLower(err.Error())
	for _, failure := range openClawFailures {
		for _, phrase := range failure.phrases {
			if strings.Contains(said, phrase) {
				return blame.Status(err, failure.status)
			}
		}
	}
	return err
}
