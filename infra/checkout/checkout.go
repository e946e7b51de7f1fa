// Package checkout finds the project's own files, for tests and tools. No shipped binary holds it.
package checkout

import (
	"path/filepath"
	"runtime"
)

// Path joins names to the top of the checkout.
func Path(names ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", filepath.Join(names...))
}
