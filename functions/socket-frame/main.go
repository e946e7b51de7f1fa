// The socket-frame function answers a frame from a claw.
package main

import "factbus/shared/host/function"

func main() { function.SocketFrame() }
