package batch

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLinesBehindASlowOneWaitOnTheDisk(t *testing.T) {
	const count = 3000
	line := func(place int) []byte { return fmt.Appendf(nil, "%*d\n", 500+place%1000, place) }
	var got, want strings.Builder
	s, err := newSorter(&got)
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	drained := make(chan error)
	go func() { drained <- s.drain(t.Context(), count) }()
	for i, place := range append(rand.Perm(count-1), -1) { // the first comes last
		if err := s.put(place+1, line(place+1)); err != nil {
			t.Fatal(err)
		}
		want.Write(line(i))
	}
	if err := <-drained; err != nil || got.String() != want.String() || s.end < heldBytes {
		t.Errorf("got %d bytes of %d, with %d on the disk: %v", got.Len(), want.Len(), s.end, err)
	}
}
