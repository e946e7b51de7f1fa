// The renew function extends a claim.
package main

import "factbus/shared/host/function"

func main() { function.Serve("renew") }
