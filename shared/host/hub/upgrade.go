package hub

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"sync"
)

// Most calls fit one read of this size. Frames are gathered elsewhere, so the write buffer need hold only a header.
const readBuffer, writeBuffer = 1536, 16

// lightUpgrade hands a socket small buffers. net/http's own take 8 KB, and keep the request alive with them.
type lightUpgrade struct {
	http.ResponseWriter
	gatherer *gatherer
}

func (u lightUpgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	u.gatherer.conn = conn
	reader := buffers.Reader
	if reader.Buffered() == 0 {
		reader = bufio.NewReaderSize(conn, readBuffer)
	}
	return conn, bufio.NewReadWriter(reader, bufio.NewWriterSize(u.gatherer, writeBuffer)), buffers.Flush()
}

// A gatherer makes one system call of several frames, where the library would make one for each.
type gatherer struct {
	mu       sync.Mutex
	conn     io.Writer
	gathered *bytes.Buffer // nil unless it is gathering
}

var spareBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (g *gatherer) Write(data []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.gathered != nil {
		return g.gathered.Write(data)
	}
	return g.conn.Write(data)
}

// gather sends at once all that is written during a function.
func (g *gatherer) gather(write func() error) error {
	buffer := spareBuffers.Get().(*bytes.Buffer)
	defer spareBuffers.Put(buffer)
	defer buffer.Reset()
	g.mu.Lock()
	g.gathered = buffer
	g.mu.Unlock()
	err := write()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.gathered = nil; err == nil {
		_, err = g.conn.Write(buffer.Bytes())
	}
	return err
}
