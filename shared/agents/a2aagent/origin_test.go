package a2aagent

import (
	"net/url"
	"testing"
)

func TestAnInnerAddressMeansTheNamedServer(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"http://0.0.0.0:9000", "http://localhost:8080"}:   true,
		{"http://localhost:9000", "https://agent.example"}: true,
		{"http://localhost:9000", "http://127.0.0.1:9000"}: true,
		{"http://agent.example", "https://agent.example"}:  true,
		{"http://127.0.0.1:9001", "http://127.0.0.1:9000"}: false,
		{"https://other.example", "https://agent.example"}: false,
	} {
		given, _ := url.Parse(pair[0])
		named, _ := url.Parse(pair[1])
		if got := isInnerAddress(given, named); got != want {
			t.Errorf("a card that gives %s, fetched from %s: got %v", given, named, got)
		}
	}
}
