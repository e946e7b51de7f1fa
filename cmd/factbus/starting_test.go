package main

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAWorkerIsLookedForForAboutASecond(t *testing.T) {
	nobody := exitError{exitNobody, errors.New("nobody")}
	for name, c := range map[string]struct {
		goesOnAnyway bool
		fails        error
		failsFor     time.Duration
		want         error
		within       time.Duration
	}{
		"it starts in time":  {false, nobody, time.Second, nil, 1300 * time.Millisecond},
		"it never starts":    {false, nobody, time.Hour, nobody, 1500 * time.Millisecond},
		"it is not needed":   {true, nobody, time.Hour, nobody, 0},
		"the check is ended": {false, errInterrupted, time.Hour, errInterrupted, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := allowingForAStart(t.Context(), c.goesOnAnyway, func() error {
				if time.Since(start) < c.failsFor {
					return c.fails
				}
				return nil
			})
			if took := time.Since(start); !errors.Is(err, c.want) || took > c.within {
				t.Errorf("%s: got %v after %v, want %v within %v", name, err, took, c.want, c.within)
			}
		})
	}
}
