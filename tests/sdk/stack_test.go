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
		return home{url: local.URL, adminKey: local.AdminKey, fileMegabytes: 20, leaseSeconds: 10, scenesAtOnce: 2}
	})
}
