// The socket-close function forgets a WebSocket that has closed.
package main

import "factbus/shared/function"

func main() { function.SocketClose() }
