// The socket-frame function answers a frame from a claw.
package main

import "factbus/shared/function"

func main() { function.SocketFrame() }
