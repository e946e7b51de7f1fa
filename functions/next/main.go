// The next function claims the most urgent fact that matches.
package main

import "factbus/shared/function"

func main() { function.Serve("next") }
