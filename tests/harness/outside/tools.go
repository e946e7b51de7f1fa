// Package outside runs other people's programs for the interop tests, on loopback only, with a scripted model behind them.
package outside

import (
	"os"
	"path/filepath"
	"testing"

	"factbus/infra/checkout"
	"factbus/tests/harness/drive"
)

// Tool returns the folder of one of .ci/tools' tools. If it is missing the test is skipped, but in CI it fails.
func Tool(t testing.TB, name string) string {
	t.Helper()
	folder := checkout.Path(".tools", name)
	if _, err := os.Stat(filepath.Join(folder, ".installed")); err != nil {
		giveUp := t.Skipf
		if os.Getenv("CI") != "" {
			giveUp = t.Fatalf
		}
		giveUp("this test needs the %s tools; install them with `.ci/tools %[1]s`", name)
	}
	return folder
}

// Node returns a shell with node and openclaw, which has a home of its own and cannot leave this machine.
// NODE_PATH lets a script require the installed packages.
func Node(t testing.TB, busURL string) drive.Shell {
	t.Helper()
	folder := Tool(t, "node")
	modules := filepath.Join(folder, "node_modules")
	return drive.On(t, busURL, filepath.Join(folder, "bin"), filepath.Join(modules, ".bin")).With(
		"HOME="+t.TempDir(), "TMPDIR="+t.TempDir(), "NODE_PATH="+modules,
		"NODE_OPTIONS=--require="+checkout.Path("tests", "harness", "outside", "loopback-only.cjs"),
	)
}
