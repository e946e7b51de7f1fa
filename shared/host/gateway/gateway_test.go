package gateway

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/cockroachdb/pebble/v2/vfs"

	"factbus/shared/core/audience"
	"factbus/shared/core/bus"
	"factbus/shared/core/rules"
	"factbus/shared/store"
	"factbus/shared/store/pebblestore"
)

var noon = time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)

type countingStore struct {
	store.Store
	reads atomic.Int64
}

func (s *countingStore) Get(ctx context.Context, keys ...store.Key) ([]store.Record, error) {
	s.reads.Add(int64(len(keys)))
	return s.Store.Get(ctx, keys...)
}

// processes returns the sockets as two functions see them, and the store that the second reads.
func processes(t *testing.T) (writer, reader *Sockets, read *countingStore) {
	table, err := pebblestore.OpenOn(vfs.NewMem(), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = table.Close() })
	read = &countingStore{Store: table}
	return New(aws.Config{}, "", table), New(aws.Config{}, "", read), read
}

func join(t *testing.T, s *Sockets, socket string, opened time.Time) {
	err := s.Open(t.Context(), bus.Session{Socket: socket, Claw: socket}, opened)
	if err = errors.Join(err, s.enlist(t.Context(), &audience.Subscriber{Socket: socket, Claw: socket, Since: rules.At(opened)})); err != nil {
		t.Error(err)
	}
}

func TestASocketWhoseSubscribeWasLostIsHungUpOn(t *testing.T) {
	writer, reader, read := processes(t)
	join(t, writer, "heard", noon)
	if err := writer.Open(t.Context(), bus.Session{Socket: "lost"}, noon); err != nil {
		t.Fatal(err)
	}
	check := func(socket string, after time.Duration) error {
		return reader.CheckSubscribed(t.Context(), socket, noon.Add(after))
	}
	if err := errors.Join(check("heard", time.Minute), check("heard", time.Hour), check("lost", time.Second)); err != nil || read.reads.Load() != 2 {
		t.Errorf("%v, after %d reads", err, read.reads.Load())
	}
	if err := check("lost", 30*time.Second); !errors.Is(err, ErrForgotten) {
		t.Errorf("got %v", err)
	}
}

func audienceOf(t *testing.T, s *Sockets) *audience.Audience {
	found, err := s.Audience(t.Context())
	if err != nil {
		t.Error(err)
		return new(audience.Audience)
	}
	return found.In("")
}

func TestEachOfManyRacingSubscribersIsHeardAtOnce(t *testing.T) {
	writer, reader, _ := processes(t)
	var racing sync.WaitGroup
	for i := range 200 {
		racing.Go(func() {
			socket := fmt.Sprint("socket", i)
			if join(t, writer, socket, noon); len(audienceOf(t, reader).Of(socket)) != 1 {
				t.Errorf("%s is not in the audience", socket)
			}
		})
	}
	racing.Wait()
}

func TestTheAudienceIsReadOnlyWhereItChanged(t *testing.T) {
	const sockets = 100
	writer, reader, read := processes(t)
	expect := func(what string, size int, reads int64) {
		t.Helper()
		if got := audienceOf(t, reader).Len(); got != size || read.reads.Load() != reads {
			t.Errorf("%s: %d sockets in %d reads, want %d in %d", what, got, read.reads.Load(), size, reads)
		}
		read.reads.Store(0)
	}
	for i := range sockets {
		join(t, writer, fmt.Sprint("socket", i), noon)
	}
	expect("at first", sockets, 1+rosterCount+sockets)
	expect("with no change", sockets, 1)
	if err := writer.enlist(t.Context(), &audience.Subscriber{Socket: "socket1", Claw: "changed", Since: rules.At(noon) + 1}); err != nil {
		t.Fatal(err)
	}
	expect("after an update", sockets, 1+rosterCount+1)
	if len(audienceOf(t, reader).Of("changed")) != 1 {
		t.Error("the update was not seen")
	}
	if err := writer.Forget(t.Context(), "socket2"); err != nil {
		t.Fatal(err)
	}
	read.reads.Store(0)
	expect("after a close", sockets-1, 1+rosterCount)
}

func TestOnlyASubscribeMakesASocketATarget(t *testing.T) {
	writer, reader, _ := processes(t)
	if err := writer.Open(t.Context(), bus.Session{Socket: "new"}, noon); err != nil || audienceOf(t, reader).Len() != 0 {
		t.Errorf("an open socket is in the audience (%v)", err)
	}
	err := errors.Join(writer.Forget(t.Context(), "new"), writer.enlist(t.Context(), &audience.Subscriber{Socket: "new"}))
	if !errors.Is(err, ErrForgotten) || audienceOf(t, reader).Len() != 0 {
		t.Errorf("a subscribe that came after the close got %v", err)
	}
}

func TestSocketsOlderThanTheGatewayAllowsArePruned(t *testing.T) {
	writer, reader, _ := processes(t)
	join(t, writer, "old", noon)
	join(t, writer, "young", noon.Add(time.Hour))
	err := errors.Join(writer.Open(t.Context(), bus.Session{Socket: "silent"}, noon), writer.Prune(t.Context(), noon.Add(3*time.Hour)))
	if left := audienceOf(t, reader).All(); err != nil || len(left) != 1 || left[0].Socket != "young" {
		t.Errorf("left: %v (%v)", left, err)
	}
	if _, err := reader.Session(t.Context(), "silent"); !errors.Is(err, ErrForgotten) {
		t.Errorf("a socket that never subscribed was kept: %v", err)
	}
}
