// The socket-open function lets a WebSocket in.
package main

import "factbus/shared/host/function"

func main() { function.SocketOpen() }
