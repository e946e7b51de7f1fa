// The socket-open function lets a WebSocket in.
package main

import "factbus/shared/function"

func main() { function.SocketOpen() }
