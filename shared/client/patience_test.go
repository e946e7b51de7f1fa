package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"factbus/shared/refusal"
)

func away(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }

func refuse(w http.ResponseWriter, code refusal.Code) {
	w.WriteHeader(code.Status())
	fmt.Fprintf(w, `{"error":"no","code":%q}`, code)
}

// timed returns how long a request took, with all its repeats.
func timed(ctx context.Context, bus *Client) (time.Duration, error) {
	start := time.Now()
	_, err := bus.Stats(ctx)
	return time.Since(start), err
}

func TestARequestIsRepeatedUntilThePatienceIsSpent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		up, tries := false, 0
		bus := servedBy(t, func(w http.ResponseWriter, _ *http.Request) {
			if tries++; !up {
				panic(http.ErrAbortHandler)
			}
			fmt.Fprint(w, "{}")
		})
		bus.FirstPatience, bus.Patience = 10*time.Second, time.Minute
		for _, patience := range []time.Duration{bus.FirstPatience, bus.Patience} {
			up, tries = false, 0
			took, err := timed(t.Context(), bus)
			if !errors.Is(err, ErrAway) || took < patience || took > patience+5*time.Second || tries > 100 {
				t.Errorf("with a patience of %v it tried %d times in %v, and gave %v", patience, tries, took, err)
			}
			up = true
			if _, err := bus.Stats(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestARepeatWaitsForAsLongAsTheBusAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tries := 0
		bus := servedBy(t, func(w http.ResponseWriter, _ *http.Request) {
			if tries++; tries > 1 {
				fmt.Fprint(w, "{}")
				return
			}
			w.Header().Set("Retry-After", "7")
			refuse(w, refusal.RateLimited)
		})
		if took, err := timed(t.Context(), bus); err != nil || took != 7*time.Second {
			t.Errorf("it took %v and gave %v, want 7s and no error", took, err)
		}
	})
}

func TestARefusalThatWillStandIsNotRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bus := servedBy(t, func(w http.ResponseWriter, _ *http.Request) { refuse(w, refusal.BadKey) })
		if took, err := timed(t.Context(), bus); refusal.CodeOf(err) != refusal.BadKey || took != 0 {
			t.Errorf("it took %v and gave %v, want the refusal at once", took, err)
		}
	})
}

func TestOnlyAContextEndsEndlessPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bus := servedBy(t, away)
		bus.FirstPatience, bus.Patience = Forever, Forever
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		if took, err := timed(ctx, bus); !errors.Is(err, context.DeadlineExceeded) || took != time.Hour {
			t.Errorf("it took %v and gave %v, want the context's error after an hour", took, err)
		}
	})
}
