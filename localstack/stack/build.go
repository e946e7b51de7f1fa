package stack

import (
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"

	"factbus/infra/checkout"
)

// Binary is where a function is built for this machine.
func Binary(name string) string { return checkout.Path("build", "stack", name) }

// build links only what has changed. The lock keeps several packages' tests from all doing so at once.
var build = sync.OnceValue(func() error {
	if err := os.MkdirAll(Binary(""), 0o755); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(Binary(".lock")).Lock()
	if err != nil {
		return err
	}
	defer unlock()
	command := exec.Command("go", "build", "-buildvcs=false", "-tags=lambda.norpc", "-ldflags=-s -w", "-o", Binary(""), "./functions/...")
	command.Dir = checkout.Path()
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("build the functions: %w\n%s", err, output)
	}
	return nil
})
