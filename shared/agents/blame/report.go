package blame

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

// Reported marks err, which tells of an error that came in a stream or under status 200. said is that error's JSON.
func Reported(err error, said []byte) error {
	r := readReport(said)
	return Status(err, r.correct(r.status()))
}

// statusOfName has the names that OpenAI's, Anthropic's and Google's APIs, and those that copy them, give to errors.
var statusOfName = map[string]int{
	"invalid_request_error": 400, "context_length_exceeded": 400, "invalid_argument": 400,
	"authentication_error": 401, "invalid_api_key": 401, "unauthenticated": 401,
	"insufficient_quota": 402, "billing_error": 402,
	"permission_error": 403, "permission_denied": 403,
	"not_found_error": 404, "model_not_found": 404,
	"request_too_large": 413,
	"rate_limit_error":  429, "rate_limit_exceeded": 429, "resource_exhausted": 429,
	"server_error": 500, "api_error": 500, "internal": 500,
	"service_unavailable": 503, "unavailable": 503,
	"timeout_error":    504,
	"overloaded_error": StatusOverloaded,

	// JSON-RPC's codes, with A2A's: wrong params or content type, and an unknown method or version.
	"-32602": 400, "-32005": 400, "-32601": 404, "-32009": 404,
}

// workersFaults are what some servers say under 400 or 429 when the account, the key or the model's name is wrong.
var workersFaults = []string{
	"insufficient_quota", "billing_hard_limit_reached", "credit balance is too low", "insufficient balance", "insufficient credits",
	"invalid_api_key", "api key not valid", "incorrect api key", "model_not_found", "not a valid model", "invalid model",
}

// A report is an error as a server writes it. Each name is a word or a number.
type report struct {
	Error   protocol.JSON `json:"error"`
	Code    protocol.JSON `json:"code"`
	Status  protocol.JSON `json:"status"`
	Type    protocol.JSON `json:"type"`
	Message protocol.JSON `json:"message"`
}

func readReport(said []byte) (r report) {
	var list []protocol.JSON
	if jsonio.Decode(said, &list) == nil && len(list) > 0 { // Google's API wraps it so
		said = list[0]
	}
	_ = jsonio.Decode(said, &r) // what is not such an object leaves it empty
	if r.Error.Kind() == '{' {
		_ = jsonio.Decode(r.Error, &r)
	} else if r.Message == nil {
		r.Message = r.Error
	}
	return r
}

// names puts the most exact first.
func (r report) names() []string { return []string{plain(r.Code), plain(r.Status), plain(r.Type)} }

func plain(value protocol.JSON) string { return strings.ToLower(strings.Trim(string(value), `"`)) }

// status is 0 for an error that names none.
func (r report) status() (status int) {
	for _, name := range r.names() {
		if number, _ := strconv.Atoi(name); number >= 400 && number < 600 {
			status = cmp.Or(status, number)
		}
		status = cmp.Or(status, statusOfName[name])
	}
	return status
}

// correct mends a status that would kill every task of a misconfigured worker, or have a task wait for what never comes.
func (r report) correct(status int) int {
	words := strings.Join(append(r.names(), plain(r.Message)), " ")
	switch {
	case status != http.StatusBadRequest && status != http.StatusTooManyRequests:
		return status
	case slices.ContainsFunc(workersFaults, func(fault string) bool { return strings.Contains(words, fault) }):
		return http.StatusForbidden
	case strings.HasPrefix(plain(r.Message), "request too large"): // for a whole minute's allowance of tokens
		return http.StatusRequestEntityTooLarge
	}
	return status
}
