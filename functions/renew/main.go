// The renew function extends a claim.
package main

import "factbus/shared/function"

func main() { function.Serve("renew") }
