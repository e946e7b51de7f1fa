//go:build interop

// Package browser runs the dashboard's tests, which are scripts that drive Chromium, in both homes.
package browser

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"factbus/localstack/stack"
	"factbus/tests/harness"
)

func TestOnOneMachine(t *testing.T) {
	needBrowser(t)
	all, _ := filepath.Glob("*.test.js") // the pattern is valid
	run(t, "TEST_BINARY="+harness.Binary(), all...)
}

func TestOnTheAWSStack(t *testing.T) {
	needBrowser(t)
	s := stack.For(t, stack.Options{})
	run(t, "TEST_BUS="+s.BusURL(s.AdminKey), "live.test.js")
}

func needBrowser(t *testing.T) {
	_, noChromium := exec.LookPath("chromium")
	_, noModules := os.Stat("node_modules")
	if err := cmp.Or(noChromium, noModules); err != nil {
		giveUp := t.Skipf
		if os.Getenv("CI") != "" {
			giveUp = t.Fatalf
		}
		giveUp("this test needs chromium on PATH, and `npm ci` in its folder: %v", err)
	}
}

func run(t *testing.T, setting string, scripts ...string) {
	node := exec.CommandContext(t.Context(), "node", append([]string{"--test", "--test-reporter=spec"}, scripts...)...)
	node.Env = harness.Command([]string{setting}).Env // without the user's own FACTBUS_ settings
	output, err := node.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
}
