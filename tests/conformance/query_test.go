package conformance

import (
	"net/url"
	"strings"
	"testing"

	. "factbus/tests/conformance/wire"
)

func TestQuery(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	low := c.Publish(ns+".disk.full", Obj{"confidence": 0.5})
	old := c.Publish(ns+".latency.high", Obj{"confidence": 0.9, "subject_key": ns})
	latest := c.Publish(ns+".latency.high", Obj{"confidence": 0.9, "subject_key": ns})
	c.Act("claim", low, nil).Want(t, 200)

	for i, f := range Query(t, "fact_type="+ns+".*", 3) {
		Has(t, f, Obj{"fact_id": []string{latest, old, low}[i]})
	}
	Has(t, Query(t, "fact_type="+ns+".*&state=published&min_confidence=0.8&exclude_superseded=true&limit=20", 1)[0], Obj{"fact_id": latest})
	Has(t, Query(t, "source_claw_id="+c.ID+"&state=claimed", 1)[0], Obj{"fact_id": low})
	Query(t, "source_claw_id="+c.ID, 3)
	Has(t, Query(t, "source_claw_id="+c.ID+"&limit=1", 1)[0], Obj{"fact_id": latest})
	if body := strings.TrimSpace(string(Call(t, "GET", "/facts?fact_type="+Unique(), nil).Body)); body != "[]" {
		t.Errorf("an empty result is %s, want []", body)
	}
}

func TestALinkLeadsThroughThePages(t *testing.T) {
	t.Parallel()
	ns, c := Unique(), Connect(t, nil)
	for range 5 {
		c.Publish(ns, nil)
	}
	want := Query(t, "fact_type="+ns, 5)
	var got []Obj
	page, _ := url.Parse(URL() + "/facts?limit=2&fact_type=" + ns)
	for range 3 {
		r, err := Do("GET", page.String(), nil)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, r.Want(t, 200).List()...)
		link, more := strings.CutSuffix(r.Header.Get("Link"), `>; rel="next"`)
		if page, _ = page.Parse(strings.TrimPrefix(link, "<")); more != (len(got) < len(want)) {
			t.Fatalf("after %d facts the Link is %q", len(got), r.Header.Get("Link"))
		}
	}
	Has(t, Obj{"facts": got}, Obj{"facts": want})
}
