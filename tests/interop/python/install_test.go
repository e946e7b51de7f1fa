//go:build interop

package python_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"factbus/infra/checkout"
	"factbus/tests/harness"
	"factbus/tests/harness/drive"
	"factbus/tests/harness/outside"
)

var readmeBlocks = regexp.MustCompile("(?s)```python\n(.*?)```.*?```sh\n(pip install [^\n]*)\n(.*?)```")

// Each way gets a new virtual environment, and a folder that holds nothing of the checkout but a copy of sdk/python.
// The dependencies are those of the tools, so no index is asked.
func TestReadmeWorkerRunsAsPrinted(t *testing.T) {
	tools := filepath.Join(outside.Tool(t, "sdk"), "bin")
	for name, way := range map[string]struct{ readme, install string }{
		"as printed": {readme: "README.md"},
		"in Chinese": {readme: "README.zh-CN.md"},
		"wheel":      {"README.md", "python -m build --no-isolation --outdir dist sdk/python && pip install dist/*.whl"},
		"git": {"README.md", `git init -q && git add sdk && git -c user.name=test -c user.email=test@localhost commit -qm test &&
			pip install "git+file://$PWD#subdirectory=sdk/python"`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			readme, err := os.ReadFile(checkout.Path(way.readme))
			blocks := readmeBlocks.FindStringSubmatch(string(readme))
			if blocks == nil {
				t.Fatalf("%s shows no Python worker with its commands: %v", way.readme, err)
			}
			worker, install, commands := blocks[1], blocks[2], blocks[3]
			if way.install != "" {
				install = way.install
			}
			shell := drive.On(t, harness.Serve(t).URL, tools).With("PIP_NO_INDEX=1", "PIP_NO_BUILD_ISOLATION=0", "PYTHONPATH=")
			shell.Run(worker, "bash", "-ec", `
				git ls-files sdk/python | tar -cf - -T - | tar -xf - -C "$0"
				cd "$0" && cat >worker.py
				python -m venv --system-site-packages venv && . venv/bin/activate
				`+install+`
				rm -r sdk
				test -e venv/lib/*/site-packages/factbus/py.typed
				trap 'kill $!' EXIT
				`+commands, t.TempDir()).Expect(0, "olleh\n")
		})
	}
}
