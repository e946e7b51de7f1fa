package conformance

import (
	"testing"

	. "factbus/tests/conformance/wire"
)

func TestCodeReviewWorkflow(t *testing.T) {
	t.Parallel()
	tag := Unique()
	author := Connect(t, Obj{"domain_interests": []string{tag}})
	reviewer := Connect(t, Obj{"capability_offer": []string{tag}})
	authorEvents, reviewerEvents := author.Subscribe(), reviewer.Subscribe()

	payload := Obj{"pr": 42, "files": []string{"auth.py"}}
	id := author.Publish("code.review.needed", Obj{"payload": payload, "semantic_kind": "request", "need_capabilities": []string{tag}})
	Has(t, reviewerEvents.Event("fact_available", id)["fact"], Obj{"payload": payload, "state": "published", "mode": "exclusive"})
	Has(t, reviewer.Act("claim", id, nil).Want(t, 200).Obj(), Obj{"success": true, "fact_id": id, "claimed_by": reviewer.ID})

	result := Obj{"fact_type": "code.review.completed", "payload": Obj{"approved": true, "issues": []any{}}, "domain_tags": []string{tag}}
	reviewer.Act("resolve", id, Obj{"result_facts": []Obj{result}}).Want(t, 200)

	// The publisher hears the outcome although its filter does not match the request.
	Has(t, authorEvents.Event("fact_claimed", id), Obj{"claw_id": reviewer.ID})
	Has(t, authorEvents.Event("fact_resolved", id)["fact"], Obj{"state": "resolved"})
	Has(t, authorEvents.Frame("event_type", "fact_available")["fact"], Obj{
		"fact_type": "code.review.completed", "semantic_kind": "resolution", "source_claw_id": reviewer.ID,
		"parent_fact_id": id, "causation_depth": 1, "causation_chain": []string{id},
	})
}

func TestIncidentWorkflow(t *testing.T) {
	t.Parallel()
	ns := Unique()
	monitor, analyst := Connect(t, nil), Connect(t, Types(ns+".*"))
	everything, incidents := monitor.Subscribe(), analyst.Subscribe()
	id := monitor.Publish(ns+".latency.high", Obj{"mode": "broadcast"})
	everything.Event("fact_available", id)
	incidents.Event("fact_available", id)
	analyst.Act("claim", id, nil).Want(t, 409)

	child := analyst.Publish(ns+".query.slow", Obj{"parent_fact_id": id})
	Has(t, Fact(t, child), Obj{"parent_fact_id": id, "causation_depth": 1, "causation_chain": []string{id}})
	analyst.Act("resolve", id, nil).Want(t, 200)
	everything.Event("fact_resolved", id)
}

func TestConsensusWorkflow(t *testing.T) {
	t.Parallel()
	ns := Unique()
	author := Connect(t, Types(ns))
	events := author.Subscribe()
	id := author.Publish(ns, Obj{"semantic_kind": "assertion", "mode": "broadcast"})
	author.Act("corroborate", id, nil).Want(t, 409)
	author.Act("contradict", id, nil).Want(t, 409)
	for _, step := range [][2]string{
		{"corroborate", "corroborated"}, {"corroborate", "consensus"}, {"contradict", "contested"}, {"contradict", "refuted"},
	} {
		peer := Connect(t, nil)
		for range 2 { // a repeated vote counts once
			Has(t, peer.Act(step[0], id, nil).Want(t, 200).Obj(), Obj{"epistemic_state": step[1]})
		}
		Has(t, events.EventWith(0, "fact_trust_changed", id, "epistemic_state", step[1])["fact"], Obj{"state": "published"})
	}
}
