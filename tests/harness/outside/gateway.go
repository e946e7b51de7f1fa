package outside

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factbus/tests/harness/drive"
)

// GatewayToken is the token of every gateway under test.
const GatewayToken = "token-for-tests"

// Gateway is a running OpenClaw gateway. In its Shell, the openclaw command reaches it.
type Gateway struct {
	drive.Shell
	URL     string
	process *drive.Process
}

// StartGateway runs a gateway on a config, with the default bus's URL in it replaced, and the model in place of any other.
// It does not wait, so that several can start at once: call Ready.
func StartGateway(t testing.TB, config []byte, busURL, modelURL string) *Gateway {
	t.Helper()
	shell, port := Node(t, busURL), freePort(t)
	var whole, overlay object
	if err := json.Unmarshal([]byte(strings.ReplaceAll(string(config), "http://127.0.0.1:28080", busURL)), &whole); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(fmt.Appendf(nil, onLoopback, port, modelURL, filepath.Join(t.TempDir(), "gateway.log")), &overlay); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "openclaw.json")
	if err := os.WriteFile(path, []byte(encode(merge(whole, overlay))), 0o600); err != nil {
		t.Fatal(err)
	}
	shell = shell.With("OPENCLAW_CONFIG_PATH="+path, "OPENCLAW_GATEWAY_TOKEN="+GatewayToken)
	return &Gateway{Shell: shell, URL: fmt.Sprintf("http://127.0.0.1:%d", port), process: shell.Start("openclaw", "gateway", "run")}
}

// Ready waits until the gateway takes turns.
func (g *Gateway) Ready(t testing.TB) *Gateway {
	t.Helper()
	drive.Eventually(t, "the gateway is ready", func() bool {
		if g.process.Ended() {
			t.Fatalf("the gateway ended:\n%s%s", &g.process.Stdout, &g.process.Stderr)
		}
		response, err := http.Get(g.URL + "/readyz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return g
}

const onLoopback = `{
  "gateway": {"mode": "local", "bind": "loopback", "port": %d, "auth": {"mode": "token", "token": "${OPENCLAW_GATEWAY_TOKEN}"}},
  "models": {"mode": "replace", "catalogRefresh": {"enabled": false}, "providers": {"scripted": {
    "baseUrl": %q, "apiKey": "none", "api": "openai-completions",
    "models": [{"id": "scripted", "name": "scripted", "reasoning": true, "compat": {"supportsReasoningEffort": true}, "contextWindow": 200000, "maxTokens": 4096,
      "cost": {"input": 1000000, "output": 2000000, "cacheRead": 0, "cacheWrite": 0}}]
  }}},
  "agents": {"defaults": {"model": {"primary": "scripted/scripted"}}},
  "logging": {"file": %q},
  "tools": {"toolSearch": false},
  "update": {"checkOnStart": false}, "telemetry": {"enabled": false}, "browser": {"enabled": false},
  "memory": {"search": {"enabled": false}}, "discovery": {"mdns": {"mode": "off"}}
}`

func merge(base, overlay object) object {
	for name, value := range overlay {
		old, wasObject := base[name].(object)
		if more, isObject := value.(object); isObject && wasObject {
			value = merge(old, more)
		}
		base[name] = value
	}
	return base
}

func freePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
