package payload_test

import (
	"testing"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

func TestOfOutput(t *testing.T) {
	for output, want := range map[string]string{
		"":          `{"text":""}`,
		"a <b>\r\n": `{"text":"a <b>"}`,
		"two\n\n":   `{"text":"two\n"}`,
		"[1]":       `{"text":"[1]"}`,
		"{} {}":     `{"text":"{} {}"}`,
		"bad \xff":  "{\"text\":\"bad \uFFFD\"}",
		"\uFEFF {\"z\": 1.0,\r\n \"a\": 1e400}\n": `{"z":1.0,"a":1e400}`,
	} {
		if got := string(payload.OfOutput([]byte(output))); got != want {
			t.Errorf("%q gave %s, want %s", output, got, want)
		}
	}
}

func TestText(t *testing.T) {
	if got := payload.Text(protocol.JSON(`{"text":"a\nb"}`)); got != "a\nb" {
		t.Errorf("got %q", got)
	}
	for _, whole := range []string{`{}`, `{"text":1}`, `{"text":null}`, `{"text":"a","b":"c"}`, `{"Text":"a"}`} {
		if got := payload.Text(protocol.JSON(whole)); got != whole {
			t.Errorf("%s gave %q, want its JSON", whole, got)
		}
	}
}
