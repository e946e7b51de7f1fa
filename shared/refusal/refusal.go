// Package refusal is the one error type that every interface shows to a caller.
// It imports nothing of the bus.
package refusal

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Code is the stable word that a program tells refusals apart by.
type Code string

// The codes, in the order of their statuses.
const (
	NotJSON     Code = "not_json"
	BadKey      Code = "bad_key"
	BadToken    Code = "bad_token"
	Forbidden   Code = "forbidden"
	Isolated    Code = "isolated"
	NotFound    Code = "not_found"
	Taken       Code = "taken"
	NotYours    Code = "not_yours"
	NoSlot      Code = "no_slot"
	WrongState  Code = "wrong_state"
	Conflict    Code = "conflict"
	TooLarge    Code = "too_large"
	Invalid     Code = "invalid"
	RateLimited Code = "rate_limited"
	Internal    Code = "internal"
	Unavailable Code = "unavailable"
)

var statuses = map[Code]int{
	NotJSON:     http.StatusBadRequest,
	BadKey:      http.StatusUnauthorized,
	BadToken:    http.StatusForbidden,
	Forbidden:   http.StatusForbidden,
	Isolated:    http.StatusForbidden,
	NotFound:    http.StatusNotFound,
	Taken:       http.StatusConflict,
	NotYours:    http.StatusConflict,
	NoSlot:      http.StatusConflict,
	WrongState:  http.StatusConflict,
	Conflict:    http.StatusConflict,
	TooLarge:    http.StatusRequestEntityTooLarge,
	Invalid:     http.StatusUnprocessableEntity,
	RateLimited: http.StatusTooManyRequests,
	Unavailable: http.StatusServiceUnavailable,
}

// Status is the HTTP status of the code.
func (c Code) Status() int {
	if status, ok := statuses[c]; ok {
		return status
	}
	return http.StatusInternalServerError
}

// Error says what is wrong and what to do. A model reads Message and acts on it.
type Error struct {
	Message    string        `json:"error"`
	Code       Code          `json:"code"`
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// New returns a refusal with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// After tells the caller when to try again.
func (e *Error) After(wait time.Duration) *Error {
	e.RetryAfter = wait
	return e
}

// From returns the refusal in err. Any other error is a fault of the bus, and its
// text, which may name tables and paths, is kept from the caller.
func From(err error) *Error {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused
	}
	return New(Internal, "the bus met a fault of its own, and has logged it; sending this again will not help")
}

// CodeOf returns the code of the refusal in err, or "" if there is none.
func CodeOf(err error) Code {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused.Code
	}
	return ""
}

// Within puts the place of a field, such as "result_facts[2]", before a refusal's message.
func Within(place string, err error) error {
	refused, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	return New(refused.Code, "%s: %s", place, refused.Message)
}
