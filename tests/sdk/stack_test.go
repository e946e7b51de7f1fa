//go:build interop

package sdk

import (
	"testing"

	"factbus/localstack/stack"
)

// Each language has a stack of its own, since moto slows as its table fills.
func TestOnTheStack(t *testing.T) {
	playAll(t, func(t *testing.T) home {
		local := stack.For(t, stack.Options{})
		return home{local.URL, local.AdminKey, 20}
	})
}
