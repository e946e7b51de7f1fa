package conformance

import (
	"testing"

	. "factbus/tests/conformance/wire"
)

func TestFilterGates(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ filter, passes, stopped Obj }{
		"priority":   {Obj{"priority_range": []int{0, 2}}, Obj{"priority": 0}, Obj{"priority": 3}},
		"mode":       {Obj{"modes": []string{"broadcast"}}, Obj{"mode": "broadcast"}, Obj{"mode": "exclusive"}},
		"kind":       {Obj{"semantic_kinds": []string{"request"}}, Obj{"semantic_kind": "request"}, Obj{"semantic_kind": "signal"}},
		"confidence": {Obj{"min_confidence": 0.8}, Obj{"confidence": 0.8}, Obj{"confidence": 0.79}},
		"subject":    {Obj{"subject_key_patterns": []string{"host:web-*"}}, Obj{"subject_key": "host:web-1"}, Obj{"subject_key": "host:db-1"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ns, publisher := Unique(), Connect(t, nil)
			events := Connect(t, With(Types(ns+".*.needed"), c.filter)).Subscribe()
			stopped := publisher.Publish(ns+".a.needed", c.stopped)
			otherType := publisher.Publish(ns+".a.done", c.passes)
			events.Event("fact_available", publisher.Publish(ns+".a.b.needed", c.passes))
			events.NoEvent("fact_available", stopped)
			events.NoEvent("fact_available", otherType)
		})
	}
}

func TestTrustBringsAFactIntoAFilter(t *testing.T) {
	t.Parallel()
	ns := Unique()
	events := Connect(t, With(Types(ns), Obj{"min_epistemic_rank": 1})).Subscribe()
	id := Connect(t, nil).Publish(ns, Obj{"mode": "broadcast"})
	events.NoEvent("fact_available", id)
	Connect(t, nil).Act("corroborate", id, nil).Want(t, 200)
	events.Event("fact_available", id)
}

func TestSupersession(t *testing.T) {
	t.Parallel()
	ns := Unique()
	c := Connect(t, Types(ns))
	events := c.Subscribe()
	old := c.Publish(ns, Obj{"subject_key": "cpu"})
	latest := c.Publish(ns, Obj{"subject_key": "cpu"})
	Has(t, events.Event("fact_superseded", old)["fact"], Obj{"superseded_by": latest, "epistemic_state": "superseded"})

	opinion := c.Publish(ns, Obj{"subject_key": "cause", "semantic_kind": "assertion"})
	c.Publish(ns, Obj{"subject_key": "cause", "semantic_kind": "assertion"})
	Has(t, Fact(t, opinion), Obj{"superseded_by": ""})
	correction := c.Publish(ns, Obj{"supersedes": opinion, "semantic_kind": "correction"})
	Has(t, Fact(t, opinion), Obj{"superseded_by": correction})
}

func TestHeartbeatAndFilterUpdate(t *testing.T) {
	t.Parallel()
	before, after := Unique(), Unique()
	c := Connect(t, Types(before))
	events := c.Subscribe()
	events.Send(Obj{"action": "heartbeat"})
	events.Frame("type", "pong")
	events.Send(Obj{"action": "update_filter", "filter": Types(after)})
	events.Frame("status", "filter_updated")
	stale := c.Publish(before, nil)
	events.Event("fact_available", c.Publish(after, nil))
	events.NoEvent("fact_available", stale)
}

// API Gateway closes every socket after two hours, and the plugin never registers again.
func TestAClawOutlivesItsSocket(t *testing.T) {
	t.Parallel()
	ns := Unique()
	worker, publisher := Connect(t, Types(ns)), Connect(t, nil)
	first := worker.Subscribe()
	held := publisher.Publish(ns, nil)
	worker.Act("claim", held, nil).Want(t, 200)
	first.Close()
	missed := publisher.Publish(ns, nil)
	worker.Subscribe().Event("fact_available", missed)
	worker.Act("resolve", held, nil).Want(t, 200)
}
