// Package conformance checks a bus against the protocol, from outside. To check your own:
//
//	FACTBUS_URL=https://…/k/<agent key> go test -count=1 -parallel 8 ./tests/conformance
//
// The bus needs default settings, and keeps the facts that the tests publish. FACTBUS_PATIENCE=10
// suits a slow stack, -short skips the cases that wait for a timer, and FACTBUS_ADMIN_KEY lets the
// admin's cases run. Without FACTBUS_URL the tests build factbus and run against it on each store.
package conformance
