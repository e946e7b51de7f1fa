// Package layers holds each package under shared/ to what its layer may import. Tests may import anything.
package layers

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"factbus/infra/checkout"
)

// A pattern names a package and all below it, or with a final "$" that package alone. Ours are named from shared/ on.
type layer struct {
	packages []string
	ours     []string // all that they may import of this module
	never    []string // the libraries that they may not import
}

var (
	base    = []string{"protocol", "refusal", "payload", "support"}
	public  = append([]string{"client", "worker"}, base...)
	pure    = []string{"core/rules", "core/glob", "core/canon", "core/schema", "core/audience", "core/plugin"}
	outside = []string{"net", "github.com/coder/websocket", "github.com/aws", "github.com/awslabs", "github.com/cockroachdb"}
)

// A package must keep to every layer that names it.
var layers = []layer{
	{packages: public, ours: public},
	{packages: []string{"support"}, ours: base},
	{packages: []string{"protocol"}, ours: base, never: outside},
	{packages: pure, ours: slices.Concat(base, pure), never: outside},
	{packages: []string{"core"}, ours: slices.Concat(base, []string{"core", "store$"}), never: outside},
	{packages: []string{"store"}, ours: slices.Concat(base, []string{"store"})},
	{packages: []string{"transport"}, ours: slices.Concat(base, []string{"transport", "core", "store$"})},
	{packages: []string{"host"}, ours: slices.Concat(base, []string{"host", "transport", "core", "store"})},
	{packages: []string{"agents"}, ours: slices.Concat(public, []string{"agents"})},
}

var exceptions = []string{
	"agents/team imports transport/mcpbus", // it writes the MCP URLs, whose form is kept in one place
}

func TestEachLayerImportsOnlyWhatItMay(t *testing.T) {
	var broken []string
	for _, line := range list(t, `{{.ImportPath}} {{join .Imports " "}}`, "./shared/...") {
		paths := strings.Fields(line)
		importer := short(paths[0])
		own := slices.DeleteFunc(slices.Clone(layers), func(l layer) bool { return !matches(l.packages, importer) })
		if len(own) == 0 {
			t.Errorf("%s belongs to no layer", importer)
		}
		for _, imported := range paths[1:] {
			if slices.ContainsFunc(own, func(l layer) bool { return l.forbids(imported) }) {
				broken = append(broken, importer+" imports "+short(imported))
			}
		}
	}
	for _, edge := range broken {
		if !slices.Contains(exceptions, edge) {
			t.Errorf("%s, which its layer may not", edge)
		}
	}
	for _, edge := range exceptions {
		if !slices.Contains(broken, edge) {
			t.Errorf("remove the exception %q, which is no longer needed", edge)
		}
	}
}

// Most Lambda functions hold only rest, and would start slower with these libraries, however they came in.
func TestRESTHoldsNeitherMCPNorA2A(t *testing.T) {
	for _, path := range list(t, `{{join .Deps "\n"}}`, "./shared/transport/rest") {
		if matches([]string{"github.com/modelcontextprotocol", "github.com/a2aproject"}, path) {
			t.Errorf("transport/rest depends on %s", path)
		}
	}
}

func (l layer) forbids(path string) bool {
	if strings.HasPrefix(path, "factbus/") {
		return !matches(l.ours, short(path))
	}
	return matches(l.never, path)
}

func short(path string) string { return strings.TrimPrefix(path, "factbus/shared/") }

func matches(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return pattern == path+"$" || strings.HasPrefix(path+"/", pattern+"/")
	})
}

func list(t *testing.T, format, packages string) (lines []string) {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command("go", "list", "-f", format, packages)
	command.Dir, command.Stderr = checkout.Path(), &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go list: %v: %s", err, &stderr)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}
