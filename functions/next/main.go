// The next function claims the most urgent fact that matches.
package main

import "factbus/shared/host/function"

func main() { function.Serve("next") }
