package hub

import (
	"bufio"
	"net"
	"net/http"
)

// A claw sends little, and most events fit one write of this size.
const readBuffer, writeBuffer = 256, 2048

// lightUpgrade hands a socket small buffers. net/http's own take 8 KB, and keep the request alive with them.
type lightUpgrade struct{ http.ResponseWriter }

func (u lightUpgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil || buffers.Reader.Buffered() > 0 {
		return conn, buffers, err
	}
	return conn, bufio.NewReadWriter(bufio.NewReaderSize(conn, readBuffer), bufio.NewWriterSize(conn, writeBuffer)), buffers.Flush()
}
