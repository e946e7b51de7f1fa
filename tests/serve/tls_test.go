package serve

import (
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"factbus/tests/harness"
)

func writePEM(t *testing.T, kind string, der []byte) string {
	path := filepath.Join(t.TempDir(), "file.pem")
	if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWithACertificateEverythingTravelsOverTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	defer lender.Close()
	der, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	cert, key := writePEM(t, "CERTIFICATE", lender.Certificate().Raw), writePEM(t, "PRIVATE KEY", der)
	harness.Fails(t, "give both", nil, "serve", "--data", t.TempDir(), "--tls-cert", cert)
	harness.Fails(t, "must be a certificate and its key", nil, "serve", "--data", t.TempDir(), "--tls-cert", key, "--tls-key", cert)

	bus := harness.Serve(t, "--tls-cert", cert, "--tls-key", key)
	env := []string{"FACTBUS_URL=" + bus.URL, "SSL_CERT_FILE=" + cert}
	harness.Fails(t, "certificate", env[:1], "claws")
	worker := harness.Command(env, "work", "--capability", "shout", "--", "tr", "a-z", "A-Z")
	if err := worker.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = worker.Process.Kill(), worker.Wait() }()
	if got := harness.Succeeds(t, env, "ask", "--wait", "shout", "hello"); got != "HELLO" {
		t.Errorf("got %q", got)
	}
	response, err := lender.Client().Get(bus.URL + "/.well-known/agent-card.json")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if card, _ := io.ReadAll(response.Body); !strings.Contains(string(card), `"`+bus.URL+"/a2a") {
		t.Errorf("the card does not name %s: %s", bus.URL, card)
	}
}
