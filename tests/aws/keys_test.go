package aws

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	. "factbus/tests/conformance/wire"
)

// doors returns the status with which each way into the bus answers a key.
func doors(t *testing.T, key, claw string) map[string]int {
	inPath, header := "", http.Header{}
	if key != "" {
		inPath, header = "/k/"+key, http.Header{"Authorization": {"Bearer " + key}}
	}
	get := func(url string, header ...string) int {
		reply, err := Do("GET", url+"/facts?limit=1", nil, header...)
		if err != nil {
			t.Fatal(err)
		}
		return reply.Want(t, 200, 401).Status
	}
	dial := func(url string, header http.Header) int {
		conn, response, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{HTTPHeader: header})
		if response == nil {
			t.Fatal(err)
		}
		if err == nil {
			_ = conn.CloseNow()
			return http.StatusOK
		}
		return response.StatusCode
	}
	return map[string]int{
		"REST at the edge, by path":          get(local.URL + inPath),
		"REST at the edge, by header":        get(local.URL, "Authorization", header.Get("Authorization")),
		"REST at the gateway, by path":       get(local.RestURL + inPath),
		"REST at the gateway, by header":     get(local.RestURL, "Authorization", header.Get("Authorization")),
		"a socket at the edge, by path":      dial(local.URL+inPath+"/ws/"+claw, nil),
		"a socket at the edge, by header":    dial(local.URL+"/ws/"+claw, header),
		"a socket at the gateway, by header": dial(local.SocketURL+"?claw_id="+claw, header),
	}
}

func wantAtEveryDoor(t *testing.T, key, claw string, want int) {
	t.Helper()
	for door, got := range doors(t, key, claw) {
		if got != want {
			t.Errorf("%s answered %d, want %d", door, got, want)
		}
	}
}

func asAdmin(t *testing.T, method, path string, body any) Obj {
	t.Helper()
	return Call(t, method, path, body, "X-Admin-Key", local.AdminKey).Want(t, 200).Obj()
}

func TestNoDoorOpensWithoutAKey(t *testing.T) {
	wantAtEveryDoor(t, "", Connect(t, nil).ID, http.StatusUnauthorized)
}

func TestARevokedKeyIsRefusedAtOnceAndItsSocketsClose(t *testing.T) {
	made := asAdmin(t, "POST", "/admin/keys", Obj{"name": "leaked"})
	key := made["key"].(string)
	t.Setenv("FACTBUS_URL", local.BusURL(key))
	claw := Connect(t, nil)
	events := claw.Subscribe()
	wantAtEveryDoor(t, key, claw.ID, http.StatusOK)

	asAdmin(t, "DELETE", "/admin/keys/"+made["key_id"].(string), nil)
	wantAtEveryDoor(t, key, claw.ID, http.StatusUnauthorized)
	wantClosed(t, events)
}

func wantClosed(t *testing.T, events *Socket) {
	t.Helper()
	timeUp := time.Now().Add(Patience())
	if events.Take(Patience(), func(Obj) bool { return false }); !time.Now().Before(timeUp) {
		t.Error("the socket is still open")
	}
}

func TestNoKeyOrTokenReachesTheLog(t *testing.T) {
	claw := Connect(t, nil)
	answer := struct{ StatusCode int }{}
	event := Obj{"httpMethod": "GET", "path": "/k/" + local.AgentKey + "/facts/100%"}
	if err := local.Invoke("query", event, &answer); err != nil || answer.StatusCode != http.StatusNotFound {
		t.Errorf("a path with a bad escape got %d, %v", answer.StatusCode, err)
	}
	throttleAll(t, "publish")
	claw.TryPublish(Unique(), nil).Want(t, 503)
	if log := local.Log(); strings.Contains(log, "fbk_") || strings.Contains(log, claw.Token) || !strings.Contains(log, "failed at the store") {
		t.Error("the log must hold the failure, and no key or token")
	}
}
