package hub_test

import (
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
)

func TestASlowSocketHoldsUpNoOtherAndLosesNothing(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		slow, quick, start := r.subscribed(), r.subscribed(), time.Now()
		for i := range 100 {
			r.post(strconv.Itoa(i), slow.socket, "gone", quick.socket)
			quick.expect(strconv.Itoa(i))
			synctest.Wait() // or the first write may gather several frames, and their reader would then ignore the connection for too long
		}
		if waited := time.Since(start); waited > 0 {
			t.Errorf("the quick one waited %v", waited)
		}
		for i := range 100 {
			time.Sleep(9 * time.Second)
			slow.expect(strconv.Itoa(i))
		}
	})
}

func TestASocketThatReadsNothingForTenSecondsIsDropped(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		stalled, idle := r.subscribed(), r.subscribed()
		r.post("event", stalled.socket)
		time.Sleep(10 * time.Second)
		if len(r.sockets(stalled)) != 0 || len(r.sockets(idle)) != 1 {
			t.Errorf("the audience holds %q of the stalled one and %q of the idle one", r.sockets(stalled), r.sockets(idle))
		}
		stalled.expectEnd(dropped)
	})
}

func TestASocketThatFallsEightMegabytesBehindIsDropped(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		behind, reading, megabyte := r.subscribed(), r.subscribed(), strings.Repeat("x", 1<<20)
		for sent := 1; sent <= 10; sent++ { // one is being written, and eight may wait
			r.post(megabyte, behind.socket, reading.socket)
			reading.expect(megabyte)
			if kept := len(r.sockets(behind)) == 1; kept != (sent < 10) {
				t.Fatalf("after %d MB, kept is %v", sent, kept)
			}
		}
	})
}

func TestAClosedSocketLeavesTheAudienceAndIsToldWhy(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		p := r.subscribed()
		must(0, r.Close(t.Context(), p.socket))
		if left := r.sockets(p); len(left) != 0 {
			t.Errorf("the audience still holds %q", left)
		}
		p.expectEnd(websocket.StatusPolicyViolation)
	})
}

func TestASocketThatHasGoneIsForgottenAndIsNoError(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		p := r.subscribed()
		must(0, p.CloseNow())
		if left := r.sockets(p); len(left) != 0 {
			t.Errorf("the audience still holds %q", left)
		}
		must(0, r.Send(t.Context(), p.socket, []byte("event")))
		must(0, r.Close(t.Context(), p.socket))
	})
}

func TestAStopWaitsOnlyASecondForTheDeafAndTakesNoMoreSockets(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		hearing, start := r.subscribed(), time.Now()
		r.subscribed()
		go hearing.expectEnd(websocket.StatusGoingAway)
		if r.Stop(); time.Since(start) != time.Second {
			t.Errorf("it took %v", time.Since(start))
		}
		r.dial().expectEnd(dropped)
	})
}
