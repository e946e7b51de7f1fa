//go:build interop

// Package typescript_test uses the npm package as a user would: installed from its tarball, outside the checkout.
package typescript_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"factbus/infra/checkout"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

// install builds the package from a copy of its folder alone, and checks the example against the types that it ships.
const install = `
sdk=$1/sdk/typescript
make -C "$sdk" node_modules
mkdir copy app
cp -R "$sdk"/{src,README.md,*.json} copy
ln -s "$sdk/node_modules" copy
(cd copy && npm pack --pack-destination ..)
cd app
echo '{"type": "module"}' >package.json
npm install --offline --no-audit ../factbus-*.tgz
cp "$1/examples/$2" .
"$sdk/node_modules/.bin/tsc" --noEmit --strict --module nodenext --typeRoots "$sdk/node_modules/@types" --types node ./*.ts
`

// installWith returns the folder of a program that has the package and one example.
func installWith(t *testing.T, example string) string {
	dir := t.TempDir()
	build(t, dir, install, example)
	return filepath.Join(dir, "app")
}

// build runs a script whose first argument is the checkout. It has the user's own environment, and so the packages' caches.
func build(t *testing.T, dir, script, argument string) {
	command := exec.CommandContext(t.Context(), "bash", "-ec", script, "build", checkout.Path(), argument)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestACallerStreams(t *testing.T) {
	shell := outside.Node(t, harness.Serve(t).URL)
	app := installWith(t, "stream/ask.ts")
	more := make(chan string)
	model := outside.Model(t, func(c outside.Conversation) outside.Reply {
		if strings.Contains(c.User, "forever") {
			endless := make(chan string)
			go func() { <-t.Context().Done(); close(endless) }()
			return outside.Reply{Text: "And so ", More: endless}
		}
		return outside.Reply{Text: "We are ", More: more}
	})
	worker := shell.Worker("--capability", "write", "--chat", model, "--model", "scripted")
	ask := func(prompt, start string) *drive.Process {
		caller := shell.Start("node", filepath.Join(app, "ask.ts"), prompt)
		drive.Eventually(t, "the start of the answer", func() bool { return strings.Contains(caller.Stdout.String(), start) })
		return caller
	}

	caller := ask("Draft the announcement", "We are")
	more <- "live."
	close(more)
	caller.Wait()
	caller.Expect(0, "We are live.\n")

	caller = ask("Go on forever", "And so")
	caller.Signal(syscall.SIGINT)
	caller.Wait()
	caller.Expect(130)
	worker.AwaitLog("the task is now cancelled", 1)
}
