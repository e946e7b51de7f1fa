// Package wsread reads a WebSocket's messages without making a buffer for each.
package wsread

import (
	"bytes"
	"context"
	"sync"

	"github.com/coder/websocket"
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Next waits for a message and shows it to use, which must not keep it. It returns early only if the socket is closed.
func Next(conn *websocket.Conn, use func(message []byte)) error {
	_, message, err := conn.Reader(context.Background())
	if err != nil {
		return err
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	if _, err = buffer.ReadFrom(message); err == nil {
		use(buffer.Bytes())
	}
	return err
}
