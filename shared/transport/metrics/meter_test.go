package metrics

import (
	"net/http"
	"testing"
	"time"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
	"factbus/shared/transport/rest"
)

// BenchmarkClaim is all that the meter adds to a claim, which is the request that it counts most of.
func BenchmarkClaim(b *testing.B) {
	m := NewMeter()
	route := m.Time([]rest.Route{{Pattern: "POST /facts/{id}/claim"}})[0]
	before, after := &rules.Head{State: protocol.Published}, &rules.Head{State: protocol.Claimed, Waited: 1500}
	b.ReportAllocs()
	for b.Loop() {
		start := time.Now()
		m.Moved("", before, after)
		m.FannedOut(time.Millisecond)
		route.Answered(http.StatusOK, time.Since(start))
	}
}
