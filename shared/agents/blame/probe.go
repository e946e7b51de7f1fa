package blame

import (
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"

	"factbus/shared/protocol"
	"factbus/shared/worker"
)

// A doubt is a failure that the back end or the task may have caused. With no probe, err stands as it is marked.
type doubt struct {
	err             error
	happensByChance bool // even to a back end that works, so that it costs no attempt at first
}

func (d *doubt) Error() string { return d.err.Error() }
func (d *doubt) Unwrap() error { return d.err }

// Do sends a request, and marks its error, which leaves out the URL since a path may hold a secret.
// A back end that was never reached is unavailable. One that took the request and hung up may have been broken by it.
func Do(client *http.Client, request *http.Request) (*http.Response, error) {
	var connected atomic.Bool
	response, err := client.Do(request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		GetConn: func(string) { connected.Store(false) }, // a redirect or a stale connection needs another
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})))
	switch {
	case err == nil:
		return response, nil
	case connected.Load():
		return nil, &doubt{err: errors.Unwrap(err), happensByChance: true}
	}
	return nil, worker.Unavailable(errors.Unwrap(err))
}

// Dropped marks the loss of a connection in the middle of an answer.
func Dropped(err error) error { return &doubt{err: err} }

// Probe settles a failure that is in doubt, by a request that no back end which works would fail. It calls probe only then.
func Probe(err error, probe func() error) error {
	d, inDoubt := errors.AsType[*doubt](err)
	if !inDoubt {
		return err
	}
	settled := &worker.Failure{Outcome: protocol.Unavailable, Err: err}
	if marked, ok := errors.AsType[*worker.Failure](err); ok {
		settled.RetryAfter = marked.RetryAfter
	}
	if settled.BackEndWorks = !isMarked(probe()); settled.BackEndWorks && !d.happensByChance {
		return err
	}
	return settled
}

// isMarked is false for a poor answer, such as an empty one, which still shows that the back end is there.
func isMarked(err error) bool {
	_, inDoubt := errors.AsType[*doubt](err)
	_, settled := errors.AsType[*worker.Failure](err)
	return inDoubt || settled
}
