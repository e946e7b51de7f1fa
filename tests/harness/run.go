package harness

import (
	"strings"
	"testing"
)

// Succeeds runs factbus to its end, and returns its standard output.
func Succeeds(t testing.TB, env []string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := Command(env, args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("factbus %v: %v: %s", args, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// Fails runs factbus, which must fail and say why in these words.
func Fails(t testing.TB, why string, env []string, args ...string) {
	t.Helper()
	if output, err := Command(env, args...).CombinedOutput(); err == nil || !strings.Contains(string(output), why) {
		t.Errorf("factbus %v gave %v: %s\nwant it to fail with %q", args, err, output, why)
	}
}
