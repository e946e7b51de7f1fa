package conformance

import (
	"strings"
	"testing"

	. "factbus/tests/conformance/wire"
)

func TestStatusRoutes(t *testing.T) {
	t.Parallel()
	c := Connect(t, nil)
	Has(t, Call(t, "GET", "/health", nil).Want(t, 200).Obj(), Obj{"status": "ok"})
	Has(t, Call(t, "GET", "/stats", nil).Want(t, 200).Obj(), Obj{"protocol_version": "2.0.0"})
	Has(t, Call(t, "POST", "/claws/"+c.ID+"/heartbeat", nil).Want(t, 200).Obj(), Obj{"claw_id": c.ID, "state": "active"})
	Has(t, Call(t, "GET", "/claws/"+c.ID+"/activity?limit=5", nil).Want(t, 200).Obj(), Obj{"claw_id": c.ID})
	Call(t, "GET", "/schemas", nil).Want(t, 200)
	Call(t, "GET", "/schemas/"+Unique(), nil).Want(t, 404)
	if claws := string(Call(t, "GET", "/claws", nil).Want(t, 200).Body); strings.Contains(claws, c.Token) {
		t.Error("GET /claws shows a token")
	}
}
