//go:build interop

package typescript_test

import (
	"path/filepath"
	"testing"

	"factbus/infra/checkout"
	"factbus/tests/harness"
	"factbus/tests/harness/outside"
)

func TestATeamInMixedLanguages(t *testing.T) {
	shell := outside.Node(t, harness.Serve(t).URL)
	app := installWith(t, "mixed/title.ts")
	measure := filepath.Join(app, "measure")
	build(t, app, `go build -C "$1" -o "$2" ./examples/mixed/measure`, measure)
	shell.Start(measure)
	shell.Start("node", filepath.Join(app, "title.ts"))
	shell.Start("PYTHONPATH="+checkout.Path("sdk/python/src"), filepath.Join(outside.Tool(t, "sdk"), "bin", "python"), "examples/mixed/edit.py")

	ask := shell.Start("factbus", "ask", "--wait", "edit", "The bus now speaks three languages well")
	shell.Output("factbus", "answer", shell.AwaitQuestion("Publish THE BUS NOW, of 7 words?"), "yes")
	ask.Expect(0, "THE BUS NOW\n\nThe bus now")
}
