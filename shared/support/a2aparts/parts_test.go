package a2aparts_test

import (
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/support/a2aparts"
)

func TestAnObjectWithANumberIsItsOwnPayload(t *testing.T) {
	got := a2aparts.Payload(a2a.ContentParts{a2a.NewDataPart(map[string]any{"n": 1.5, "tag": "<b>"})})
	if want := `{"n":1.5,"tag":"<b>"}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
