// Package blame decides whose fault a back end's failure is: the task's, the worker's, or nobody's.
// It holds the one mapping from HTTP to worker.Failure, for every kind of handler.
package blame

import (
	"net/http"
	"strconv"
	"time"

	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// StatusOverloaded is how Anthropic's API, and gateways before it, ask everybody for fewer requests.
const StatusOverloaded = 529

// Response marks err, which tells of an answer that is no success. said is the start of its body.
func Response(err error, response *http.Response, said []byte) error {
	status := readReport(said).correct(response.StatusCode)
	wait, asked := retryAfter(response.Header)
	if status == http.StatusServiceUnavailable && asked {
		return worker.Throttled(err, wait)
	}
	return byStatus(err, status, wait)
}

// Status marks err as the HTTP status that it amounts to. Zero leaves it an ordinary failure.
func Status(err error, status int) error { return byStatus(err, status, 0) }

func byStatus(err error, status int, wait time.Duration) error {
	switch status {
	case http.StatusTooManyRequests, StatusOverloaded:
		return worker.Throttled(err, wait)
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return worker.Never(err)
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound,
		http.StatusMethodNotAllowed, http.StatusProxyAuthRequired:
		return &worker.Failure{Outcome: protocol.Unavailable, Err: err, RetryAfter: wait}
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return &doubt{err: &worker.Failure{Outcome: protocol.Unavailable, Err: err, RetryAfter: wait}, happensByChance: true}
	}
	if status >= http.StatusInternalServerError {
		return &doubt{err: err}
	}
	return err
}

// retryAfter reads how long an answer asks its client to wait. A date is measured by the server's own clock, if it gives that.
func retryAfter(header http.Header) (wait time.Duration, asked bool) {
	if wait, ok := durationOf(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait, true
	}
	until, err := http.ParseTime(header.Get("Retry-After"))
	if err != nil {
		return durationOf(header.Get("Retry-After"), time.Second)
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(0, until.Sub(now)), true
}

func durationOf(number string, unit time.Duration) (time.Duration, bool) {
	const longest = float64(365 * 24 * time.Hour) // so that no number overflows
	if n, err := strconv.ParseFloat(number, 64); err == nil && n >= 0 {
		return time.Duration(min(n*float64(unit), longest)), true
	}
	return 0, false
}
