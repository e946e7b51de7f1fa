// The socket-close function forgets a WebSocket that has closed.
package main

import "factbus/shared/host/function"

func main() { function.SocketClose() }
