//go:build interop

// Package stack_test runs the suites that take minutes on the local stack.
package stack_test

import (
	"os"
	"os/exec"
	"testing"

	"factbus/infra/checkout"
	"factbus/localstack/stack"
)

// Each part has a stack of its own, since moto slows as its table fills.
func TestSpacesAndNarrowKeys(t *testing.T) {
	for _, part := range []string{"-run=Conformance", "-skip=Conformance"} {
		t.Run(part, func(t *testing.T) {
			s := stack.For(t, stack.Options{})
			suite := exec.Command("go", "test", "-count=1", "-parallel=4", part, "./tests/keys")
			suite.Dir, suite.Env = checkout.Path(), append(os.Environ(), "FACTBUS_ROOT_URL="+s.URL, "FACTBUS_ADMIN_KEY="+s.AdminKey, "FACTBUS_PATIENCE=10")
			if output, err := suite.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
